package components

import (
	"encoding/json"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// description is the one account of a machine. The masters, the workers, the bootstrap VM and the MachineSets all come from it.
type description struct {
	MachineArgs
	pool      Pool
	dataDisks []DataDisk
}

// hardware is all of a VM that follows from its pool. A run compares the live VMs with this,
// without a disk's name or an image, so a setting that is added here has them replaced one at a time.
func (d description) hardware(diskName pulumi.StringPtrInput, image compute.ImageReferencePtrInput) compute.VirtualMachineArgs {
	return compute.VirtualMachineArgs{
		HardwareProfile: compute.HardwareProfileArgs{VmSize: pulumi.String(d.pool.VMSize)},
		StorageProfile: compute.StorageProfileArgs{
			ImageReference: image,
			OsDisk: compute.OSDiskArgs{
				Name:         diskName,
				OsType:       compute.OperatingSystemTypesLinux,
				CreateOption: pulumi.String("FromImage"),
				DiskSizeGB:   pulumi.Int(d.pool.DiskSizeGB),
				ManagedDisk:  compute.ManagedDiskParametersArgs{StorageAccountType: pulumi.String(d.pool.DiskType)},
			},
		},
	}
}

// machineAPIHardware says the same to the Machine API.
func (d description) machineAPIHardware() machinev1.AzureMachineProviderSpec {
	return machinev1.AzureMachineProviderSpec{
		VMSize: d.pool.VMSize,
		OSDisk: machinev1.OSDisk{
			OSType:      string(compute.OperatingSystemTypesLinux),
			DiskSizeGB:  int32(d.pool.DiskSizeGB),
			ManagedDisk: machinev1.OSDiskManagedDiskParameters{StorageAccountType: d.pool.DiskType},
		},
	}
}

// vm takes nil for the NIC and the custom data of the bootstrap VM, whose plugin adds them.
func (d description) vm(name string, nicID, customData pulumi.StringPtrInput) compute.VirtualMachineArgs {
	vm := d.hardware(pulumi.String(names.OSDisk(name)), compute.ImageReferenceArgs{Id: d.ImageID})
	vm.VmName = pulumi.String(name)
	vm.ResourceGroupName = d.ResourceGroup
	vm.Tags = d.tags()
	vm.OsProfile = compute.OSProfileArgs{
		ComputerName:  pulumi.String(name),
		AdminUsername: pulumi.String(schema.AdminUser),
		CustomData:    customData,
		LinuxConfiguration: compute.LinuxConfigurationArgs{
			DisablePasswordAuthentication: pulumi.Bool(true),
			Ssh: compute.SshConfigurationArgs{PublicKeys: compute.SshPublicKeyTypeArray{compute.SshPublicKeyTypeArgs{
				// ARM accepts no other path.
				Path:    pulumi.String("/home/" + schema.AdminUser + "/.ssh/authorized_keys"),
				KeyData: d.SSHPublicKey,
			}}},
		},
	}
	if nicID != nil {
		vm.NetworkProfile = compute.NetworkProfileArgs{
			NetworkInterfaces: compute.NetworkInterfaceReferenceArray{compute.NetworkInterfaceReferenceArgs{Id: nicID}},
		}
	}
	if d.AvailabilitySetID != nil {
		vm.AvailabilitySet = compute.SubResourceArgs{Id: d.AvailabilitySetID}
	}
	if d.Storage != nil {
		vm.DiagnosticsProfile = compute.DiagnosticsProfileArgs{
			BootDiagnostics: compute.BootDiagnosticsArgs{Enabled: pulumi.Bool(true), StorageUri: d.Storage.BlobEndpoint()},
		}
	}
	return vm
}

// subnetID is in the same VNet, whichever subnet the pool names.
func (d description) subnetID() pulumi.StringInput {
	if d.pool.Subnet == "" {
		return d.SubnetID
	}
	return derive(func(in []string) ([]byte, error) {
		return []byte(armid.Parent(in[0]) + "/subnets/" + d.pool.Subnet), nil
	}, d.SubnetID)
}

func (d description) nic(vmName string) network.NetworkInterfaceArgs {
	var pools network.BackendAddressPoolArray
	for _, id := range d.PoolIDs {
		pools = append(pools, network.BackendAddressPoolArgs{Id: id})
	}
	nic := network.NetworkInterfaceArgs{
		NetworkInterfaceName: pulumi.String(names.NIC(vmName)),
		ResourceGroupName:    d.ResourceGroup,
		IpConfigurations: network.NetworkInterfaceIPConfigurationArray{network.NetworkInterfaceIPConfigurationArgs{
			Name:                            pulumi.String("pipConfig"),
			PrivateIPAllocationMethod:       pulumi.String("Dynamic"),
			Subnet:                          network.SubnetTypeArgs{Id: d.subnetID()},
			LoadBalancerBackendAddressPools: pools,
		}},
		Tags: d.tags(),
	}
	if d.SecurityGroupID != nil {
		nic.NetworkSecurityGroup = network.NetworkSecurityGroupTypeArgs{Id: d.SecurityGroupID}
	}
	return nic
}

// providerSpec is the machine as JSON, in the form that the Machine API takes on a
// stamp: with no zone and no managed identity, and with names in place of most IDs.
func (d description) providerSpec() pulumi.StringOutput {
	var poolID pulumi.StringInput
	if len(d.PoolIDs) > 0 {
		poolID = d.PoolIDs[0]
	}
	return derive(func(in []string) ([]byte, error) {
		group, image, subnet, set, securityGroup, pool := in[0], in[1], in[2], in[3], in[4], in[5]
		machine := d.machineAPIHardware()
		machine.DataDisks = d.machineAPIDataDisks()
		machine.ResourceGroup = group
		// The Machine API puts the subscription in front.
		machine.Image.ResourceID = "/resourceGroups/" + armid.GroupOf(image).Name() + "/providers/" + armtype.Image + "/" + armid.Name(image)
		machine.NetworkResourceGroup = armid.GroupOf(subnet).Name()
		machine.Vnet = armid.Name(armid.Parent(subnet))
		machine.Subnet = armid.Name(subnet)
		machine.AvailabilitySet = armid.Name(set)
		machine.SecurityGroup = armid.Name(securityGroup)
		machine.PublicLoadBalancer = armid.Name(armid.Parent(pool))
		return json.Marshal(machine)
	}, d.ResourceGroup, d.ImageID, d.subnetID(), d.AvailabilitySetID, d.SecurityGroupID, poolID)
}
