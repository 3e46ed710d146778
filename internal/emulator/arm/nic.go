package arm

import "slices"

// NIC is a network interface with one IP configuration.
type NIC struct {
	Envelope
	Properties struct {
		Provisioned
		Unique
		IPConfigurations []Part[IPConfiguration] `json:"ipConfigurations"`
		NSG              *Ref                    `json:"networkSecurityGroup,omitempty"`
		VM               *Ref                    `json:"virtualMachine,omitempty"`
	} `json:"properties"`
}

// IPConfiguration is a NIC's address and its pools.
type IPConfiguration struct {
	PrivateAddress
	Version string `json:"privateIPAddressVersion,omitempty"`
	Primary bool   `json:"primary"`
	Pools   []Ref  `json:"loadBalancerBackendAddressPools,omitempty"`
}

// Primary returns the NIC's IP configuration.
func (n *NIC) Primary() *IPConfiguration { return &n.Properties.IPConfigurations[0].Properties }

// InPool reports whether the NIC is a member of a backend pool.
func (n *NIC) InPool(id string) bool {
	return slices.ContainsFunc(n.Primary().Pools, func(pool Ref) bool { return pool.Is(id) })
}

func (n *NIC) state() *string           { return &n.Properties.ProvisioningState }
func (n *NIC) leases() []PrivateAddress { return []PrivateAddress{n.Primary().PrivateAddress} }

func (n *NIC) holds() []string {
	ids := appendRefs(nil, n.Properties.NSG)
	for _, part := range n.Properties.IPConfigurations {
		ids = appendRefs(ids, part.Properties.Subnet)
		for _, pool := range part.Properties.Pools {
			ids = append(ids, pool.ID)
		}
	}
	return ids
}

func (n *NIC) admit(c *Cloud, old Resource) *Error {
	if len(n.Properties.IPConfigurations) != 1 || n.Primary().Subnet == nil || c.Subnet(n.Primary().Subnet.ID) == nil {
		return invalid("NIC %s needs one IP configuration, with a subnet.", n.Name)
	}
	if err := adopt(&n.Envelope, "ipConfigurations", n.Properties.IPConfigurations); err != nil {
		return err
	}
	if err := admitIPVersion(n.Primary().Version); err != nil {
		return err
	}
	byKind := map[bool]*Balancer{}
	for _, pool := range n.Primary().Pools {
		lb := Get[*Balancer](c, Owner(pool.ID))
		if other := byKind[lb.Internal()]; other != nil && other != lb {
			return bad("AnotherInternalLoadBalancerExists", "A NIC takes one public and one internal load balancer.")
		}
		if other := byKind[!lb.Internal()]; other != nil && other.SKU.Name != lb.SKU.Name {
			return bad("DifferentSkuLoadBalancersAndPublicIPAddressNotAllowed", "NIC %s is behind two SKUs.", n.Name)
		}
		byKind[lb.Internal()] = lb
	}
	if vm := c.VMOf(n); vm != nil {
		if err := c.checkBasicPools(n, vm); err != nil {
			return err
		}
	}
	var before *PrivateAddress
	if previous, ok := old.(*NIC); ok {
		before = &previous.Primary().PrivateAddress
	}
	n.Properties.VM, n.Primary().Primary = nil, true
	return c.lease(&n.Primary().PrivateAddress, before, n.ID, nil)
}

func (n *NIC) decorate(c *Cloud) {
	n.Primary().Version = ipv4
	if vm := c.VMOf(n); vm != nil {
		n.Properties.VM = &Ref{ID: vm.ID}
	}
}

// VMOf returns the VM that a NIC is attached to, or nil.
func (c *Cloud) VMOf(n *NIC) *VM {
	for _, r := range c.resources {
		if vm, ok := r.(*VM); ok && vm.Properties.NetworkProfile.Interfaces[0].Is(n.ID) {
			return vm
		}
	}
	return nil
}

// NICOf returns a VM's NIC.
func (c *Cloud) NICOf(vm *VM) *NIC {
	return Get[*NIC](c, vm.Properties.NetworkProfile.Interfaces[0].ID)
}

// checkBasicPools keeps all that stands behind a Basic balancer in one availability set.
func (c *Cloud) checkBasicPools(n *NIC, vm *VM) *Error {
	for _, pool := range n.Primary().Pools {
		lb := Get[*Balancer](c, Owner(pool.ID))
		if lb.SKU.Name != Basic {
			continue
		}
		for _, other := range All[*VM](c) {
			sameSet := vm.Properties.AvailabilitySet != nil && other.Properties.AvailabilitySet.Is(vm.Properties.AvailabilitySet.ID)
			if other.ID != vm.ID && !sameSet && slices.ContainsFunc(lb.parts(), c.NICOf(other).InPool) {
				return bad("NetworkInterfaceAndLoadBalancerAreInDifferentAvailabilitySets", "%s and %s share the Basic load balancer %s.", vm.Name, other.Name, lb.Name)
			}
		}
	}
	return nil
}
