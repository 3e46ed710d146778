package openshift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// hasBegun reports whether the stamp holds something that an owner has made. A master of the
// cluster's that names no owner counts too, since somebody may have replaced every tag.
func hasBegun(ctx context.Context, c *stamp.Client, groupName, infraID, owner string) (bool, error) {
	id := c.Group(groupName)
	group, err := stamp.Find[stamp.Resource](ctx, c, string(id))
	if err != nil || group == nil {
		return false, err
	}
	if group.Tags.Owner() == owner {
		return true, nil
	}
	resources, err := c.Resources(ctx, id)
	return slices.ContainsFunc(resources, func(r stamp.Resource) bool {
		isMaster := r.Is(armtype.VM) && slices.Contains(names.Cluster(infraID).Masters(), strings.ToLower(r.Name))
		return r.Tags.Owner() == owner || isMaster && r.Tags.Owner() == ""
	}), err
}

type sweeperStep = provider.Step[schema.Sweeper, provider.None]

// checkSweeper refuses to replace the root of a guarded stack. The engine would take all else as deleted with it.
func checkSweeper(ctx context.Context, s sweeperStep) error {
	if !s.Creating() || !s.Guarded || s.In.MachinesOnly {
		return nil
	}
	return refuseIfBegun(ctx, s, "refusing to replace this Sweeper, whose deletion is the end of the cluster, or to put a new one over a cluster that exists")
}

// maySweep refuses a Delete that is not part of a whole destroy, whichever flags have skipped the Check.
func maySweep(ctx context.Context, s sweeperStep) error {
	switch {
	case s.In.MachinesOnly && s.Partial():
		return s.RefuseIfLive(ctx, s.In.ResourceGroup, names.Cluster(s.In.InfraID), "refusing to sweep away the machines of a live cluster; "+provider.WholeDestroy)
	case s.Declared:
		return refuseIfBegun(ctx, s, "refusing to replace this Sweeper, whose deletion is the end of the cluster")
	}
	return nil
}

// keepOwner refuses to lose the Identity, whose owner ID is the stack's only proof of what it has made.
func keepOwner(ctx context.Context, s sweeperStep, lost []string) error {
	if !slices.Contains(lost, "ownerId") {
		return nil
	}
	return refuseIfBegun(ctx, s, "refusing to replace or delete the Identity, which holds the stack's owner ID")
}

// keepTarget refuses to point a Sweeper elsewhere, which would leave the cluster that it has without one.
func keepTarget(ctx context.Context, s sweeperStep) error {
	s.In = s.Old
	return refuseIfBegun(ctx, s, "refusing to give this Sweeper another cluster or owner")
}

func refuseIfBegun(ctx context.Context, s sweeperStep, refusal string) error {
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	begun, err := hasBegun(ctx, c, s.In.ResourceGroup, s.In.InfraID, s.In.OwnerID)
	if err != nil || !begun {
		return err
	}
	return fmt.Errorf("%s: group %s holds the cluster %s; %s", refusal, s.In.ResourceGroup, s.In.InfraID, provider.WholeDestroy)
}
