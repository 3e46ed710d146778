package openshift

import (
	"context"
	"errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
)

// sweeper is never replaced, since its Delete is the end of a cluster.
func sweeper() provider.Resource {
	return provider.Typed[spec.Sweeper, provider.None]{
		OnCheck: checkSweeper,
		OnLoss:  keepOwner,
		OnDelete: func(ctx context.Context, s provider.Step[spec.Sweeper, provider.None]) error {
			if err := maySweep(ctx, s); err != nil {
				return err
			}
			c, err := s.Stamp(ctx)
			if err != nil {
				return err
			}
			claim := sweep.Claim{Owner: s.In.OwnerID, Cluster: names.Cluster(s.In.InfraID)}
			s.Status("removing what the cluster made")
			// Records go after the VMs, or the ingress operator would write its own again.
			var kept sweep.Report
			if s.In.MachinesOnly {
				err = sweep.Machines(ctx, c, c.Group(s.In.ResourceGroup), claim)
			} else {
				kept, err = sweep.Group(ctx, c, c.Group(s.In.ResourceGroup), claim)
			}
			if len(kept) > 0 {
				s.Warn(kept.String())
			}
			if s.In.ZoneID != "" {
				err = errors.Join(err, sweep.Records(ctx, c, s.In.ZoneID, claim, s.In.MachinesOnly))
			}
			return err
		},
	}
}
