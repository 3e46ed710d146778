package components

import (
	"encoding/base64"
	"maps"

	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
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
	// Storage, if set, keeps the serial logs and screenshots.
	Storage *StorageAccount
	// SSHPublicKey must be RSA. ARM insists on a key, but RHCOS takes its own from Ignition.
	SSHPublicKey pulumi.StringInput
	Ignition     pulumi.StringInput
}

func (c *checker) machine(args MachineArgs) {
	c.placement(args.Placement)
	c.require("ImageID", args.ImageID)
	c.require("SubnetID", args.SubnetID)
	c.require("SSHPublicKey", args.SSHPublicKey)
	c.require("Ignition", args.Ignition)
}

// Machine is one VM. Its name is also its host's and its Node's.
type Machine struct {
	Name    string
	ID      pulumi.StringOutput
	Address pulumi.StringOutput

	incarnation pulumi.StringOutput
}

// machinePlan is one VM to declare.
type machinePlan struct {
	description
	logical, name string
	extraTags     map[string]string
	// followsIgnition has a changed config replace the VM. Otherwise the config is for the first boot alone.
	followsIgnition bool
	// resizedInPlace says that another step gives the VM a new size.
	resizedInPlace bool
	// disks are the resources for the description's data disks.
	disks []*compute.Disk
}

func (m machinePlan) newNIC(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (*network.NetworkInterface, error) {
	return network.NewNetworkInterface(ctx, names.NIC(m.logical), new(m.nic(m.name)), opts...)
}

// vmArgs takes nil for custom data that a plugin adds.
func (m machinePlan) vmArgs(nic *network.NetworkInterface, customData pulumi.StringPtrInput) compute.VirtualMachineArgs {
	args := m.vm(m.name, idOf(nic), customData)
	tags := m.tags()
	maps.Copy(tags, pulumi.ToStringMap(m.extraTags))
	args.Tags = tags
	m.attach(&args)
	return args
}

func (m machinePlan) newVM(ctx *pulumi.Context, nic *network.NetworkInterface, opts ...pulumi.ResourceOption) (Machine, error) {
	customData := derive(func(in []string) ([]byte, error) {
		return base64.StdEncoding.AppendEncode(nil, []byte(in[0])), nil
	}, m.Ignition)
	ignored := []string{"storageProfile.imageReference", "osProfile.linuxConfiguration"}
	if !m.followsIgnition {
		ignored = append(ignored, "osProfile")
	}
	if m.resizedInPlace {
		ignored = append(ignored, "hardwareProfile")
	}
	vm, err := compute.NewVirtualMachine(ctx, m.logical, new(m.vmArgs(nic, secret(customData))), pulumi.Composite(opts...), pulumi.IgnoreChanges(ignored))
	if err != nil {
		return Machine{}, err
	}
	address := nic.IpConfigurations.Index(pulumi.Int(0)).PrivateIPAddress().Elem()
	return Machine{Name: m.name, ID: idOf(vm), Address: address, incarnation: vm.VmId}, nil
}

func machineNames(machines []Machine) (list pulumi.StringArray) {
	for _, m := range machines {
		list = append(list, pulumi.String(m.Name))
	}
	return list
}
