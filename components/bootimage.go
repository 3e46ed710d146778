package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type bootImageArgs struct {
	API                    ClusterAPI
	InfraID, ResourceGroup string
	Tags                   pulumi.StringMap
	Installed, Given       Image
	Release, Version       string
	KeepInstalled          bool
	Timeout                string
}

// bootImage declares the step that follows the cluster's upgrades, or returns nil if that is not asked for. The images that
// it makes are in no state: which one the cluster needs is known only once an upgrade in this very run has ended.
func (p *plan) bootImage(ctx *pulumi.Context, base *foundation, api ClusterAPI, ready *ClusterReady) (*step, error) {
	if !p.Image.FollowCluster {
		return nil, nil
	}
	args := bootImageArgs{
		API:           api,
		InfraID:       p.facts.InfraID,
		ResourceGroup: p.facts.ResourceGroup,
		Tags:          base.placement.tags(),
		Installed:     p.facts.Image,
		Given:         p.Image,
		Release:       p.facts.Release,
		Version:       p.Update.Version,
		KeepInstalled: p.Protect,
		Timeout:       p.Timeouts.Cluster,
	}
	image := &step{}
	return image, declare[schema.BootImage](ctx, schema.TypeBootImage, p.facts.InfraID, args, image, p.after(ready))
}
