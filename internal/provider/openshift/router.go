package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// routerPublicIP returns the name of the public IP that we reserve for the router, if that has the
// pinned address. Another program that uses our components may pin the address of a public IP of its own.
func routerPublicIP(ctx context.Context, c *stamp.Client, cluster manifest.Cluster) (string, error) {
	pinned := cluster.NodeDNS.IngressAddress
	if pinned == "" || cluster.Internal {
		return "", nil
	}
	type publicIP struct {
		Properties struct{ IPAddress string }
	}
	name := names.Cluster(cluster.InfraID).IngressAddress()
	reserved, err := stamp.Find[publicIP](ctx, c, c.Group(cluster.ResourceGroup).Resource(armtype.PublicIP, name))
	if err != nil || reserved == nil || reserved.Properties.IPAddress != pinned {
		return "", err
	}
	return name, nil
}
