package stacks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// bootAssets is the installer's output, and what the control plane boots from.
type bootAssets struct {
	assets            *components.InstallAssets
	bootstrap, master pulumi.StringInput
	configServer      components.ConfigServerArgs
}

func (p *plan) bootAssets(ctx *pulumi.Context, base *foundation) (*bootAssets, error) {
	args := components.InstallAssetsArgs{
		Installer:     p.Cluster.Installer,
		Release:       p.Release,
		InfraID:       p.InfraID,
		ResourceGroup: p.ResourceGroup,
		Topology:      p.topology(),
		Settings:      p.settings(base),
		Restarts:      p.Restarts,
		Manifests:     pulumi.ToStringMap(p.Cluster.Manifests),
	}
	if args.Topology.RegistryAccount {
		storage, err := components.NewRegistryStorage(ctx, p.InfraID, base.placement, p.guarded(base.claim))
		if err != nil {
			return nil, err
		}
		args.Registry = components.RegistryStorageArgs{Account: storage.Account, Container: storage.Container, Key: storage.Key}
	}
	assets, err := components.NewInstallAssets(ctx, p.InfraID, args, p.guarded(base.balancers))
	if err != nil {
		return nil, err
	}
	byName := pulumi.String("api-int." + p.Cluster.Domain())
	boot := &bootAssets{assets, assets.BootstrapIgnition, assets.MasterIgnition, components.ConfigServerArgs{Host: byName}}
	if p.DNS.Mode != config.DNSNode {
		return boot, nil
	}
	byAddress, err := components.NewConfigServerCertificate(ctx, p.InfraID, components.ConfigServerCertificateArgs{
		Assets:  assets,
		Domain:  p.Cluster.Domain(),
		Address: base.balancers.InternalAddress,
	}, p.after())
	if err != nil {
		return nil, err
	}
	boot.bootstrap, boot.master, boot.configServer = byAddress.BootstrapIgnition, byAddress.MasterIgnition, byAddress.Server
	// Once it has a MachineSet the cluster may reissue the certificate, without the address.
	if slices.ContainsFunc(args.Topology.Workers, func(pool components.Pool) bool { return pool.MachineAPI }) {
		boot.configServer.Host = byName
	}
	return boot, nil
}

func (p *plan) settings(base *foundation) components.SettingsArgs {
	proxy := p.Cluster.Proxy
	s := components.SettingsArgs{
		PullSecret: pulumi.String(p.Cluster.PullSecret),
		SSHKey:     base.sshKey.PublicKeyOpenssh,
		Principals: p.principals(),
		Proxy:      components.NewProxyArgs(proxy.HTTPProxy, proxy.HTTPSProxy, proxy.NoProxy),
		Mirrors:    p.mirrors(),
		NTPServers: p.Cluster.NTPServers,
		ZoneID:     p.operatorZoneID(),
		NodeDNS:    p.nodeDNS(base),
	}
	if p.Cluster.SSHKey != "" {
		s.SSHKey = pulumi.String(p.Cluster.SSHKey)
	}
	s.StampCA, s.OtherCAs = p.stampCA(), p.otherCAs()
	s.TrustBundle = spec.JoinCAs(s.OtherCAs)
	return s
}

// stampCA leaves out what the environment gives, so that it is the same on every machine.
func (p *plan) stampCA() components.CASource {
	source := components.CASource{Setting: "stamp.caBundle", Environment: p.Stamp.CAFromEnvironment}
	if !source.Environment {
		source.File, source.PEM = p.Stamp.CABundleFile, p.Stamp.CABundle
	}
	return source
}

func (p *plan) otherCAs() (sources []components.CASource) {
	add := func(setting string, t config.Trust) {
		if t.CABundle != "" {
			sources = append(sources, components.CASource{Setting: setting, File: t.CABundleFile, PEM: t.CABundle})
		}
	}
	add("cluster.proxy.caBundle", p.Cluster.Proxy.Trust)
	for i, m := range p.Cluster.Mirrors {
		add(fmt.Sprintf("cluster.mirrors[%d].caBundle", i), m.Trust)
	}
	return sources
}

func (p *plan) principals() (list []components.PrincipalArgs) {
	if all := p.Credentials.Cluster; all != nil {
		list = append(list, components.NewPrincipalArgs("", all.ClientID, all.ClientSecret))
	}
	for _, operator := range slices.Sorted(maps.Keys(p.Credentials.Operators)) {
		own := p.Credentials.Operators[operator]
		list = append(list, components.NewPrincipalArgs(operator, own.ClientID, own.ClientSecret))
	}
	return list
}
