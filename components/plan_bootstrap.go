package components

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// bootAssets is the installer's output, and what the control plane boots from.
type bootAssets struct {
	assets            *InstallAssets
	bootstrap, master pulumi.StringInput
	configServer      ConfigServerArgs
	// bootstrapped lists the objects that the install makes from the administrator's files.
	bootstrapped pulumi.StringInput
}

func (p *plan) bootAssets(ctx *pulumi.Context, base *foundation) (*bootAssets, error) {
	name := p.facts.InfraID
	args := InstallAssetsArgs{
		Installer:       p.Installer,
		Release:         p.facts.Release,
		InfraID:         p.facts.InfraID,
		ResourceGroup:   p.facts.ResourceGroup,
		Restarts:        p.facts.Restarts,
		Topology:        p.topology(),
		Settings:        p.settings(base),
		Manifests:       pulumi.ToStringMap(p.Manifests),
		MirrorResources: pulumi.ToStringMap(p.MirrorResources),
	}
	if p.RegistryAccount {
		storage, err := NewRegistryStorage(ctx, name, base.placement, p.protected(base.group))
		if err != nil {
			return nil, err
		}
		args.Registry = RegistryStorageArgs{Account: storage.Account, Container: storage.Container, Key: storage.Key}
	}
	assets, err := NewInstallAssets(ctx, name, args, p.protected(base.balancers))
	if err != nil {
		return nil, err
	}
	byName := ConfigServerArgs{Host: pulumi.String("api-int." + p.domain())}
	boot := &bootAssets{assets: assets, bootstrap: assets.BootstrapIgnition, master: assets.MasterIgnition, configServer: byName, bootstrapped: bootstrapped(assets)}
	if !p.DNS.OnNodes {
		return boot, nil
	}

	certificateArgs := ConfigServerCertificateArgs{Assets: assets, Domain: p.domain(), Address: base.balancers.InternalAddress}
	byAddress, err := NewConfigServerCertificate(ctx, name, certificateArgs, p.after())
	if err != nil {
		return nil, err
	}
	boot.bootstrap = byAddress.BootstrapIgnition
	boot.master = byAddress.MasterIgnition
	boot.configServer = byAddress.Server
	if p.servesIgnitionByName() {
		boot.configServer.Host = byName.Host
	}
	return boot, nil
}

// servesIgnitionByName is true with a MachineSet too, since the cluster may then reissue the certificate without the address.
func (p *plan) servesIgnitionByName() bool {
	return !p.DNS.OnNodes || slices.ContainsFunc(p.Workers, func(w Workers) bool { return w.Pool.MachineAPI })
}

// configServerFallback is where a new node looks if the config server's certificate has lost its address.
func (p *plan) configServerFallback() string {
	if !p.DNS.usesZone() {
		return ""
	}
	return "api-int." + p.domain()
}

func (p *plan) controlPlane(ctx *pulumi.Context, base *foundation, boot *bootAssets) (*ControlPlane, *BootstrapComplete, error) {
	name := p.facts.InfraID

	// From here on the cluster makes resources of its own. If a part of an unfinished install is destroyed, they must not pin the network.
	machines := p.sweeperArgs()
	machines.MachinesOnly = true
	machines.Network = base.network
	machines.DNS = base.dns
	sweeper, err := NewSweeper(ctx, name+"-machines", machines, p.protected(base.balancers, base.sets, base.image))
	if err != nil {
		return nil, nil, err
	}

	bootstrap, err := NewBootstrap(ctx, name+"-bootstrap", BootstrapArgs{
		MachineArgs:     base.masterArgs(boot.bootstrap),
		Pool:            p.Masters.Pool,
		AssetsCreatedAt: boot.assets.CreatedAt,
	}, p.after(sweeper))
	if err != nil {
		return nil, nil, err
	}

	api := ClusterAPI{Kubeconfig: boot.assets.Kubeconfig, Address: base.balancers.APIAddress, Domain: p.domain(), Proxy: p.Network.APIProxy}
	masters, err := NewControlPlane(ctx, name, ControlPlaneArgs{
		MachineArgs:   base.masterArgs(boot.master),
		Pool:          p.Masters.Pool,
		Bootstrap:     bootstrap,
		Installing:    !p.site.Live,
		Restarts:      p.facts.Restarts,
		Rebuild:       p.Masters.Rebuild,
		API:           api,
		Timeout:       p.Timeouts.Node,
		ConfigServer:  boot.configServer.Host,
		Fallback:      p.configServerFallback(),
		InstalledSize: p.facts.InstalledMasterSize,
	}, p.protected())
	if err != nil {
		return nil, nil, err
	}

	completion := BootstrapCompleteArgs{
		API:              api,
		Bootstrap:        bootstrap,
		Masters:          masters.Machines,
		InternalBalancer: names.Cluster(name).InternalBalancer(),
		Timeout:          p.Timeouts.Bootstrap,
	}
	if !p.DNS.OnNodes {
		completion.ZoneID = p.zoneID()
		completion.NameServers = base.dns.NameServers
	}
	complete, err := NewBootstrapComplete(ctx, name+"-bootstrap", completion, p.protected())
	return masters, complete, err
}
