package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// prepare declares all that comes before the first write.
func (p *plan) prepare(ctx *pulumi.Context, name string) (err error) {
	query := SiteQuery{ResourceGroup: p.facts.ResourceGroup, InfraID: p.facts.InfraID, Network: p.Network.Existing, OwnerID: p.facts.OwnerID}
	p.site, err = GetSite(ctx, query, p.providers)
	if err != nil {
		return err
	}
	if err := p.findCollisions(); err != nil {
		return err
	}
	preflight, err := NewPreflight(ctx, name, p.preflightArgs(), p.after(p.identity))
	if err != nil {
		return err
	}
	p.roster, err = p.newRoster(ctx, preflight)
	if err != nil {
		return err
	}
	// Deleting first has the engine ask every resource's Diff before it replaces the root.
	root, err := NewSweeper(ctx, p.facts.InfraID+"-leftovers", p.sweeperArgs(), p.protected(p.roster), deleteFirst)
	if err != nil {
		return err
	}
	p.root = root
	return nil
}

func (p *plan) sweeperArgs() SweeperArgs {
	return SweeperArgs{ResourceGroup: p.facts.ResourceGroup, InfraID: p.facts.InfraID, OwnerID: p.identity.OwnerID, ZoneID: p.zoneID()}
}

func (p *plan) preflightArgs() PreflightArgs {
	return PreflightArgs{
		InfraID:           p.facts.InfraID,
		ResourceGroup:     p.facts.ResourceGroup,
		OwnerID:           p.facts.OwnerID,
		Release:           p.facts.Release,
		Image:             p.facts.Image,
		SharedGroup:       p.facts.SharedGroup,
		PinnedIngress:     p.facts.NodeDNS,
		Topology:          p.topology(),
		DataDisks:         p.dataDisks(),
		ZoneResourceGroup: p.DNS.ZoneResourceGroup,
		RestrictsAPI:      len(p.Network.APIAllowedCIDRs) > 0,
		NoRecords:         !p.DNS.usesZone(),
		IngressAddress:    p.privateIngressAddress(),
		Version:           p.Update.Version,
		ReleaseImage:      p.Update.Image,
		UpdateTerms:       p.UpdateTerms,
		Layout:            p.layout(),
		Principals:        p.principals(),
		Skip:              p.SkipChecks,
		Installer:         p.Installer,
		SSHKey:            p.SSHKey,
		Proxy:             p.proxy(),
		Mirrors:           p.Settings.Mirrors,
		FolderMirrors:     p.objects.folderMirrors,
		Registries:        manifest.Registries(p.pullSecret),
		DNSServers:        p.Network.DNSServers,
		NodeDNSDomains:    slices.Concat(slices.Sorted(maps.Keys(p.DNS.Forwarders)), slices.Sorted(maps.Keys(p.DNS.Overrides))),
	}
}
