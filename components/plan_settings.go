package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
)

func (p *plan) clusterSettings(ctx *pulumi.Context, base *foundation, boot *bootAssets, api ClusterAPI) (*ClusterSettings, error) {
	args := ClusterSettingsArgs{
		API:           api,
		InfraID:       p.facts.InfraID,
		ResourceGroup: p.facts.ResourceGroup,
		Topology:      p.topology(),
		Settings:      p.settings(base),
		ConfigServer:  boot.configServer,
		Installed:     boot.assets.Applied,
		Timeout:       p.Timeouts.Rollout,
	}
	shapesNodes := func(key kube.Key) bool { return userfile.ShapesNodes(key) && !p.collides(key) }
	objects := objectArgs{Objects: p.objects.inputs(shapesNodes), Sources: p.objects.sources(shapesNodes), Bootstrapped: boot.bootstrapped}
	return newClusterSettings(ctx, p.facts.InfraID, clusterSettingsArgs{ClusterSettingsArgs: args, objectArgs: objects}, p.after(base.dns))
}

type manifestsArgs struct {
	objectArgs
	API                    ClusterAPI
	InfraID, ResourceGroup string
	Collisions             map[string]string
	Installed              pulumi.StringMapInput
	Timeout                string
}

// manifests declares the administrator's other objects. It is there even with none, to remove the last.
func (p *plan) manifests(ctx *pulumi.Context, boot *bootAssets, api ClusterAPI, workers *step) (*step, error) {
	others := func(key kube.Key) bool { return !userfile.ShapesNodes(key) && !p.collides(key) }
	args := manifestsArgs{
		objectArgs: objectArgs{
			Objects:      p.objects.inputs(others),
			Sources:      p.objects.sources(func(key kube.Key) bool { return others(key) || p.collides(key) }),
			Bootstrapped: boot.bootstrapped,
		},
		API:           api,
		InfraID:       p.facts.InfraID,
		ResourceGroup: p.facts.ResourceGroup,
		Collisions:    p.collisions,
		Installed:     boot.assets.Applied,
		Timeout:       p.Timeouts.Cluster,
	}
	manifests := &step{}
	return manifests, declare[schema.Manifests](ctx, schema.TypeManifests, p.facts.InfraID, args, manifests, p.after(workers))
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
	settings.Plain.Mirrors = userfile.WithReleaseMirrors(p.Settings.Mirrors, p.objects.folderMirrors)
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
