package components

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

func (p *plan) clusterSettings(ctx *pulumi.Context, base *foundation, boot *bootAssets, api ClusterAPI) (*ClusterSettings, error) {
	return NewClusterSettings(ctx, p.facts.InfraID, ClusterSettingsArgs{
		API:           api,
		InfraID:       p.facts.InfraID,
		ResourceGroup: p.facts.ResourceGroup,
		Topology:      p.topology(),
		Settings:      p.settings(base),
		ConfigServer:  boot.configServer,
		Installed:     boot.assets.Applied,
		Timeout:       p.Timeouts.Rollout,
	}, p.after(base.dns))
}

func (p *plan) settings(base *foundation) SettingsArgs {
	settings := SettingsArgs{
		Plain:      p.Settings,
		PullSecret: p.PullSecret,
		SSHKey:     base.sshKey.PublicKeyOpenssh,
		Principals: p.principals(),
		Proxy:      p.proxy(),
		ZoneID:     p.operatorZoneID(),
		NodeDNS:    p.nodeDNS(base),
	}
	if p.SSHKey != "" {
		settings.SSHKey = pulumi.String(p.SSHKey)
	}
	return settings
}

func (p *plan) proxy() ProxyArgs {
	return NewProxyArgs(p.Proxy.HTTPProxy, p.Proxy.HTTPSProxy, p.Proxy.NoProxy)
}

func (p *plan) principals() (principals []PrincipalArgs) {
	for _, own := range p.Principals {
		principals = append(principals, NewPrincipalArgs(own.Operator, own.ClientID, own.ClientSecret))
	}
	return principals
}
