package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Answer is what a cluster has said of its disks and snapshots.
type Answer struct {
	Listings []Listing
	// Complete says that the cluster has no others. It is false if the cluster did not answer, or only in part.
	Complete bool
}

// Storage is a cluster's disks and snapshots at one moment.
type Storage struct {
	client *stamp.Client
	claim  Claim
	// ours holds those that are proved to be the cluster's.
	ours []object
	// allListed says that the cluster has let go of whatever has no listing.
	allListed bool
}

// FindStorage only reads.
func FindStorage(ctx context.Context, c *stamp.Client, id armid.GroupID, claim Claim, answer Answer) (Storage, error) {
	storage := Storage{client: c, claim: claim, allListed: answer.Complete}
	group, err := stamp.Find[stamp.Resource](ctx, c, string(id))
	if err != nil || group == nil {
		return storage, err
	}
	objects, err := survey(ctx, c, id, machineTypes)
	if err != nil {
		return storage, err
	}
	for i, o := range objects {
		objects[i].listing = listingOf(o, answer.Listings)
	}
	storage.ours = slices.DeleteFunc(pick(objects, claim.prove(group.Tags, objects)), func(o object) bool {
		return !o.Is(armtype.Disk) && !o.Is(armtype.Snapshot)
	})
	return storage, nil
}

// listingOf returns nil if the cluster does not name o. If it does so twice, one Retain is enough.
func listingOf(o object, listings []Listing) *Listing {
	if !o.isVolume() && !o.Is(armtype.Snapshot) {
		return nil
	}
	var merged *Listing
	for _, listing := range listings {
		if !o.hasID(listing.ID) {
			continue
		}
		if merged == nil {
			merged = &Listing{ID: listing.ID}
		}
		merged.Provisioned = merged.Provisioned || listing.Provisioned
		merged.Retain = merged.Retain || listing.Retain
	}
	return merged
}

// Volumes counts the volumes, and adds up their sizes.
func (s Storage) Volumes() (count, sizeGB int) {
	for _, o := range s.ours {
		if o.isVolume() {
			count++
			sizeGB += o.sizeGB
		}
	}
	return count, sizeGB
}

// Label writes on the stamp what only a running cluster can tell: which disks and snapshots are
// its own, and which of them are to be retained. A destroy then needs nothing but the tags.
func (s Storage) Label(ctx context.Context) error {
	return inParallel(s.ours, func(o object) error {
		// The policy goes first, so that a killed run cannot leave a retained volume with only the tag that lets it be deleted.
		if err := s.recordPolicy(ctx, o); err != nil || s.claim.owns(o.Tags) {
			return err
		}
		return s.claim.adopt(ctx, s.client, o.ID)
	})
}

// retains reports whether o is to outlive the cluster, as far as that is known.
func (s Storage) retains(o object) bool {
	switch {
	case o.listing != nil:
		return o.listing.Retain
	case s.allListed && !o.isSystemDisk() && names.VMOfDataDisk(o.Name) == "":
		// Under the policy Delete, a disk goes before its PersistentVolume does. So one that has outlived it was retained.
		return true
	}
	return o.Tags.Get(KeepTag) != ""
}

func (s Storage) recordPolicy(ctx context.Context, o object) error {
	retain, tagged := s.retains(o), o.Tags.Get(KeepTag) != ""
	var err error
	switch {
	case retain == tagged:
	case retain:
		err = s.client.EditTags(ctx, o.ID, stamp.Tags{KeepTag: string(s.claim.Cluster)})
	default:
		err = s.client.EditTags(ctx, o.ID, nil, KeepTag)
	}
	if err == nil || stamp.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("recording the reclaim policy of %s in its tag %s: %w", o.Name, KeepTag, err)
}
