package azurenative

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const dataDisks = "storageProfile.dataDisks"

// ownLUNs lists, sorted, the LUNs of a VM's own data disks. It takes a VM's inputs or a live VM, and also counts the disks that are others'.
func ownLUNs(vm object) (luns []int, others int) {
	name := cmp.Or(property.Text(vm, "vmName"), property.Text(vm, "name"))
	entries, _ := property.Lookup(vm, dataDisks).([]any)
	if entries == nil {
		entries, _ = property.Lookup(vm, "properties."+dataDisks).([]any)
	}
	for _, entry := range entries {
		fields, _ := entry.(object)
		lun, _ := fields["lun"].(float64)
		if strings.EqualFold(property.Text(fields, "name"), names.DataDisk(name, int(lun))) {
			luns = append(luns, int(lun))
		} else {
			others++
		}
	}
	slices.Sort(luns)
	return luns, others
}

// hasDataDisks reports whether a live VM has just the data disks of its own that the inputs give it.
func hasDataDisks(live, inputs object) bool {
	found, _ := ownLUNs(live)
	wanted, _ := ownLUNs(inputs)
	return slices.Equal(found, wanted)
}

const keepsItsData = "to start with an empty one, take it out of workers[].dataDisks, run `pulumi up`, and put it back"

// refuseNewDisk stops a forced replacement before the engine deletes the VM for it. A disk that a killed run left in no state has no VM.
func refuseNewDisk(ctx context.Context, call *provider.Call) error {
	group, name := property.Text(call.Inputs, "resourceGroupName"), property.Text(call.Inputs, "diskName")
	if group == "" || name == "" {
		return nil
	}
	c, err := call.Stamp(ctx)
	if err != nil {
		return err
	}
	live, err := find(ctx, c, c.Group(group).Resource(armtype.Disk, name))
	if err != nil || property.Text(live, "managedBy") == "" {
		return err
	}
	return fmt.Errorf("refusing to replace the data disk %s, which is in use; %s", name, keepsItsData)
}

// spareDisk takes a size or a type that the disk has been given by hand.
func spareDisk(ctx context.Context, call *provider.Call, changes []provider.Change) ([]provider.Change, error) {
	isSizeOrType := func(path string) bool { return path == "diskSizeGB" || path == "sku.name" }
	return spareWhere(ctx, call, changes, isSizeOrType, func(live object, path string) bool {
		return armtype.Named(armtype.Disk).Shows(live, call.Inputs, path)
	})
}

// keepData lets a data disk go only when it has left the program.
func keepData(_ context.Context, call *provider.Call, id string, _ object) error {
	if !call.Declared {
		return nil
	}
	return fmt.Errorf("workers[].dataDisks: %s keeps its size and type, and a new disk would lose its data. Set them back, and add a disk with another LUN; or, %s",
		armid.Name(id), keepsItsData)
}

func deleteDisk(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	live, err := find(ctx, c, id)
	if err != nil {
		return err
	}
	if tagsOf(live).Get(sweep.KeepTag) != "" {
		call.Warn("left " + armid.Name(id) + " in place, since it has the tag " + sweep.KeepTag)
		return nil
	}
	return c.Delete(ctx, id)
}
