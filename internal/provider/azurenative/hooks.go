package azurenative

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
)

// deleteGroup spares what others keep in the group, which ARM's own delete would take with it.
func deleteGroup(ctx context.Context, c *stamp.Client, id string, inputs object) error {
	claim := sweep.ClaimOf(tagsOf(inputs))
	if claim.Owner == "" {
		return c.Delete(ctx, id)
	}
	_, err := sweep.Group(ctx, c, names.GroupID(id), claim)
	return err
}

func deleteVM(ctx context.Context, c *stamp.Client, id string, inputs object) error {
	var osDisk string
	if text(inputs, "storageProfile.osDisk.createOption") == "FromImage" {
		osDisk = text(inputs, "storageProfile.osDisk.name")
	}
	return c.DeleteVM(ctx, id, osDisk)
}

// deleteNIC first removes a VM of ours that holds the NIC. The engine deletes a
// VM before its NIC, so such a one is the work of a killed run, and in no state.
func deleteNIC(ctx context.Context, c *stamp.Client, id string, inputs object) error {
	nic, err := find(ctx, c, id)
	if err != nil {
		return err
	}
	if vmID := text(nic, "properties.virtualMachine.id"); vmID != "" && tagsOf(inputs).Owner() != "" {
		vm, err := find(ctx, c, vmID)
		if err == nil && vm != nil && !disowned(vm, inputs) {
			fields, _ := vm[properties].(object)
			err = deleteVM(ctx, c, vmID, fields)
		}
		if err != nil {
			return err
		}
	}
	return c.Delete(ctx, id)
}

// batchSlots holds one entry for each VM started within the last pause. A plugin process serves one provider.
var (
	batchSlots chan struct{}
	makeSlots  sync.Once
)

// prepareVM waits for a place in a batch, and removes the disk that a vanished VM of this name left.
func prepareVM(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	if batch := c.Config.VMBatch; batch.Size > 0 {
		pause, err := time.ParseDuration(batch.Pause)
		if err != nil {
			return fmt.Errorf("stamp.vmBatch.pause: %w", err)
		}
		if makeSlots.Do(func() { batchSlots = make(chan struct{}, batch.Size) }); len(batchSlots) == batch.Size {
			call.Status(fmt.Sprintf("waiting for a place in the next batch of %d VMs (stamp.vmBatch)", batch.Size))
		}
		select {
		case batchSlots <- struct{}{}:
			time.AfterFunc(pause, func() { <-batchSlots })
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	name := text(call.Inputs, "storageProfile.osDisk.name")
	if tagsOf(call.Inputs).Owner() == "" || name != names.OSDisk(names.Last(id)) || text(call.Inputs, "storageProfile.osDisk.createOption") != "FromImage" {
		return nil
	}
	diskID := names.GroupOf(id).Resource(names.TypeDisk, name)
	disk, err := find(ctx, c, diskID)
	if err != nil || disk == nil || belongsToAnother(disk, call.Inputs) {
		return err
	}
	return c.Delete(ctx, diskID)
}

// refuseLateMaster runs in Check, the only call that the engine makes before
// it deletes a VM for `--replace`. A new master would not join etcd by itself.
func refuseLateMaster(ctx context.Context, c *stamp.Client, inputs object) error {
	set := text(inputs, "availabilitySet.id")
	if tags := tagsOf(inputs); set == "" || tags.Get(names.RoleTag) != names.Master || tags.Get(names.RebuildTag) != "" {
		return nil
	}
	if live, err := c.Bootstrapped(ctx, set); err != nil || !live {
		return err
	}
	return fmt.Errorf("refusing to create or replace %s, a master of a live cluster; if it is lost, see \"A lost master\" in docs/operations.md",
		text(inputs, "vmName"))
}

// fromBeforeRestart reports whether a master that is in no state boots from assets that have since been replaced.
func fromBeforeRestart(live, inputs object) bool {
	wanted := tagsOf(inputs)
	// A master is rebuilt only in a live cluster, where one that exists may be a member of etcd.
	if wanted.Get(names.RestartsTag) == "" || wanted.Get(names.RebuildTag) != "" {
		return false
	}
	return tagsOf(live).Get(names.RestartsTag) != wanted.Get(names.RestartsTag)
}

// awaitVM lets a create that a killed run began come to its end, since the stamp may refuse another write until then.
func awaitVM(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object) error {
	if !strings.EqualFold(text(live, "properties.provisioningState"), "Creating") {
		return nil
	}
	call.Status("waiting for the VM that an earlier run began")
	_, err := c.AwaitBoot(ctx, id)
	return err
}
