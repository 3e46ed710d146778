package stacks

import (
	"github.com/openshift-azurestack/openshift-azurestack/components"
)

func (p *plan) preflightArgs() components.PreflightArgs {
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
		Principals:        p.principals(),
		Skip:              p.Preflight.Skip,
	}
}
