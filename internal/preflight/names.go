package preflight

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

func (s *inspection) checkNames(ctx context.Context, report *Report) error {
	if !s.checkGroup(report) {
		return nil // every other name would clash for the same reason
	}
	err := s.checkAccountName(ctx, s.cluster.StorageAccount(), report)
	if err == nil && s.Topology.RegistryAccount {
		err = s.checkAccountName(ctx, s.cluster.RegistryAccount(), report)
	}
	switch {
	case s.NoRecords:
		return err
	case s.ZoneResourceGroup != "":
		return errors.Join(err, s.checkExistingZone(ctx, report))
	}
	return errors.Join(err, s.checkNewZone(ctx, report))
}

// checkGroup reports whether the cluster's names are free of another stack's.
func (s *inspection) checkGroup(report *Report) bool {
	switch {
	case s.group == nil || s.owns(s.group.Tags):
	case s.group.Tags.Owner() != "":
		report.Problems.Addf("cluster.name", "resource group %s belongs to another stack, probably one with this same config; choose another name",
			s.ResourceGroup)
		return false
	case !s.SharedGroup:
		report.Problems.Addf("cluster.resourceGroup", "%s already exists, and this stack did not make it; to share it, name it in this key", s.ResourceGroup)
	case !slices.ContainsFunc(s.resources, func(r stamp.Resource) bool { return s.owns(r.Tags) }):
		// What a destroy would take for this cluster's must not be there before it.
		if i := slices.IndexFunc(s.resources, s.isOfSameCluster); i >= 0 {
			report.Problems.Addf("cluster.name", "group %s already holds %s, of a cluster with the infra ID %s; choose another name",
				s.ResourceGroup, s.resources[i].Name, s.cluster)
			return false
		}
	}
	return true
}

// isOfSameCluster goes by the exact mark, and by the exact names of what every cluster has, since
// OpenShift's own templates set no tags. Another cluster's names may well start with our infra ID.
func (s *inspection) isOfSameCluster(r stamp.Resource) bool {
	is := func(resourceType, name string) bool { return r.Is(resourceType) && strings.EqualFold(r.Name, name) }
	return sweep.Claim{Cluster: s.cluster}.Marks(r.Tags) ||
		is(armtype.Balancer, s.cluster.PublicBalancer()) ||
		is(armtype.Balancer, s.cluster.InternalBalancer()) ||
		is(armtype.SecurityGroup, s.cluster.SecurityGroup()) ||
		is(armtype.VM, s.cluster.Machine(names.Master, 0))
}

func (s *inspection) checkAccountName(ctx context.Context, name string, report *Report) error {
	if account := s.find(armtype.StorageAccount, name); account != nil && s.owns(account.Tags) {
		return nil
	}
	type question struct {
		Name string `json:"name"`
		Type string `json:"type"`
	}
	type answer struct{ NameAvailable bool }
	path := s.client.Subscription() + "/providers/Microsoft.Storage/checkNameAvailability"
	reply, err := stamp.Post[answer](ctx, s.client, path, question{Name: name, Type: armtype.StorageAccount})
	if err == nil && !reply.NameAvailable {
		report.Problems.Addf("cluster.infraId", "the storage account name %s is taken on this stamp; set another infra ID", name)
	}
	return err
}

// checkNewZone sees only this subscription's zones, though a zone's name is unique across the stamp.
func (s *inspection) checkNewZone(ctx context.Context, report *Report) error {
	zones, err := stamp.List[stamp.Resource](ctx, s.client, s.client.Subscription()+"/providers/Microsoft.Network/dnszones")
	for _, zone := range zones {
		if strings.EqualFold(zone.Name, s.Topology.Domain()) && !s.owns(zone.Tags) {
			report.Problems.Addf("cluster.name", "the zone %s already exists in group %s; choose another name, or delete the zone",
				zone.Name, armid.Name(string(armid.GroupOf(zone.ID))))
		}
	}
	return err
}

func (s *inspection) checkExistingZone(ctx context.Context, report *Report) error {
	zone := s.Topology.BaseDomain
	zoneID := s.client.Group(s.ZoneResourceGroup).Resource(armtype.Zone, zone)
	if found, err := stamp.Find[stamp.Resource](ctx, s.client, zoneID); err != nil {
		return err
	} else if found == nil {
		report.Problems.Addf("dns.zoneResourceGroup", "group %s holds no zone %s; create it, or remove this key to get a zone of the cluster's own",
			s.ZoneResourceGroup, zone)
		return nil
	}
	ours := false
	for _, host := range []string{"api", "api-int", "*.apps"} {
		name := names.Record(host, s.Topology.Domain(), zone)
		record, err := stamp.Find[stamp.RecordSet](ctx, s.client, zoneID+"/A/"+name)
		if err != nil {
			return err
		}
		if record == nil {
			continue
		}
		// The cluster writes *.apps without our owner ID, but only once api is ours.
		metadata := record.Properties.Metadata
		claim := sweep.ClaimOf(metadata)
		ours = s.owns(metadata) || ours && claim == (sweep.Claim{Cluster: s.cluster})
		if !ours {
			report.Problems.Addf("cluster.name", "%s.%s already exists%s; choose another name, or delete the record", name, zone, holder(claim))
			return nil
		}
	}
	return nil
}

func holder(claim sweep.Claim) string {
	if claim.Cluster == "" {
		return ""
	}
	return ", for cluster " + string(claim.Cluster)
}
