package components

import (
	"cmp"
	"net/netip"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/subnets"
)

// DNS.OnNodes is what the Args want now, and facts.NodeDNS is how the cluster was installed. Only in
// the second case is the router's address ours, since a cluster that moved later keeps the one that it chose itself.

func (p *plan) dnsArgs(base *foundation) PublicDnsArgs {
	args := PublicDnsArgs{Placement: base.placement, Domain: p.domain(), ExistingZone: p.existingZone()}
	if !p.DNS.usesZone() {
		return args
	}
	args.Records = pulumi.StringMap{"api": base.balancers.APIAddress, "api-int": base.balancers.InternalAddress}
	if p.facts.NodeDNS {
		args.Records["*.apps"] = p.pinnedIngressAddress(base)
	}
	return args
}

func (p *plan) existingZone() *Zone {
	if p.DNS.ZoneResourceGroup == "" {
		return nil
	}
	return &Zone{Name: p.BaseDomain, ResourceGroup: p.DNS.ZoneResourceGroup}
}

func (p *plan) zoneID() string {
	zone := cmp.Or(p.existingZone(), &Zone{Name: p.domain(), ResourceGroup: p.facts.ResourceGroup})
	return armid.Group(p.facts.SubscriptionID, zone.ResourceGroup).Resource(armtype.Zone, zone.Name)
}

// operatorZoneID is where the ingress operator writes *.apps, if it does.
func (p *plan) operatorZoneID() string {
	if p.facts.NodeDNS || !p.DNS.usesZone() {
		return ""
	}
	return p.zoneID()
}

// pinnedIngressAddress is nil where the cluster chooses.
func (p *plan) pinnedIngressAddress(base *foundation) pulumi.StringInput {
	if address := p.privateIngressAddress(); address != "" {
		return pulumi.String(address)
	}
	return base.balancers.IngressAddress
}

// privateIngressAddress cannot be reserved, so by default it is the last that a lease would reach.
func (p *plan) privateIngressAddress() string {
	if p.Network.IngressAddress != "" || !p.facts.NodeDNS || !p.Network.Internal {
		return p.Network.IngressAddress
	}
	_, subnet := subnets.Split(netip.MustParsePrefix(p.Network.MachineCIDR))
	if existing, err := netip.ParsePrefix(p.site.WorkerSubnet); err == nil {
		subnet = existing
	}
	return subnets.HighestUsable(subnet).String()
}

func (p *plan) nodeDNS(base *foundation) NodeDNSArgs {
	if !p.DNS.OnNodes {
		return NodeDNSArgs{}
	}
	return NodeDNSArgs{
		APIAddress:     base.balancers.InternalAddress,
		IngressAddress: p.pinnedIngressAddress(base),
		Forwarders:     p.DNS.Forwarders,
		Overrides:      p.DNS.Overrides,
	}
}
