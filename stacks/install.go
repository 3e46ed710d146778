package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// Install declares a cluster, in the order that it comes up.
func Install(ctx *pulumi.Context, cfg *config.Config) error {
	providers, err := components.NewProviders(ctx, "stamp", stampArgs(cfg))
	if err != nil {
		return err
	}
	failures, err := watchFailures(ctx)
	if err != nil {
		return err
	}
	irreplaceable := &irreplaceable{}
	common := pulumi.Composite(providers.Option(), failures.option(), irreplaceable.option())
	identity, err := components.NewIdentity(ctx, "identity", identityArgs(cfg), common, pulumi.Protect(cfg.Cluster.Protect))
	if err != nil {
		return err
	}
	facts, err := identity.Await(ctx.Context())
	if err != nil {
		return err
	}
	// Either the Identity has failed, or the stack is empty and this run may not create one.
	if facts == nil {
		return failures.end()
	}
	p := &plan{Config: cfg, Facts: *facts, ownerID: identity.OwnerID, providers: providers, common: common, irreplaceable: irreplaceable}
	p.site, err = components.GetSite(ctx, components.SiteQuery{
		ResourceGroup:   p.ResourceGroup,
		InfraID:         p.InfraID,
		LoadBalancerSKU: p.LoadBalancerSKU,
		Network:         p.topology().Network,
	}, providers)
	if err != nil {
		return err
	}

	if p.root, err = p.begin(ctx, identity); err != nil {
		return err
	}
	base, err := p.foundation(ctx)
	if err != nil {
		return err
	}
	boot, err := p.bootAssets(ctx, base)
	if err != nil {
		return err
	}
	// From here on the cluster makes resources of its own. If a part of an unfinished install is destroyed, they must not pin the network.
	sweeper, err := components.NewSweeper(ctx, p.InfraID+"-machines", p.sweeperArgs(true),
		p.guarded(base.network, base.balancers, base.dns, base.sets, base.image))
	if err != nil {
		return err
	}
	bootstrap, err := components.NewBootstrap(ctx, p.InfraID+"-bootstrap", components.BootstrapArgs{
		MachineArgs:     base.masterArgs(boot.bootstrap),
		VMSize:          cfg.ControlPlane.VMSize,
		AssetsCreatedAt: boot.assets.CreatedAt,
	}, p.after(sweeper))
	if err != nil {
		return err
	}
	api := components.ClusterAPI{
		Kubeconfig: boot.assets.Kubeconfig,
		Address:    base.balancers.APIAddress,
		Domain:     cfg.Cluster.Domain(),
		Proxy:      cfg.Cluster.APIProxy,
	}
	masters, err := components.NewControlPlane(ctx, p.InfraID, components.ControlPlaneArgs{
		MachineArgs: base.masterArgs(boot.master),
		Pool:        p.topology().ControlPlane,
		Installing:  !p.site.Live,
		Restarts:    p.Restarts,
		Rebuild:     cfg.ControlPlane.Rebuild,
		API:         api,
		Timeout:     cfg.Timeouts.Node,
	}, p.guarded(bootstrap))
	if err != nil {
		return err
	}
	completion := components.BootstrapCompleteArgs{
		API:              api,
		Bootstrap:        bootstrap,
		Masters:          masters.Machines,
		InternalBalancer: names.Cluster(p.InfraID).InternalBalancer(),
		Timeout:          cfg.Timeouts.Bootstrap,
	}
	if cfg.DNS.Mode == config.DNSZone {
		completion.ZoneID, completion.NameServers = p.zoneID(), base.dns.NameServers
	}
	complete, err := components.NewBootstrapComplete(ctx, p.InfraID+"-bootstrap", completion, p.guarded())
	if err != nil {
		return err
	}
	settings, err := components.NewClusterSettings(ctx, p.InfraID, components.ClusterSettingsArgs{
		API:           api,
		InfraID:       p.InfraID,
		ResourceGroup: p.ResourceGroup,
		Topology:      p.topology(),
		Settings:      p.settings(base),
		ConfigServer:  boot.configServer,
		Installed:     boot.assets.Applied,
		Timeout:       cfg.Timeouts.Rollout,
	}, p.after(complete, base.dns))
	if err != nil {
		return err
	}
	workers, err := p.workers(ctx, base, boot, api, settings)
	if err != nil {
		return err
	}
	ready, err := components.NewClusterReady(ctx, p.InfraID, components.ClusterReadyArgs{
		API:             api,
		Masters:         masters.Machines,
		Update:          components.Update{Version: cfg.Cluster.Version, Image: cfg.Cluster.ReleaseImage},
		UpdateTerms:     p.updateTerms(),
		Layout:          p.layout(),
		LoadBalancerSKU: p.LoadBalancerSKU,
		Timeout:         cfg.Timeouts.Cluster,
		UpdateTimeout:   cfg.Timeouts.Rollout,
	}, p.guarded(append(workers.resources, masters)...), deletedItself)
	if err != nil {
		return err
	}
	p.export(ctx, base, boot, ready, p.nodes(masters, workers.pools))
	if err := p.guard(ctx, ready); err != nil {
		return err
	}
	return failures.end()
}

// deletedItself has a whole destroy call a resource's Delete. ClusterReady's comes first, and signs in.
// If that fails, the destroy ends before the engine has dropped the rest from the state.
var deletedItself = pulumi.DeletedWith(nil)
