package guest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// machineSetTag is the emulator's own stand-in for the Machine that ties a VM to its set.
const machineSetTag = "emulated-machineset"

type machineSet struct {
	named
	Spec struct {
		Replicas int
		Template struct {
			Spec struct {
				Metadata     struct{ Labels map[string]string }
				Taints       []corev1.Taint
				ProviderSpec struct{ Value providerSpec }
			}
		}
	}
}

type providerSpec struct {
	AvailabilitySet, NetworkResourceGroup, PublicLoadBalancer, ResourceGroup, Subnet, VMSize, Vnet, Zone, ManagedIdentity, SecurityGroup string

	Image          struct{ ResourceID string }
	UserDataSecret struct{ Name string }
	OSDisk         struct {
		DiskSizeGB  int
		ManagedDisk struct{ StorageAccountType string }
	}
}

// runMachineAPI makes VMs for every MachineSet, whoever left it there.
func (c controllers) runMachineAPI(_ *Guest, grants []arm.Grant) error {
	for _, set := range list[machineSet](c.Cluster, "machinesets") {
		for i := range set.Spec.Replicas {
			if err := c.ensureMachine(grants, set, fmt.Sprintf("%s-x%04d", set.Name, i)); err != nil {
				return fmt.Errorf("MachineSet %s: %w", set.Name, err)
			}
		}
		status := map[string]int{}
		for _, vm := range arm.All[*arm.VM](c.stamp.Cloud) {
			if vm.Tags[machineSetTag] != set.Name {
				continue
			}
			if status["replicas"] == set.Spec.Replicas {
				c.remove("nodes", vm.Name)
				return c.removeMachine(vm)
			}
			if status["replicas"]++; c.Guests[vm.Properties.VMID] != nil && c.Guests[vm.Properties.VMID].Phase == ready {
				status["readyReplicas"]++
			}
		}
		c.setStatus("machinesets", machineAPI+"/"+set.Name, status)
	}
	return nil
}

func (c controllers) removeMachine(vm *arm.VM) error {
	cloud := c.stamp.Cloud
	delete(c.Guests, vm.Properties.VMID)
	return errors.Join(cloud.Remove(vm.ID), cloud.Remove(vm.Properties.NetworkProfile.Interfaces[0].ID), cloud.Remove(vm.Properties.StorageProfile.OSDisk.Managed.ID))
}

func (c controllers) ensureMachine(grants []arm.Grant, set *machineSet, name string) error {
	cloud, spec := c.stamp.Cloud, set.Spec.Template.Spec.ProviderSpec.Value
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
	vm.Tags[machineSetTag] = set.Name
	p := &vm.Properties
	p.AvailabilitySet = &arm.Ref{ID: cloud.ID(spec.ResourceGroup, arm.TypeSet, spec.AvailabilitySet)}
	p.HardwareProfile.VMSize, p.NetworkProfile.Interfaces = spec.VMSize, []arm.Ref{{ID: nicID}}
	p.OSProfile = arm.OSProfile{ComputerName: name, AdminUsername: "capi", AdminPassword: c.ID, CustomData: userData.Data["userData"]}
	p.StorageProfile.Image.ID = "/subscriptions/" + c.stamp.Subscription + spec.Image.ResourceID
	p.StorageProfile.OSDisk = arm.AttachedDisk{Name: name + "_OSDisk", CreateOption: "FromImage", DiskSizeGB: spec.OSDisk.DiskSizeGB}
	p.StorageProfile.OSDisk.Managed.AccountType = spec.OSDisk.ManagedDisk.StorageAccountType
	return c.write(grants, vmID, vm)
}

// machineNIC joins as many of the balancer's first pools as it has frontends, and takes no tags.
func (c controllers) machineNIC(spec providerSpec) *arm.NIC {
	cloud := c.stamp.Cloud
	var ip arm.IPConfiguration
	ip.Subnet = &arm.Ref{ID: cloud.ID(spec.NetworkResourceGroup, arm.TypeVNet, spec.Vnet) + "/subnets/" + spec.Subnet}
	if lb := arm.Get[*arm.Balancer](cloud, cloud.ID(spec.ResourceGroup, arm.TypeBalancer, spec.PublicLoadBalancer)); lb != nil {
		for _, pool := range lb.Properties.Pools[:min(len(lb.Properties.Pools), len(lb.Properties.Frontends))] {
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
