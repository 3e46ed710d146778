package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// InfraLabel marks the nodes that take the router and the registry.
const InfraLabel = spec.InfraLabel

// InfraPlacementArgs says what moves to the nodes with InfraLabel.
type InfraPlacementArgs struct {
	API ClusterAPI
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

type infraPlacementInputs struct {
	API      apiInputs
	Taints   []Taint
	Registry bool
	Timeout  string
}

func (infraPlacementInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.InfraPlacement]() }

// NewInfraPlacement declares an InfraPlacement. Make it depend on the infra pools.
func NewInfraPlacement(ctx *pulumi.Context, name string, args InfraPlacementArgs, opts ...pulumi.ResourceOption) (*InfraPlacement, error) {
	inputs := infraPlacementInputs{args.API.inputs(), args.Taints, args.Registry, args.Timeout}
	return register[InfraPlacement](ctx, spec.TypeInfraPlacement, name, inputs, deleteFirst, pulumi.Composite(opts...))
}
