package sweep

import (
	"context"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// VM deletes a VM that carries the claim's owner ID, and its OS disk, but never a data disk. One that is gone is no error.
func VM(ctx context.Context, c *stamp.Client, id string, claim Claim) error {
	vm, err := find(ctx, c, id)
	if err != nil {
		return err
	}
	if vm == nil {
		return removeLeftoverDisk(ctx, c, id, claim)
	}
	if !claim.owns(vm.Tags) {
		return fmt.Errorf("refusing to delete %s, which does not carry this stack's owner tag", id)
	}
	decisions, err := labelDisks(ctx, c, *vm, claim)
	if err != nil {
		return err
	}
	if err := c.Delete(ctx, id); err != nil {
		return err
	}
	return inParallel(decisions, func(d decision) error {
		if !d.isSystemDisk() || d.reason != "" {
			return nil
		}
		return c.Delete(ctx, d.ID)
	})
}

// removeLeftoverDisk finishes what a run began that was killed between a VM and its disk.
func removeLeftoverDisk(ctx context.Context, c *stamp.Client, vmID string, claim Claim) error {
	disk, err := find(ctx, c, armid.GroupOf(vmID).Resource(armtype.Disk, names.OSDisk(armid.Name(vmID))))
	if err != nil || disk == nil || !claim.owns(disk.Tags) || !disk.isSystemDisk() {
		return err
	}
	return c.Delete(ctx, disk.ID)
}

// LabelParts writes the owner ID on the OS disk and the volumes of a VM that carries it, so that the proof outlives the VM.
func LabelParts(ctx context.Context, c *stamp.Client, vmID string, claim Claim) error {
	vm, err := find(ctx, c, vmID)
	if err != nil || vm == nil || !claim.owns(vm.Tags) {
		return err
	}
	_, err = labelDisks(ctx, c, *vm, claim)
	return err
}

// labelDisks returns the decisions about a VM and its disks, as they were before the labels.
func labelDisks(ctx context.Context, c *stamp.Client, vm object, claim Claim) ([]decision, error) {
	objects := []object{vm}
	for _, id := range vm.uses {
		if !strings.EqualFold(id, armid.GroupOf(vm.ID).Resource(armtype.Disk, armid.Name(id))) {
			continue
		}
		disk, err := find(ctx, c, id)
		if err != nil {
			return nil, err
		}
		if disk != nil {
			objects = append(objects, *disk)
		}
	}
	decisions := claim.decide(nil, objects)
	return decisions, inParallel(having(decisions, adopt, anyObject), func(d decision) error { return claim.adopt(ctx, c, d.ID) })
}

func find(ctx context.Context, c *stamp.Client, id string) (*object, error) {
	found, err := stamp.Find[detail](ctx, c, id)
	if err != nil || found == nil {
		return nil, err
	}
	return new(found.object()), nil
}
