package sweep

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Zone deletes the claim's records and its cluster's. It then deletes the zone, if that is the claim's
// and holds nobody else's records. Stop the cluster first, or its ingress operator writes its record again.
func Zone(ctx context.Context, c *stamp.Client, id string, claim Claim) (Report, error) {
	zone, err := stamp.Find[stamp.Resource](ctx, c, id)
	if err != nil || zone == nil {
		return nil, err
	}
	ownZone := claim.owns(zone.Tags)
	others, err := removeRecords(ctx, c, id, claim, ownZone)
	if err != nil {
		return nil, err
	}
	var report Report
	for _, record := range others {
		// Others' records in others' zones are no news, unless they look like the cluster's.
		if metadata := record.Properties.Metadata; ownZone || metadata.Owner() == "" && claim.Marks(metadata) {
			report = append(report, Kept{ID: record.ID, Reason: claim.whyNotOurs(metadata)})
		}
	}
	switch {
	case !ownZone:
		return report, nil
	case len(others) == 0:
		return nil, c.Delete(ctx, id)
	}
	report = append(report, Kept{ID: id, Reason: "it holds records that are not this cluster's"})
	return report, claim.disown(ctx, c, object{Resource: *zone})
}

// Records deletes the claim's records and its cluster's, and leaves the zone.
// Held says that the caller has its own proof that the cluster which writes to this zone is ours.
func Records(ctx context.Context, c *stamp.Client, zoneID string, claim Claim, held bool) error {
	_, err := removeRecords(ctx, c, zoneID, claim, held)
	return err
}

// removeRecords returns the records that stay.
func removeRecords(ctx context.Context, c *stamp.Client, zoneID string, claim Claim, held bool) ([]stamp.RecordSet, error) {
	records, err := stamp.List[stamp.RecordSet](ctx, c, zoneID+"/recordsets")
	if stamp.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	sorted := claim.sortRecords(records, held)
	// Our own records are the witness for the marked ones, and so go last.
	for _, batch := range [][]stamp.RecordSet{sorted.marked, sorted.owned} {
		if err := inParallel(batch, func(r stamp.RecordSet) error { return c.Delete(ctx, r.ID) }); err != nil {
			return nil, remains(err)
		}
	}
	return sorted.others, nil
}

type sortedRecords struct{ owned, marked, others []stamp.RecordSet }

// sortRecords is decide for a zone. The cluster's mark counts if we have a record there, and no
// other cluster with our infra ID has: one of another stack's, or one that openshift-install made.
func (c Claim) sortRecords(records []stamp.RecordSet, held bool) (sorted sortedRecords) {
	if !held {
		isOurs := func(r stamp.RecordSet) bool { return c.owns(r.Properties.Metadata) }
		isRival := func(r stamp.RecordSet) bool {
			host, _, _ := strings.Cut(strings.ToLower(r.Name), ".")
			installers := host == "api" && !isOurs(r) && c.Marks(r.Properties.Metadata)
			return installers || c.isRival(r.Properties.Metadata)
		}
		held = slices.ContainsFunc(records, isOurs) && !slices.ContainsFunc(records, isRival)
	}
	for _, r := range records {
		switch metadata := r.Properties.Metadata; {
		case comesWithZone(r):
		case c.owns(metadata):
			sorted.owned = append(sorted.owned, r)
		case held && c.unclaimed(metadata) && c.Marks(metadata):
			sorted.marked = append(sorted.marked, r)
		default:
			sorted.others = append(sorted.others, r)
		}
	}
	return sorted
}

// comesWithZone knows the two record sets at the apex that a stamp makes and deletes with their zone.
func comesWithZone(r stamp.RecordSet) bool {
	recordType := strings.ToUpper(path.Base(armid.Type(r.ID)))
	return r.Name == "@" && (recordType == "SOA" || recordType == "NS")
}
