package stacks

import (
	"maps"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

func (p *plan) preflightArgs() components.PreflightArgs {
	proxy := p.Cluster.Proxy
	return components.PreflightArgs{
		InfraID:           p.InfraID,
		ResourceGroup:     p.ResourceGroup,
		OwnerID:           p.OwnerID,
		Release:           p.Release,
		Image:             p.Facts.Image,
		Topology:          p.topology(),
		ZoneResourceGroup: p.DNS.ZoneResourceGroup,
		RestrictsAPI:      len(p.Network.APIAllowedCIDRs) > 0,
		NoRecords:         !p.DNS.UsesZone(),
		SharedGroup:       p.SharedGroup,
		PinnedIngress:     p.NodeDNS,
		IngressAddress:    p.privateIngressAddress(),
		Version:           p.Cluster.Version,
		ReleaseImage:      p.Cluster.ReleaseImage,
		UpdateTerms:       p.updateTerms(),
		Layout:            p.layout(),
		Principals:        p.principals(),
		Skip:              p.Preflight.Skip,
		Installer:         p.Cluster.Installer,
		SSHKey:            p.Cluster.SSHKey,
		Proxy:             components.NewProxyArgs(proxy.HTTPProxy, proxy.HTTPSProxy, proxy.NoProxy),
		Mirrors:           p.mirrors(),
		DNSServers:        p.Network.DNSServers,
		NodeDNSDomains:    p.nodeDNSDomains(),
	}
}

func (p *plan) mirrors() (mirrors []components.Mirror) {
	for _, m := range p.Cluster.Mirrors {
		mirrors = append(mirrors, components.Mirror{Source: m.Source, Mirrors: m.Mirrors})
	}
	return mirrors
}

func (p *plan) nodeDNSDomains() []string {
	return slices.Concat(slices.Sorted(maps.Keys(p.DNS.Forwarders)), slices.Sorted(maps.Keys(p.DNS.Overrides)))
}
