package installer

import (
	"cmp"
	"fmt"
)

// checkPlatform follows openshift/installer, pkg/types/azure/validation/platform.go.
func (v *validator) checkPlatform() {
	const path = "platform.azure."
	p := v.Platform.Azure
	v.oneOf(path+"cloudName", p.CloudName, "AzureStackCloud")
	v.oneOf(path+"outboundType", p.OutboundType, "", "Loadbalancer")
	v.required(path+"armEndpoint", p.ARMEndpoint)
	v.required(path+"region", p.Region)
	if v.Publish != "Internal" {
		v.required(path+"baseDomainResourceGroupName", p.BaseDomainResourceGroupName)
	}
	if len(p.UserTags) > 0 {
		v.forbidden(path+"userTags", "only public Azure has them")
	}
	if cmp.Or(p.VirtualNetwork, p.ControlPlaneSubnet, p.ComputeSubnet) == "" {
		return
	}
	v.required(path+"virtualNetwork", p.VirtualNetwork)
	v.required(path+"networkResourceGroupName", p.NetworkResourceGroupName)
	v.required(path+"controlPlaneSubnet", p.ControlPlaneSubnet)
	v.required(path+"computeSubnet", p.ComputeSubnet)
	// 4.21 turns the two fields into one list (pkg/types/conversion/installconfig.go), in which no name may repeat.
	if v.since("4.21") && p.ComputeSubnet == p.ControlPlaneSubnet {
		v.invalid(path+"subnets", p.ComputeSubnet, "duplicate subnet name")
	}
}

// checkPools follows pkg/types/azure/validation/machinepool.go, and validateAzureStackDiskType in pkg/asset/installconfig/azure/validation.go.
func (v *validator) checkPools() {
	if *v.ControlPlane.Replicas == 0 {
		v.invalid("controlPlane.replicas", 0, "must be positive")
	}
	v.checkPool("controlPlane", v.ControlPlane, "Premium_LRS")
	for i, workers := range v.Compute {
		path := fmt.Sprintf("compute[%d]", i)
		if i > 0 || workers.Name != "worker" {
			v.invalid(path+".name", workers.Name, "there must be one pool, named worker")
		}
		v.checkPool(path, workers, "Premium_LRS", "Standard_LRS")
	}
}

func (v *validator) checkPool(path string, p pool, diskTypes ...string) {
	if *p.Replicas < 0 {
		v.invalid(path+".replicas", *p.Replicas, "must not be negative")
	}
	disk := p.Platform.Azure.OSDisk
	v.oneOf(path+".platform.azure.diskType", disk.DiskType, diskTypes...)
	if disk.DiskSizeGB < 128 || disk.DiskSizeGB > 1023 {
		v.invalid(path+".platform.azure.diskSizeGB", disk.DiskSizeGB, "must be between 128 and 1023")
	}
}
