package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// InfraLabel marks the nodes that take the router and the registry.
const InfraLabel = spec.InfraLabel

// InfraPlacementArgs says what moves to the nodes with InfraLabel.
type InfraPlacementArgs struct {
	API ClusterAPI
	// Pools hold the infra nodes, and are waited for.
	Pools []*WorkerPool
	// Taints are those nodes', to be tolerated.
	Taints []Taint
	// Registry is false for a cluster that has none.
	Registry bool
	Timeout  string
}

// InfraPlacement keeps the router and the registry on infra nodes, and lets them go when it is deleted.
type InfraPlacement struct {
	pulumi.CustomResourceState
}

// NewInfraPlacement declares an InfraPlacement.
func NewInfraPlacement(ctx *pulumi.Context, name string, args InfraPlacementArgs, opts ...pulumi.ResourceOption) (*InfraPlacement, error) {
	var check checker
	check.api(args.API)
	check.taints("Taints", args.Taints)
	check.duration("Timeout", &args.Timeout, spec.DefaultClusterTimeout)
	if err := check.Err("in InfraPlacementArgs"); err != nil {
		return nil, err
	}
	placement := &InfraPlacement{}
	return placement, declare[schema.InfraPlacement](ctx, schema.TypeInfraPlacement, name, args, placement,
		deleteFirst, pulumi.Composite(opts...), after(args.API.After), after(args.Pools...))
}
