package azurenative

import (
	"context"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Delete implements provider.Resource. It acts only on the very object that the state recorded.
func (k *kind) Delete(ctx context.Context, call *provider.Call) error {
	c, err := call.Stamp(ctx)
	if err != nil {
		return err
	}
	defer k.locks.lock(call.ID)()
	live, err := find(ctx, c, call.ID)
	if err != nil {
		return err
	}
	if live == nil {
		// What belonged to it may still be there.
		return k.remove(ctx, c, call.ID, call)
	}
	switch owner := ownershipOf(live, call.Inputs, call.State); {
	case owner == foreign || owner == unproved:
		call.Warn("left " + call.ID + " in place: it does not carry this stack's owner tag, and may be somebody else's")
		return nil
	case owner == successor || k.takesNoTags() && !k.Matches(live, call.Inputs):
		return fmt.Errorf("%s has been changed or made anew since the state recorded it; run `pulumi refresh`, and then try again", call.ID)
	case owner == untagged:
		// The state is the proof, and the steps that follow look for it on the stamp.
		if err := c.EditTags(ctx, call.ID, stamp.Tags{names.OwnerTag: tagsOf(call.Inputs).Owner()}); err != nil {
			return err
		}
	}
	return k.removeIfAllowed(ctx, c, call.ID, call)
}

func (k *kind) removeIfAllowed(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	if k.mayLose != nil && call.Partial() {
		if err := k.mayLose(ctx, call, id, call.Inputs); err != nil {
			return err
		}
	}
	return k.remove(ctx, c, id, call)
}

func (k *kind) remove(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	if k.delete != nil {
		return k.delete(ctx, c, id, call)
	}
	if err := c.Delete(ctx, id); err != nil || !k.takesNoTags() {
		return err
	}
	return repairParent(ctx, c, armid.Parent(id))
}

// deleteGroup spares what others keep in the group, which ARM's own delete would take with it.
func deleteGroup(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	claim := sweep.ClaimOf(tagsOf(call.Inputs))
	if claim.Owner == "" {
		return c.Delete(ctx, id)
	}
	claim.KeepVolumes = c.Config.KeepVolumes || call.Partial()
	report, err := sweep.Group(ctx, c, armid.GroupID(id), claim)
	warnOfKept(call, report)
	return err
}

// deleteZone spares others' records in the same way.
func deleteZone(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	claim := sweep.ClaimOf(tagsOf(call.Inputs))
	if claim.Owner == "" {
		return c.Delete(ctx, id)
	}
	report, err := sweep.Zone(ctx, c, id, claim)
	warnOfKept(call, report)
	return err
}

func warnOfKept(call *provider.Call, report sweep.Report) {
	if kept := report.String(); kept != "" {
		call.Warn(kept)
	}
}

// deleteNIC first removes a VM of ours that holds the NIC. The engine deletes a
// VM before its NIC, so such a one is the work of a killed run, and in no state.
func deleteNIC(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	nic, err := find(ctx, c, id)
	if err != nil {
		return err
	}
	claim := sweep.ClaimOf(tagsOf(call.Inputs))
	if vmID := property.Text(nic, "properties.virtualMachine.id"); vmID != "" && claim.Owner != "" {
		if err := deleteHolder(ctx, c, vmID, claim, call); err != nil {
			return err
		}
	}
	return c.Delete(ctx, id)
}

func deleteHolder(ctx context.Context, c *stamp.Client, vmID string, claim sweep.Claim, call *provider.Call) error {
	vm, err := find(ctx, c, vmID)
	if err != nil || tagsOf(vm).Owner() != claim.Owner {
		return err
	}
	if call.Partial() {
		if err := keepMaster(ctx, call, vmID, vm); err != nil {
			return err
		}
	}
	return sweep.VM(ctx, c, vmID, claim)
}
