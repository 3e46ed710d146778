package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// tiers lists types so that each comes before those that it holds in use.
var tiers = [][]string{
	{names.TypeVM},
	{names.TypeNIC, names.TypeDisk, names.TypeSnapshot},
	{names.TypeBalancer, names.TypeAvailabilitySet, names.TypeImage, names.TypeZone},
	{names.TypePublicIP, names.TypeVirtualNetwork, names.TypeStorageAccount},
	{names.TypeSecurityGroup},
}

const machineTiers = 2

// Machines deletes the claim's VMs, NICs and disks, which pin the network.
func Machines(ctx context.Context, c *stamp.Client, group names.GroupID, claim Claim) error {
	return sweep(ctx, c, group, claim, tiers[:machineTiers])
}

// Group deletes all of the claim's resources in a group, and then the group
// if it is the claim's too and nobody else keeps anything in it.
func Group(ctx context.Context, c *stamp.Client, id names.GroupID, claim Claim) (Report, error) {
	if err := sweep(ctx, c, id, claim, tiers); err != nil {
		return nil, err
	}
	group, err := stamp.Find[stamp.Resource](ctx, c, string(id))
	if err != nil || group == nil || !claim.owns(group.Tags) {
		return nil, err
	}
	resources, err := c.Resources(ctx, id)
	if err != nil {
		return nil, err
	}
	_, foreign := claim.Split(group.Tags, resources)
	if len(foreign) == 0 {
		return nil, c.Delete(ctx, string(id))
	}
	var report Report
	for _, r := range foreign {
		report = append(report, Kept{ID: r.ID, Reason: "nothing proves that this cluster made it"})
	}
	return report, c.EditTags(ctx, string(id), nil, names.OwnerTag)
}

// Zone deletes the claim's records, and then the zone if it is the claim's too.
func Zone(ctx context.Context, c *stamp.Client, id string, claim Claim) (Report, error) {
	zone, err := stamp.Find[stamp.Resource](ctx, c, id)
	if err != nil || zone == nil {
		return nil, err
	}
	if claim.owns(zone.Tags) {
		return nil, c.Delete(ctx, id)
	}
	return nil, Records(ctx, c, id, claim, true)
}

// VM deletes a VM of the claim's and its OS disk, but never a data disk. A VM that is gone is no error.
func VM(ctx context.Context, c *stamp.Client, id string, claim Claim) error {
	vm, err := stamp.Find[stamp.Resource](ctx, c, id)
	if err != nil || vm == nil || !claim.owns(vm.Tags) {
		return err
	}
	return c.DeleteVM(ctx, id, names.OSDisk(vm.Name))
}

// LabelParts writes the owner on the OS disk of a VM of the claim's, so that the proof outlives the VM.
func LabelParts(ctx context.Context, c *stamp.Client, vmID string, claim Claim) error {
	vm, err := stamp.Find[stamp.Resource](ctx, c, vmID)
	if err != nil || vm == nil || !claim.owns(vm.Tags) {
		return err
	}
	return c.EditTags(ctx, names.GroupOf(vmID).Resource(names.TypeDisk, names.OSDisk(vm.Name)), stamp.Tags{names.OwnerTag: claim.Owner})
}

// sweep lists again for every tier, since a live cluster makes things until its last VM is gone.
func sweep(ctx context.Context, c *stamp.Client, id names.GroupID, claim Claim, tiers [][]string) error {
	group, err := stamp.Find[stamp.Resource](ctx, c, string(id))
	if err != nil || group == nil {
		return err
	}
	var failures []error
	for _, types := range tiers {
		resources, err := c.Resources(ctx, id)
		if err != nil {
			return err
		}
		ours, _ := claim.Split(group.Tags, resources)
		var ids []string
		for _, r := range ours {
			if slices.ContainsFunc(types, r.Is) {
				ids = append(ids, r.ID)
			}
		}
		failures = append(failures, deleteAll(ctx, c, ids))
	}
	return remains(errors.Join(failures...))
}

// Records deletes the claim's record sets from a zone. Those that only the
// cluster marked go too if clusterMade, which the caller must have earned by
// holding the cluster's name in that zone.
func Records(ctx context.Context, c *stamp.Client, zoneID string, claim Claim, clusterMade bool) error {
	records, err := stamp.List[stamp.RecordSet](ctx, c, zoneID+"/recordsets")
	if stamp.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	var ids []string
	for _, record := range records {
		metadata := record.Properties.Metadata
		if claim.owns(metadata) || clusterMade && metadata.Owner() == "" && claim.marks(metadata) {
			ids = append(ids, record.ID)
		}
	}
	return remains(deleteAll(ctx, c, ids))
}

// deleteAll goes on after a failure, so that as little as possible is left.
func deleteAll(ctx context.Context, c *stamp.Client, ids []string) error {
	const parallel = 16
	var group errgroup.Group
	group.SetLimit(parallel)
	failures := make([]error, len(ids))
	for i, id := range ids {
		group.Go(func() error {
			failures[i] = c.Delete(ctx, id)
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(failures...))
}

func remains(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("these remain; destroy again once the cause is gone:\n%w", err)
}
