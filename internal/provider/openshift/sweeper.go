package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// sweeper is never replaced, since its Delete is the end of a cluster.
func sweeper() provider.Resource {
	return provider.Typed[schema.Sweeper, provider.None]{
		OnCheck:  checkSweeper,
		OnLoss:   keepOwner,
		OnRefuse: keepTarget,
		OnDelete: func(ctx context.Context, s sweeperStep) error {
			if err := maySweep(ctx, s); err != nil {
				return err
			}
			return sweepCluster(ctx, s)
		},
	}
}

// sweepCluster comes to the records after the VMs, or the ingress operator would write its own again.
func sweepCluster(ctx context.Context, s sweeperStep) error {
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	claim := sweep.Claim{Owner: s.In.OwnerID, Cluster: names.Cluster(s.In.InfraID), KeepVolumes: c.Config.KeepVolumes}
	group := c.Group(s.In.ResourceGroup)
	s.Status("removing what the cluster made")
	if s.In.MachinesOnly {
		if err := sweep.Machines(ctx, c, group, claim); err != nil || s.In.ZoneID == "" {
			return err
		}
		return sweep.Records(ctx, c, s.In.ZoneID, claim, false)
	}
	report, err := sweep.Group(ctx, c, group, claim)
	if err == nil && s.In.ZoneID != "" {
		var records sweep.Report
		records, err = sweep.Zone(ctx, c, s.In.ZoneID, claim)
		report = append(report, records...)
	}
	if len(report) > 0 {
		s.Warn(report.String())
	}
	return err
}
