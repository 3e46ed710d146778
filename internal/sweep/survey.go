package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// detail is a resource as its own provider lists it. Each type fills in a few of the fields.
type detail struct {
	ID, Name, Type string
	Tags           stamp.Tags
	// ManagedBy is the VM that a disk is attached to.
	ManagedBy  string
	Properties struct {
		// Of a VM.
		AvailabilitySet stamp.Reference
		NetworkProfile  struct{ NetworkInterfaces []stamp.Reference }
		StorageProfile  struct {
			OSDisk    attachedDisk
			DataDisks []attachedDisk
		}
		// Of a disk.
		CreationData struct{ CreateOption string }
		DiskSizeGB   int
		// Of a NIC, a balancer and a VNet.
		NetworkSecurityGroup     stamp.Reference
		VirtualMachine           stamp.Reference
		IPConfigurations         []address
		FrontendIPConfigurations []address
		Subnets                  []subnet
	}
}

type attachedDisk struct{ ManagedDisk stamp.Reference }

type address struct {
	Properties struct {
		Subnet                          stamp.Reference
		PublicIPAddress                 stamp.Reference
		LoadBalancerBackendAddressPools []stamp.Reference
	}
}

type subnet struct {
	Properties struct {
		NetworkSecurityGroup stamp.Reference
		IPConfigurations     []stamp.Reference
	}
}

func (d detail) object() object {
	p := d.Properties
	uses := []stamp.Reference{p.AvailabilitySet, p.NetworkSecurityGroup, p.StorageProfile.OSDisk.ManagedDisk}
	uses = append(uses, p.NetworkProfile.NetworkInterfaces...)
	usedBy := []stamp.Reference{{ID: d.ManagedBy}, p.VirtualMachine}
	for _, disk := range p.StorageProfile.DataDisks {
		uses = append(uses, disk.ManagedDisk)
	}
	for _, a := range slices.Concat(p.IPConfigurations, p.FrontendIPConfigurations) {
		uses = append(uses, a.Properties.Subnet, a.Properties.PublicIPAddress)
		uses = append(uses, a.Properties.LoadBalancerBackendAddressPools...)
	}
	for _, s := range p.Subnets {
		uses = append(uses, s.Properties.NetworkSecurityGroup)
		usedBy = append(usedBy, s.Properties.IPConfigurations...)
	}
	return object{
		Resource: stamp.Resource{ID: d.ID, Name: d.Name, Type: d.Type, Tags: d.Tags},
		uses:     resourcesOf(uses),
		usedBy:   resourcesOf(usedBy),
		system:   strings.EqualFold(p.CreationData.CreateOption, "FromImage"),
		sizeGB:   p.DiskSizeGB,
	}
}

func resourcesOf(references []stamp.Reference) (ids []string) {
	for _, reference := range references {
		if reference.ID != "" {
			// A reference to a part, such as a subnet, holds its whole resource.
			ids = append(ids, cmp.Or(armid.Parent(reference.ID), reference.ID))
		}
	}
	return ids
}

var (
	// machineTypes are listed even if the group's own list shows none, since that list can lag.
	machineTypes = []string{armtype.VM, armtype.Disk}
	networkTypes = []string{armtype.NIC, armtype.Balancer, armtype.VirtualNetwork}
)

// survey lists a group. The group's list has no properties, so it asks each provider for the types in detailed.
func survey(ctx context.Context, c *stamp.Client, group armid.GroupID, detailed []string) ([]object, error) {
	resources, err := c.Resources(ctx, group)
	if err != nil {
		return nil, err
	}
	var objects []object
	for _, r := range resources {
		if !slices.ContainsFunc(detailed, r.Is) {
			objects = append(objects, object{Resource: r})
		}
	}
	for _, resourceType := range detailed {
		present := slices.ContainsFunc(resources, func(r stamp.Resource) bool { return r.Is(resourceType) })
		if !present && !slices.Contains(machineTypes, resourceType) {
			continue
		}
		details, err := stamp.List[detail](ctx, c, string(group)+"/providers/"+resourceType)
		if err != nil && !stamp.IsNotFound(err) {
			return nil, err
		}
		for _, d := range details {
			d.Type = resourceType
			objects = append(objects, d.object())
		}
	}
	return objects, nil
}
