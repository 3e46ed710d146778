package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// BootstrapArgs describes the bootstrap machine, which stands where the masters do.
type BootstrapArgs struct {
	// MachineArgs.Ignition is bootstrap.ign. It goes to a private blob, and the VM gets a short-lived link.
	MachineArgs
	VMSize string
	// AssetsCreatedAt is InstallAssets.CreatedAt.
	AssetsCreatedAt pulumi.StringInput
}

// Bootstrap is the temporary machine that starts the control plane.
// BootstrapComplete removes it, and no later run brings it back.
type Bootstrap struct {
	pulumi.CustomResourceState

	VMID              pulumi.StringOutput `pulumi:"vmId"`
	StorageAccountID  pulumi.StringOutput `pulumi:"storageAccountId"`
	AvailabilitySetID pulumi.StringOutput `pulumi:"availabilitySetId"`
	OwnerID           pulumi.StringOutput `pulumi:"ownerId"`
	AssetsCreatedAt   pulumi.StringOutput `pulumi:"assetsCreatedAt"`
}

type bootstrapInputs struct {
	Name, VMSize                                                          string
	ResourceGroup, StorageAccountID, ImageID, SubnetID, AvailabilitySetID pulumi.StringInput
	SSHPublicKey, Ignition, AssetsCreatedAt, SecurityGroupID              pulumi.StringInput
	PoolIDs                                                               pulumi.StringArray
	Tags                                                                  pulumi.StringMap
}

func (bootstrapInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.Bootstrap]() }

// NewBootstrap declares a Bootstrap.
func NewBootstrap(ctx *pulumi.Context, name string, args BootstrapArgs, opts ...pulumi.ResourceOption) (*Bootstrap, error) {
	return register[Bootstrap](ctx, spec.TypeBootstrap, name, bootstrapInputs{
		Name:              args.cloud().Bootstrap(),
		VMSize:            args.VMSize,
		ResourceGroup:     args.ResourceGroup,
		StorageAccountID:  idOf(args.Storage),
		ImageID:           args.ImageID,
		SubnetID:          args.SubnetID,
		AvailabilitySetID: args.AvailabilitySetID,
		SecurityGroupID:   args.SecurityGroupID,
		SSHPublicKey:      args.SSHPublicKey,
		Ignition:          conceal(args.Ignition),
		AssetsCreatedAt:   args.AssetsCreatedAt,
		PoolIDs:           args.PoolIDs,
		Tags:              args.tags(),
	}, deleteFirst, pulumi.Composite(opts...))
}
