package azurenative

import (
	"context"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
)

// deleteGroup spares what others keep in the group, which ARM's own delete would take with it.
func deleteGroup(ctx context.Context, c *stamp.Client, id string, inputs object) error {
	claim := sweep.ClaimOf(tagsOf(inputs))
	if claim.Owner == "" {
		return c.Delete(ctx, id)
	}
	return sweep.Group(ctx, c, names.GroupID(id), claim)
}

func deleteVM(ctx context.Context, c *stamp.Client, id string, inputs object) error {
	var osDisk string
	if text(inputs, "storageProfile.osDisk.createOption") == "FromImage" {
		osDisk = text(inputs, "storageProfile.osDisk.name")
	}
	return c.DeleteVM(ctx, id, osDisk)
}

// refuseLateMaster runs in Check, the only call that the engine makes before
// it deletes a VM for `--replace`. A new master would not join etcd by itself.
func refuseLateMaster(ctx context.Context, c *stamp.Client, inputs object) error {
	set := text(inputs, "availabilitySet.id")
	if set == "" || tagsOf(inputs).Get(names.RoleTag) != names.Master {
		return nil
	}
	if live, err := c.Bootstrapped(ctx, set); err != nil || !live {
		return err
	}
	return fmt.Errorf("refusing to create or replace %s, a master of a live cluster; if it is lost, see \"A lost master\" in docs/operations.md",
		text(inputs, "vmName"))
}

// explainVM adds the console's word to a create that the stamp held until the guest should have booted.
func explainVM(ctx context.Context, c *stamp.Client, id string, failure error) error {
	log, err := c.SerialLog(ctx, id)
	if err != nil || log.LastComplaint() == "" {
		return failure
	}
	return fmt.Errorf("%w\n  %s: %s", failure, names.Last(id), log.LastComplaint())
}
