package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// BootstrapCompleteArgs says what to wait for.
type BootstrapCompleteArgs struct {
	API       ClusterAPI
	Bootstrap *Bootstrap
	Masters   []Machine
	// NameServers are those of a new zone, named if the masters stall.
	NameServers pulumi.StringArrayInput
	// ZoneID is the zone in which the masters look up api-int, and InternalBalancer the name of
	// the balancer behind that. Either may be left empty. They are examined if the masters stall.
	ZoneID           string
	InternalBalancer string
	// Timeout is a Go duration.
	Timeout string
}

// BootstrapComplete waits until the masters run the cluster, and then removes the bootstrap machine and its config.
type BootstrapComplete struct {
	pulumi.CustomResourceState
}

type bootstrapReference struct {
	VMID, StorageAccountID, AvailabilitySetID, OwnerID, AssetsCreatedAt pulumi.StringInput
}

func (bootstrapReference) ElementType() reflect.Type { return reflect.TypeFor[spec.BootstrapState]() }

type bootstrapCompleteInputs struct {
	API              apiInputs
	Bootstrap        bootstrapReference
	Masters          []machineInputs
	NameServers      pulumi.StringArrayInput
	ZoneID           string
	InternalBalancer string
	Timeout          string
}

func (bootstrapCompleteInputs) ElementType() reflect.Type {
	return reflect.TypeFor[spec.BootstrapComplete]()
}

// NewBootstrapComplete declares a BootstrapComplete.
func NewBootstrapComplete(ctx *pulumi.Context, name string, args BootstrapCompleteArgs, opts ...pulumi.ResourceOption) (*BootstrapComplete, error) {
	b := args.Bootstrap
	return register[BootstrapComplete](ctx, spec.TypeBootstrapComplete, name, bootstrapCompleteInputs{
		API:              args.API.inputs(),
		Bootstrap:        bootstrapReference{b.VMID, b.StorageAccountID, b.AvailabilitySetID, b.OwnerID, b.AssetsCreatedAt},
		Masters:          inputsOf(args.Masters...),
		NameServers:      args.NameServers,
		ZoneID:           args.ZoneID,
		InternalBalancer: args.InternalBalancer,
		Timeout:          args.Timeout,
	}, opts...)
}
