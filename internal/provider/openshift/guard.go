package openshift

import (
	"context"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

type guardStep = provider.Step[schema.Guard, provider.None]

// guard depends on the whole cluster, so the engine comes to it before it deletes anything else.
func guard() provider.Resource {
	return provider.Typed[schema.Guard, provider.None]{
		OnLoss: func(ctx context.Context, s guardStep, lost []string) error {
			refusal := "refusing to replace or delete what a live cluster stands on: " +
				"its group, accounts, image, network, addresses, balancers, zone and availability sets; " + provider.WholeDestroy
			if !slices.Contains(lost, "foundation") {
				refusal = "refusing to replace or delete a MachineSet, which would take all its nodes at once; " +
					"delete its Machines one at a time with oc, or change the pool in `workers`"
			}
			return s.RefuseIfLive(ctx, s.In.ResourceGroup, names.Cluster(s.In.InfraID), refusal)
		},
		OnDelete: func(ctx context.Context, s guardStep) error {
			return s.RefuseIfLive(ctx, s.In.ResourceGroup, names.Cluster(s.In.InfraID),
				"refusing to destroy a part of a live cluster; to remove a part, change the stack file and run `pulumi up`; "+provider.WholeDestroy+
					"; a program of your own must set ClusterArgs.Removable before it drops a cluster")
		},
	}
}
