package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
func Group(ctx context.Context, c *stamp.Client, id names.GroupID, claim Claim) error {
	if err := sweep(ctx, c, id, claim, tiers); err != nil {
		return err
	}
	group, err := stamp.Find[stamp.Resource](ctx, c, string(id))
	if err != nil || group == nil || !claim.owns(group.Tags) {
		return err
	}
	resources, err := c.Resources(ctx, id)
	if err != nil {
		return err
	}
	_, foreign := claim.Split(group.Tags, resources)
	if len(foreign) == 0 {
		return c.Delete(ctx, string(id))
	}
	var list strings.Builder
	for _, r := range foreign {
		fmt.Fprintf(&list, "\n  %s %s", r.Type, r.Name)
	}
	return fmt.Errorf("resource group %s stays, since it holds what this cluster did not make; move or delete these, then destroy again:%s",
		group.Name, &list)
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
