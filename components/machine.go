package components

import (
	"encoding/base64"
	"maps"
	"reflect"

	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// MachineArgs is what the VMs of one role have in common.
type MachineArgs struct {
	Placement
	ImageID           pulumi.StringInput
	SubnetID          pulumi.StringInput
	AvailabilitySetID pulumi.StringInput
	PoolIDs           pulumi.StringArray
	// SecurityGroupID, if set, goes on each NIC.
	SecurityGroupID pulumi.StringInput
	// Storage keeps the serial logs.
	Storage *StorageAccount
	// SSHPublicKey must be RSA. ARM insists on a key, but RHCOS takes its own from Ignition.
	SSHPublicKey pulumi.StringInput
	Ignition     pulumi.StringInput
}

// Machine is one VM. Its name is also its host's and its Node's.
type Machine struct {
	Name    string
	ID      pulumi.StringOutput
	Address pulumi.StringOutput

	incarnation pulumi.StringOutput
}

type machineInputs struct {
	ID, Address pulumi.StringInput
}

func (machineInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.Machine]() }

func inputsOf(machines ...Machine) (inputs []machineInputs) {
	for _, m := range machines {
		inputs = append(inputs, machineInputs{m.ID, m.Address})
	}
	return inputs
}

// machinePlan is one VM to declare.
type machinePlan struct {
	logical, name string
	size          Pool
	tags          map[string]string
	// fresh has the VM follow its Ignition config. Otherwise that is for the first boot alone, and a change must not replace it.
	fresh bool
	// after is what the VM, but not its NIC, waits for.
	after []pulumi.Resource
}

func newMachine(ctx *pulumi.Context, m machinePlan, args MachineArgs, parent pulumi.ResourceOption) (Machine, error) {
	logical, name, size := m.logical, m.name, m.size
	ignored := []string{"storageProfile.imageReference", "osProfile.linuxConfiguration"}
	if !m.fresh {
		ignored = append(ignored, "osProfile")
	}
	nic, err := newNIC(ctx, logical, name, args, parent)
	if err != nil {
		return Machine{}, err
	}
	tags := args.tags()
	maps.Copy(tags, pulumi.ToStringMap(m.tags))
	vm, err := compute.NewVirtualMachine(ctx, logical, &compute.VirtualMachineArgs{
		VmName:            pulumi.String(name),
		ResourceGroupName: args.ResourceGroup,
		AvailabilitySet:   compute.SubResourceArgs{Id: args.AvailabilitySetID},
		HardwareProfile:   compute.HardwareProfileArgs{VmSize: pulumi.String(size.VMSize)},
		NetworkProfile: compute.NetworkProfileArgs{
			NetworkInterfaces: compute.NetworkInterfaceReferenceArray{compute.NetworkInterfaceReferenceArgs{Id: idOf(nic)}},
		},
		OsProfile: osProfile(name, args),
		StorageProfile: compute.StorageProfileArgs{
			ImageReference: compute.ImageReferenceArgs{Id: args.ImageID},
			OsDisk: compute.OSDiskArgs{
				Name:         pulumi.String(names.OSDisk(name)),
				OsType:       compute.OperatingSystemTypesLinux,
				CreateOption: pulumi.String("FromImage"),
				DiskSizeGB:   pulumi.Int(size.DiskSizeGB),
				ManagedDisk:  compute.ManagedDiskParametersArgs{StorageAccountType: pulumi.String(size.DiskType)},
			},
		},
		DiagnosticsProfile: compute.DiagnosticsProfileArgs{
			BootDiagnostics: compute.BootDiagnosticsArgs{Enabled: pulumi.Bool(true), StorageUri: args.Storage.BlobEndpoint()},
		},
		Tags: tags,
	}, parent, pulumi.IgnoreChanges(ignored), after(m.after...))
	if err != nil {
		return Machine{}, err
	}
	address := nic.IpConfigurations.Index(pulumi.Int(0)).PrivateIPAddress().Elem()
	return Machine{Name: name, ID: idOf(vm), Address: address, incarnation: vm.VmId}, nil
}

func newNIC(ctx *pulumi.Context, logical, vm string, args MachineArgs, parent pulumi.ResourceOption) (*network.NetworkInterface, error) {
	var pools network.BackendAddressPoolArray
	for _, id := range args.PoolIDs {
		pools = append(pools, network.BackendAddressPoolArgs{Id: id})
	}
	var securityGroup network.NetworkSecurityGroupTypePtrInput
	if args.SecurityGroupID != nil {
		securityGroup = network.NetworkSecurityGroupTypeArgs{Id: args.SecurityGroupID}
	}
	return network.NewNetworkInterface(ctx, names.NIC(logical), &network.NetworkInterfaceArgs{
		NetworkInterfaceName: pulumi.String(names.NIC(vm)),
		ResourceGroupName:    args.ResourceGroup,
		NetworkSecurityGroup: securityGroup,
		IpConfigurations: network.NetworkInterfaceIPConfigurationArray{network.NetworkInterfaceIPConfigurationArgs{
			Name:                            pulumi.String("pipConfig"),
			PrivateIPAllocationMethod:       pulumi.String("Dynamic"),
			Subnet:                          network.SubnetTypeArgs{Id: args.SubnetID},
			LoadBalancerBackendAddressPools: pools,
		}},
		Tags: args.tags(),
	}, parent)
}

func osProfile(name string, args MachineArgs) compute.OSProfileArgs {
	customData, _ := args.Ignition.ToStringOutput().ApplyT(func(config string) string {
		return base64.StdEncoding.EncodeToString([]byte(config))
	}).(pulumi.StringOutput)
	return compute.OSProfileArgs{
		ComputerName:  pulumi.String(name),
		AdminUsername: pulumi.String(spec.AdminUser),
		CustomData:    conceal(customData),
		LinuxConfiguration: compute.LinuxConfigurationArgs{
			DisablePasswordAuthentication: pulumi.Bool(true),
			Ssh: compute.SshConfigurationArgs{PublicKeys: compute.SshPublicKeyTypeArray{compute.SshPublicKeyTypeArgs{
				Path:    pulumi.String(spec.AuthorizedKeysPath),
				KeyData: args.SSHPublicKey,
			}}},
		},
	}
}

func machineNames(machines []Machine) (list pulumi.StringArray) {
	for _, m := range machines {
		list = append(list, pulumi.String(m.Name))
	}
	return list
}
