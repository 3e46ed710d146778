package guest

import (
	"cmp"
	"errors"
	"strings"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// machineSetTag is the emulator's own. It marks a VM that has a Machine.
const machineSetTag = "emulated-machineset"

// ensureVM is machine-api-provider-azure's work for one Machine.
func (c controllers) ensureVM(grants []arm.Grant, machine *machinev1.Machine) error {
	spec, err := providerSpecOf(machine.Spec)
	if err != nil {
		return err
	}
	cloud, name := c.stamp.Cloud, machine.Name
	vmID, nicID := cloud.ID(spec.ResourceGroup, arm.TypeVM, name), cloud.ID(spec.ResourceGroup, arm.TypeNIC, name+"-nic")
	if arm.Get[*arm.VM](cloud, vmID) != nil {
		return nil
	}
	userData := load[corev1.Secret](c.Cluster, "secrets", machineAPI+"/"+spec.UserDataSecret.Name)
	if userData == nil || cmp.Or(spec.Zone, spec.ManagedIdentity) != "" || strings.HasPrefix(spec.Image.ResourceID, "/subscriptions") {
		return errors.New("it needs its user data, an image ID without subscription, and neither zone nor managed identity")
	}
	if arm.Get[*arm.NIC](cloud, nicID) == nil {
		if err := c.write(grants, nicID, c.machineNIC(spec)); err != nil {
			return err
		}
	}
	vm := &arm.VM{}
	vm.Tags = c.ownedTag()
	vm.Tags[machineSetTag] = machine.Labels[machineSetLabel]
	p := &vm.Properties
	p.AvailabilitySet = &arm.Ref{ID: cloud.ID(spec.ResourceGroup, arm.TypeSet, spec.AvailabilitySet)}
	p.HardwareProfile.VMSize, p.NetworkProfile.Interfaces = spec.VMSize, []arm.Ref{{ID: nicID}}
	p.OSProfile = arm.OSProfile{ComputerName: name, AdminUsername: "capi", AdminPassword: c.ID, CustomData: userData.Data["userData"]}
	p.StorageProfile.Image.ID = "/subscriptions/" + c.stamp.Subscription + spec.Image.ResourceID
	p.StorageProfile.OSDisk = arm.AttachedDisk{Name: name + "_OSDisk", CreateOption: "FromImage", DiskSizeGB: int(spec.OSDisk.DiskSizeGB)}
	p.StorageProfile.OSDisk.Managed.AccountType = spec.OSDisk.ManagedDisk.StorageAccountType
	// A stamp gets data disks only from late patch releases of 4.17 on (pkg/cloud/azure/services/virtualmachines/virtualmachines_stack.go).
	if release.AtLeast(c.Release, "4.17") {
		for _, wanted := range spec.DataDisks {
			disk := arm.AttachedDisk{LUN: new(int(wanted.Lun)), Name: name + "_" + wanted.NameSuffix, CreateOption: "Empty", DiskSizeGB: int(wanted.DiskSizeGB)}
			disk.Managed.AccountType = string(wanted.ManagedDisk.StorageAccountType)
			p.StorageProfile.DataDisks = append(p.StorageProfile.DataDisks, disk)
		}
	}
	return c.write(grants, vmID, vm)
}

// machineNIC takes no tags. Before 5.0 it joins as many of the balancer's first pools as that has frontends,
// and from then on all (machine-api-provider-azure, pkg/cloud/azure/services/networkinterfaces/networkinterfaces_stack.go).
func (c controllers) machineNIC(spec machinev1.AzureMachineProviderSpec) *arm.NIC {
	cloud := c.stamp.Cloud
	var ip arm.IPConfiguration
	ip.Subnet = &arm.Ref{ID: cloud.ID(spec.NetworkResourceGroup, arm.TypeVNet, spec.Vnet) + "/subnets/" + spec.Subnet}
	if lb := arm.Get[*arm.Balancer](cloud, cloud.ID(spec.ResourceGroup, arm.TypeBalancer, spec.PublicLoadBalancer)); lb != nil {
		pools := lb.Properties.Pools
		if !release.AtLeast(c.Release, "5.0") {
			pools = pools[:min(len(pools), len(lb.Properties.Frontends))]
		}
		for _, pool := range pools {
			ip.Pools = append(ip.Pools, arm.Ref{ID: pool.ID})
		}
	}
	nic := &arm.NIC{}
	if spec.SecurityGroup != "" {
		nic.Properties.NSG = &arm.Ref{ID: cloud.ID(spec.ResourceGroup, arm.TypeNSG, spec.SecurityGroup)}
	}
	nic.Properties.IPConfigurations = []arm.Part[arm.IPConfiguration]{{Name: "pipConfig", Properties: ip}}
	return nic
}

// removeVM also takes the data disks that the Machine says to delete (pkg/cloud/azure/actuators/machine/reconciler.go).
func (c controllers) removeVM(machine *machinev1.Machine) error {
	cloud := c.stamp.Cloud
	vm := arm.Get[*arm.VM](cloud, cloud.ID(c.group(), arm.TypeVM, machine.Name))
	if vm == nil {
		return nil
	}
	delete(c.Guests, vm.Properties.VMID)
	spec, err := providerSpecOf(machine.Spec)
	err = errors.Join(err, cloud.Remove(vm.ID), cloud.Remove(vm.Properties.NetworkProfile.Interfaces[0].ID), cloud.Remove(vm.Properties.StorageProfile.OSDisk.Managed.ID))
	for _, disk := range spec.DataDisks {
		id := cloud.ID(c.group(), arm.TypeDisk, machine.Name+"_"+disk.NameSuffix)
		if disk.DeletionPolicy == machinev1.DiskDeletionPolicyTypeDelete && arm.Get[*arm.Disk](cloud, id) != nil {
			err = errors.Join(err, cloud.Remove(id))
		}
	}
	return err
}
