package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func getSite(ctx context.Context, call *provider.Call, q spec.SiteQuery) (site spec.Site, _ error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return site, err
	}
	site.Machines, err = c.Machines(ctx, c.Group(q.ResourceGroup))
	if err != nil {
		return site, err
	}
	site.Live, err = isLive(ctx, call, q.ResourceGroup, q.InfraID)
	if err == nil && site.Live {
		err = findBootImage(ctx, c, q, &site)
	}
	if err != nil || !q.Network.Given() {
		return site, err
	}
	// A missing subnet is for the preflight to report, among all else.
	subnet, err := stamp.Find[stamp.Subnet](ctx, c, q.Network.SubnetID(c.Principal.SubscriptionID, q.Network.WorkerSubnet))
	if subnet != nil {
		site.WorkerSubnet = subnet.Properties.AddressPrefix.String()
	}
	return site, err
}

func findBootImage(ctx context.Context, c *stamp.Client, q spec.SiteQuery, site *spec.Site) error {
	group, cluster := c.Group(q.ResourceGroup), names.Cluster(q.InfraID)
	images, err := c.BootImages(ctx, group, cluster, q.OwnerID)
	if err != nil || images.Newest().Serial == 0 {
		return err
	}
	site.BootImage = images.Newest().Name
	// The list would also lack one that has only lost its tags.
	installed, err := stamp.Find[stamp.Resource](ctx, c, group.Resource(armtype.Image, cluster.Image()))
	site.InstallImageGone = installed == nil
	return err
}
