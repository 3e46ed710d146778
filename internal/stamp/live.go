package stamp

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// IsLive reports whether a cluster's bootstrap is over, so that its masters hold the only copy of etcd.
// A tag on the masters' availability set says so. Anybody can remove a tag, so masters
// with no bootstrap VM beside them say so too, unless it was we who removed that to begin again.
func (c *Client) IsLive(ctx context.Context, group armid.GroupID, cluster names.Cluster) (bool, error) {
	record, err := c.bootstrapRecord(ctx, group, cluster)
	if err != nil || record == names.Complete || record == names.Restarting {
		return record == names.Complete, err
	}
	if bootstrapping, err := c.HasVM(ctx, group, cluster.Bootstrap()); err != nil || bootstrapping {
		return false, err
	}
	for _, master := range cluster.Masters() {
		if exists, err := c.HasVM(ctx, group, master); err != nil || exists {
			return exists, err
		}
	}
	return false, nil
}

// bootstrapRecord looks under both names that the masters' set may have.
func (c *Client) bootstrapRecord(ctx context.Context, group armid.GroupID, cluster names.Cluster) (string, error) {
	for _, sku := range []string{names.Standard, names.Basic} {
		set, err := Find[Resource](ctx, c, group.Resource(armtype.AvailabilitySet, cluster.AvailabilitySet(sku, names.Master)))
		if err != nil {
			return "", err
		}
		if set != nil {
			return set.Tags.Get(names.BootstrapTag), nil
		}
	}
	return "", nil
}

// HasVM reports whether a group holds a VM of this name.
func (c *Client) HasVM(ctx context.Context, group armid.GroupID, name string) (bool, error) {
	vm, err := Find[Resource](ctx, c, group.Resource(armtype.VM, name))
	return vm != nil, err
}
