package arm

import (
	"cmp"
	"net/netip"
	"slices"
)

// Load balancer and public IP SKUs.
const (
	Basic    = "Basic"
	Standard = "Standard"
)

// ipv4 is the only IP version of a stamp. Replies always name it, and the cloud controller panics where they do not.
const ipv4 = "IPv4"

// PublicPool is reserved for documentation, so its addresses lead nowhere outside the emulator.
var PublicPool = netip.MustParsePrefix("203.0.113.0/24")

// PublicIP is a public address.
type PublicIP struct {
	Envelope
	SKU        SKU `json:"sku"`
	Properties struct {
		Provisioned
		Unique
		Allocation string     `json:"publicIPAllocationMethod"`
		Address    netip.Addr `json:"ipAddress,omitzero"`
		Version    string     `json:"publicIPAddressVersion,omitempty"`
	} `json:"properties"`
}

func (p *PublicIP) state() *string { return &p.Properties.ProvisioningState }

func (p *PublicIP) decorate(*Cloud) { p.Properties.Version = ipv4 }

func (p *PublicIP) admit(c *Cloud, old Resource) *Error {
	if err := admitIPVersion(p.Properties.Version); err != nil {
		return err
	}
	previous, _ := old.(*PublicIP)
	if err := c.admitSKU(&p.SKU, previous != nil && previous.SKU.Name != cmp.Or(p.SKU.Name, Basic)); err != nil {
		return err
	}
	p.Properties.Address = (netip.Addr{})
	switch {
	case p.Properties.Allocation != "Static" && p.SKU.Name == Standard:
		return bad("StandardAndDynamicPublicIPNotAllowed", "A Standard public IP must be Static.")
	case p.Properties.Allocation != "Static":
		return nil // it has no address until it is attached
	case previous != nil && previous.Properties.Address.IsValid():
		p.Properties.Address = previous.Properties.Address
		return nil
	}
	others := All[*PublicIP](c)
	for address := netip.MustParseAddr("203.0.113.10"); PublicPool.Contains(address); address = address.Next() {
		if !slices.ContainsFunc(others, func(o *PublicIP) bool { return o.Properties.Address == address }) {
			p.Properties.Address = address
			return nil
		}
	}
	return bad("PublicIPAddressPoolExhausted", "The stamp has no free public address.")
}

func (c *Cloud) admitSKU(sku *SKU, changed bool) *Error {
	sku.Name = cmp.Or(sku.Name, Basic)
	if changed {
		return immutable("sku")
	}
	if sku.Name != Basic && (sku.Name != Standard || c.host.BasicOnly) {
		return bad("InvalidSku", "The SKU %s is not supported on this stamp.", sku.Name)
	}
	return nil
}

func admitIPVersion(version string) *Error {
	if version != "" && version != ipv4 {
		return invalid("The IP version %s is not supported on this stamp.", version)
	}
	return nil
}
