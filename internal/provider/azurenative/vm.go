package azurenative

import (
	"context"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

func (b *vmBatch) prepareVM(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	if err := requireBootstrap(ctx, c, id, call); err != nil {
		return err
	}
	if err := b.join(ctx, c, call); err != nil {
		return err
	}
	diskID, ours, err := leftoverDisk(ctx, c, id, call.Inputs)
	switch {
	case err != nil || diskID == "":
		return err
	case !ours:
		return fmt.Errorf("%s %w; if it is what a deleted node has left, delete it", diskID, errForeign)
	}
	return c.Delete(ctx, diskID)
}

// osDiskOf names the disk that a stamp makes for a VM with these inputs, or returns "".
func osDiskOf(inputs object) string {
	if property.Text(inputs, "storageProfile.osDisk.createOption") != "FromImage" {
		return ""
	}
	return property.Text(inputs, "storageProfile.osDisk.name")
}

// leftoverDisk finds a disk with the name of a vanished VM's OS disk, which a stamp does not delete with its VM.
func leftoverDisk(ctx context.Context, c *stamp.Client, vmID string, inputs object) (id string, ours bool, _ error) {
	name, owner := osDiskOf(inputs), tagsOf(inputs).Owner()
	if name == "" || owner == "" {
		return "", false, nil
	}
	id = armid.GroupOf(vmID).Resource(armtype.Disk, name)
	disk, err := find(ctx, c, id)
	if err != nil || disk == nil {
		return "", false, err
	}
	return id, tagsOf(disk).Owner() == owner, nil
}

// labelDisk has the proof that an OS disk is ours outlive its VM.
func labelDisk(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	claim := sweep.ClaimOf(tagsOf(call.Inputs))
	if claim.Owner == "" || osDiskOf(call.Inputs) == "" {
		return nil
	}
	return sweep.LabelParts(ctx, c, id, claim)
}

func deleteVM(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	claim := sweep.ClaimOf(tagsOf(call.Inputs))
	if claim.Owner == "" {
		return c.DeleteVM(ctx, id, osDiskOf(call.Inputs))
	}
	if err := sweep.VM(ctx, c, id, claim); err != nil {
		return err
	}
	diskID, ours, err := leftoverDisk(ctx, c, id, call.Inputs)
	if err != nil || !ours {
		return err
	}
	return c.Delete(ctx, diskID)
}

// fromBeforeRestart reports whether a master that is in no state boots from assets that have since been replaced.
func fromBeforeRestart(live, inputs object) bool {
	wanted := tagsOf(inputs)
	if wanted.Get(names.RestartsTag) == "" {
		return false
	}
	return tagsOf(live).Get(names.RestartsTag) != wanted.Get(names.RestartsTag)
}

// awaitVM lets a create or a delete that a killed run began come to its end.
func awaitVM(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object) (object, error) {
	var err error
	switch strings.ToLower(provisioningState(live)) {
	case "creating":
		call.Status("waiting for the VM that an earlier run began")
		_, err = c.AwaitBoot(ctx, id)
	case "deleting":
		err = c.Delete(ctx, id)
	default:
		return live, nil
	}
	if err != nil {
		return nil, err
	}
	return find(ctx, c, id)
}

// neverStarted reports whether a failed VM is no node, so that no driver can be attaching a disk to it.
func neverStarted(ctx context.Context, c *stamp.Client, id string, live object) (bool, error) {
	if _, volumes := ownLUNs(live); volumes > 0 {
		return false, nil
	}
	view, err := c.View(ctx, id)
	return view.Boot() == stamp.BootFailed && !view.Running(), err
}
