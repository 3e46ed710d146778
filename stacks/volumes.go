package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

// volumes is an output so that a destroy's preview, which asks no provider, shows what it is about to delete.
func (p *plan) volumes(ctx *pulumi.Context, base *foundation, boot *bootAssets, ready *components.ClusterReady) pulumi.IntMapOutput {
	return components.SurveyVolumes(ctx, components.VolumeSurveyArgs{
		API: components.ClusterAPI{
			Kubeconfig: boot.assets.Kubeconfig,
			Address:    base.balancers.APIAddress,
			Domain:     p.Cluster.Domain(),
			Proxy:      p.Cluster.APIProxy,
		},
		ResourceGroup: p.ResourceGroup,
		InfraID:       p.InfraID,
		OwnerID:       p.ownerID,
	}, ready, p.providers)
}
