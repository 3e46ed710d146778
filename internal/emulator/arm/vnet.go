package arm

import (
	"net/netip"
	"slices"
	"strings"
)

// Part is a named entry of a network resource.
type Part[P any] struct {
	ID         string `json:"id,omitempty"`
	Name       string `json:"name"`
	ETag       string `json:"etag,omitempty"`
	Type       string `json:"type,omitempty"`
	Properties P      `json:"properties"`
}

// adopt gives parts their IDs and their parent's ETag.
func adopt[P any](parent *Envelope, collection string, parts []Part[P]) *Error {
	seen := map[string]bool{}
	for i := range parts {
		part := &parts[i]
		if !commonName.MatchString(part.Name) || seen[key(part.Name)] {
			return bad("InvalidResourceName", "The name '%s' in %s is invalid or used twice.", part.Name, collection)
		}
		seen[key(part.Name)] = true
		part.ID, part.ETag, part.Type = parent.ID+"/"+collection+"/"+part.Name, parent.ETag, parent.Type+"/"+collection
	}
	return nil
}

// Find returns the part with an ID, or nil.
func Find[P any](parts []Part[P], id string) *Part[P] {
	if i := slices.IndexFunc(parts, func(p Part[P]) bool { return strings.EqualFold(p.ID, id) }); i >= 0 {
		return &parts[i]
	}
	return nil
}

func idsOf[P any](parts []Part[P]) (ids []string) {
	for _, part := range parts {
		ids = append(ids, part.ID)
	}
	return ids
}

func appendRefs(ids []string, refs ...*Ref) []string {
	for _, ref := range refs {
		if ref != nil {
			ids = append(ids, ref.ID)
		}
	}
	return ids
}

// VNet is a virtual network. A PUT without its subnets deletes them.
type VNet struct {
	Envelope
	Properties struct {
		Provisioned
		Unique
		AddressSpace struct {
			AddressPrefixes []netip.Prefix `json:"addressPrefixes"`
		} `json:"addressSpace"`
		DHCPOptions struct {
			DNSServers []netip.Addr `json:"dnsServers"`
		} `json:"dhcpOptions,omitzero"`
		Subnets []Part[Subnet] `json:"subnets"`
	} `json:"properties"`
}

// Subnet is a VNet's part.
type Subnet struct {
	AddressPrefix netip.Prefix `json:"addressPrefix"`
	NSG           *Ref         `json:"networkSecurityGroup,omitempty"`
	// Users is read-only, and names the NICs' IP configurations.
	Users []Ref `json:"ipConfigurations,omitempty"`
}

func (v *VNet) state() *string  { return &v.Properties.ProvisioningState }
func (v *VNet) parts() []string { return idsOf(v.Properties.Subnets) }

func (v *VNet) holds() (ids []string) {
	for _, subnet := range v.Properties.Subnets {
		ids = appendRefs(ids, subnet.Properties.NSG)
	}
	return ids
}

func (v *VNet) admit(*Cloud, Resource) *Error {
	space := v.Properties.AddressSpace.AddressPrefixes
	if len(space) == 0 || slices.ContainsFunc(space, func(p netip.Prefix) bool { return !p.Addr().Is4() || p != p.Masked() }) {
		return bad("InvalidCIDRNotation", "The address space must be IPv4 networks.")
	}
	for i, subnet := range v.Properties.Subnets {
		v.Properties.Subnets[i].Properties.Users = nil
		prefix := subnet.Properties.AddressPrefix
		inside := func(p netip.Prefix) bool { return p.Bits() <= prefix.Bits() && p.Contains(prefix.Addr()) }
		overlaps := func(other Part[Subnet]) bool { return other.Properties.AddressPrefix.Overlaps(prefix) }
		if prefix.Bits() > 29 || !slices.ContainsFunc(space, inside) || slices.ContainsFunc(v.Properties.Subnets[:i], overlaps) {
			return bad("NetcfgInvalidSubnet", "Subnet '%s' is not valid in virtual network '%s'.", subnet.Name, v.Name)
		}
	}
	return adopt(&v.Envelope, "subnets", v.Properties.Subnets)
}

func (v *VNet) decorate(c *Cloud) {
	for _, nic := range All[*NIC](c) {
		if subnet := Find(v.Properties.Subnets, nic.Primary().Subnet.ID); subnet != nil {
			subnet.Properties.Users = append(subnet.Properties.Users, Ref{ID: nic.Properties.IPConfigurations[0].ID})
		}
	}
}

// Subnet returns the subnet with an ID, or nil.
func (c *Cloud) Subnet(id string) *Subnet {
	if vnet := Get[*VNet](c, Owner(id)); vnet != nil {
		if subnet := Find(vnet.Properties.Subnets, id); subnet != nil {
			return &subnet.Properties
		}
	}
	return nil
}

// PrivateAddress is a NIC's or a frontend's place in a subnet.
type PrivateAddress struct {
	Address    netip.Addr `json:"privateIPAddress,omitzero"`
	Allocation string     `json:"privateIPAllocationMethod,omitempty"`
	Subnet     *Ref       `json:"subnet,omitempty"`
}

// lease gives a its address: the one asked for, the one that it had, or the first that is free.
func (c *Cloud) lease(a, previous *PrivateAddress, holderID string, siblings []netip.Addr) *Error {
	taken := map[netip.Addr]bool{}
	for _, address := range siblings {
		taken[address] = true
	}
	for _, r := range c.resources {
		if leaser, ok := r.(interface{ leases() []PrivateAddress }); ok && r.Meta().ID != holderID {
			for _, other := range leaser.leases() {
				taken[other.Address] = taken[other.Address] || other.Subnet.Is(a.Subnet.ID)
			}
		}
	}
	prefix := c.Subnet(a.Subnet.ID).AddressPrefix
	first := prefix.Addr().Next().Next().Next().Next()
	usable := func(address netip.Addr) bool { return !address.Less(first) && prefix.Contains(address.Next()) }
	switch {
	case a.Allocation == "Static" && (!usable(a.Address) || taken[a.Address]):
		return bad("PrivateIPAddressInUse", "The address %s is reserved, in use or outside %s.", a.Address, prefix)
	case a.Allocation == "Static":
		return nil
	case previous != nil && previous.Subnet.Is(a.Subnet.ID):
		a.Address = previous.Address
		return nil
	}
	for a.Address = first; usable(a.Address); a.Address = a.Address.Next() {
		if !taken[a.Address] {
			return nil
		}
	}
	return bad("SubnetIsFull", "Subnet %s has no free address.", a.Subnet.ID)
}
