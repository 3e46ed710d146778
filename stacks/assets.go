package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

// bootAssets is the installer's output, and the config that each role boots from.
type bootAssets struct {
	assets                    *components.InstallAssets
	bootstrap, master, worker pulumi.StringInput
}

func (p *plan) bootAssets(ctx *pulumi.Context, base *foundation) (*bootAssets, error) {
	assets, err := components.NewInstallAssets(ctx, p.InfraID, components.InstallAssetsArgs{
		Installer:     p.Cluster.Installer,
		Release:       p.Release,
		InfraID:       p.InfraID,
		ResourceGroup: p.ResourceGroup,
		PullSecret:    pulumi.String(p.Cluster.PullSecret),
		SSHKey:        p.nodeSSHKey(base),
		ZoneID:        p.zoneID(),
		Topology:      p.topology(),
	}, p.after(base.balancers))
	if err != nil {
		return nil, err
	}
	return &bootAssets{assets, assets.BootstrapIgnition, assets.MasterIgnition, assets.WorkerIgnition}, nil
}

func (p *plan) nodeSSHKey(base *foundation) pulumi.StringInput {
	if p.Cluster.SSHKey != "" {
		return pulumi.String(p.Cluster.SSHKey)
	}
	return base.sshKey.PublicKeyOpenssh
}
