package openshift

import (
	"context"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

func clusterOf(in schema.Bootstrap) names.Cluster {
	return names.Cluster(strings.TrimSuffix(in.Name, names.Cluster("").Bootstrap()))
}

// abandonBootstrap removes a bootstrap machine that may not have done its work.
// It says so on the stamp first, since masters without one would pass for a live cluster's.
func abandonBootstrap(ctx context.Context, s bootstrapStep, b schema.BootstrapState) error {
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	vm, err := stamp.Find[stamp.Resource](ctx, c, b.VMID)
	if err != nil {
		return err
	}
	if vm != nil && vm.Tags.Owner() == b.OwnerID {
		live, err := c.IsLive(ctx, armid.GroupOf(b.VMID), clusterOf(s.In))
		if err == nil && !live {
			err = recordBootstrap(ctx, c, b, names.Restarting)
		}
		if err != nil {
			return err
		}
	}
	return removeBootstrap(ctx, s.Call, b)
}

// recordBootstrap writes to the stamp, where the record outlives a killed run and `--replace`.
func recordBootstrap(ctx context.Context, c *stamp.Client, b schema.BootstrapState, value string) error {
	return c.EditTags(ctx, b.AvailabilitySetID, stamp.Tags{names.BootstrapTag: value})
}

// removeBootstrap deletes the config first, since that holds the cluster's keys.
func removeBootstrap(ctx context.Context, call *provider.Call, b schema.BootstrapState) error {
	c, err := call.Stamp(ctx)
	if err != nil {
		return err
	}
	for _, id := range []string{b.VMID, nicOf(b.VMID)} {
		found, err := stamp.Find[stamp.Resource](ctx, c, id)
		if err != nil {
			return err
		}
		if found != nil && found.Tags.Owner() != b.OwnerID {
			return fmt.Errorf("%s exists, and this stack did not make it", id)
		}
	}
	if err := deleteBlob(ctx, call, b.StorageAccountID, ignitionContainer, ignitionBlob); err != nil {
		return err
	}
	if err := sweep.VM(ctx, c, b.VMID, sweep.Claim{Owner: b.OwnerID}); err != nil {
		return err
	}
	return c.Delete(ctx, nicOf(b.VMID))
}

func nicOf(vmID string) string {
	return armid.GroupOf(vmID).Resource(armtype.NIC, names.NIC(armid.Name(vmID)))
}
