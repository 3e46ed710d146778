package stacks

import (
	"cmp"
	"net/netip"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// Two things differ here. DNS.Mode is what the stack wants now. NodeDNS is how
// the cluster was installed: only then is the router's address ours, since a
// cluster that moved later keeps the one that it chose itself.

func (p *plan) dnsArgs(base *foundation) components.PublicDnsArgs {
	args := components.PublicDnsArgs{Placement: base.placement, Domain: p.Cluster.Domain(), ExistingZone: p.existingZone()}
	if !p.DNS.UsesZone() {
		return args
	}
	args.Records = pulumi.StringMap{"api": base.balancers.APIAddress, "api-int": base.balancers.InternalAddress}
	if p.NodeDNS {
		args.Records["*.apps"] = p.pinnedIngressAddress(base)
	}
	return args
}

func (p *plan) existingZone() *components.Zone {
	if p.DNS.ZoneResourceGroup == "" {
		return nil
	}
	return &components.Zone{Name: p.Cluster.BaseDomain, ResourceGroup: p.DNS.ZoneResourceGroup}
}

func (p *plan) zoneID() string {
	zone := cmp.Or(p.existingZone(), &components.Zone{Name: p.Cluster.Domain(), ResourceGroup: p.ResourceGroup})
	return names.Group(p.SubscriptionID, zone.ResourceGroup).Resource(names.TypeZone, zone.Name)
}

// operatorZoneID is where the ingress operator writes *.apps, if it does.
func (p *plan) operatorZoneID() string {
	if p.NodeDNS || !p.DNS.UsesZone() {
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
	if p.Network.IngressAddress != "" || !p.NodeDNS || p.Cluster.Publish != config.Internal {
		return p.Network.IngressAddress
	}
	_, subnet := names.SplitNetwork(netip.MustParsePrefix(p.Network.MachineCIDR))
	if existing, err := netip.ParsePrefix(p.site.WorkerSubnet); err == nil {
		subnet = existing
	}
	return names.HighestUsable(subnet).String()
}

func (p *plan) nodeDNS(base *foundation) components.NodeDNSArgs {
	if p.DNS.Mode != config.DNSNode {
		return components.NodeDNSArgs{}
	}
	return components.NodeDNSArgs{
		APIAddress:     base.balancers.InternalAddress,
		IngressAddress: p.pinnedIngressAddress(base),
		Forwarders:     p.DNS.Forwarders,
		Overrides:      p.DNS.Overrides,
	}
}
