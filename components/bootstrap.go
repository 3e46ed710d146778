package components

import (
	"cmp"

	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// BootstrapArgs describes the bootstrap machine, which stands where the masters do.
type BootstrapArgs struct {
	// MachineArgs.Ignition is bootstrap.ign. It goes to a private blob, and the VM gets a short-lived link.
	MachineArgs
	// Pool is the masters'. The bootstrap VM shares all of it but the size and type of the disk.
	Pool Pool
	// VMSize, if set, takes the place of the Pool's.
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

// bootstrapInputs is BootstrapArgs as the plugin takes them, which makes the VM itself.
type bootstrapInputs struct {
	BootstrapArgs
	Name             string
	StorageAccountID pulumi.StringInput
	Tags             pulumi.StringMap
	VM               compute.VirtualMachineArgs
	NIC              network.NetworkInterfaceArgs
}

// NewBootstrap declares a Bootstrap.
func NewBootstrap(ctx *pulumi.Context, name string, args BootstrapArgs, opts ...pulumi.ResourceOption) (*Bootstrap, error) {
	size := args.Pool
	size.VMSize = cmp.Or(args.VMSize, size.VMSize)
	size.DiskSizeGB = schema.BootstrapDiskGB
	size.DiskType = schema.BootstrapDiskType
	var check checker
	check.machine(args.MachineArgs)
	check.pool("Pool", &size, spec.DefaultMasterSize)
	check.require("AvailabilitySetID", args.AvailabilitySetID)
	check.require("Storage", args.Storage)
	check.require("AssetsCreatedAt", args.AssetsCreatedAt)
	if err := check.Err("in BootstrapArgs"); err != nil {
		return nil, err
	}
	machine := description{MachineArgs: args.MachineArgs, pool: size}
	vmName := args.cloud().Bootstrap()
	inputs := bootstrapInputs{
		BootstrapArgs:    args,
		Name:             vmName,
		StorageAccountID: idOf(args.Storage),
		Tags:             args.tags(),
		VM:               machine.vm(vmName, nil, nil),
		NIC:              machine.nic(vmName),
	}
	bootstrap := &Bootstrap{}
	return bootstrap, declare[schema.Bootstrap](ctx, schema.TypeBootstrap, name, inputs, bootstrap, deleteFirst, pulumi.Composite(opts...))
}
