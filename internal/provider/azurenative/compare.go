package azurenative

import (
	"context"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// compareVMs goes by the same row as Diff does, so a program can tell ahead which VMs a run will replace.
func compareVMs(ctx context.Context, call *provider.Call, query schema.VMQuery) (comparison schema.VMComparison, _ error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return comparison, err
	}
	vms, err := stamp.List[object](ctx, c, string(c.Group(query.ResourceGroup))+"/providers/"+armtype.VM)
	if err != nil && !stamp.IsNotFound(err) {
		return comparison, err
	}
	byName := map[string]object{}
	for _, vm := range vms {
		byName[strings.ToLower(property.Text(vm, "name"))] = vm
	}
	for _, pool := range query.Pools {
		for _, name := range pool.Names {
			switch live := byName[strings.ToLower(name)]; {
			case live == nil:
				comparison.Missing = append(comparison.Missing, name)
			case armtype.Named(armtype.VM).Outdated(live, pool.Inputs):
				comparison.Outdated = append(comparison.Outdated, name)
			}
		}
	}
	return comparison, nil
}

// spareVM replaces a worker for no more than the preview can show, and no VM for hardware that it has already, as after
// a resize by hand. compareVMs has not named such VMs, so the program has not put them in a row, and all would go at once.
func spareVM(ctx context.Context, call *provider.Call, changes []provider.Change) ([]provider.Change, error) {
	if err := refuseNeedlessRebuild(ctx, call); err != nil {
		return nil, err
	}
	// A worker reads its pointer at its first boot only, and a preview does not know the next one.
	changes = slices.DeleteFunc(changes, func(change provider.Change) bool {
		return change.Path == "osProfile.customData" && isWorker(call.Inputs)
	})
	for i, change := range changes {
		if !change.Replace || !isHardware(change.Path) {
			continue
		}
		c, err := call.Stamp(ctx)
		if err != nil {
			return nil, err
		}
		live, err := find(ctx, c, call.ID)
		if err != nil {
			return nil, err
		}
		changes[i].Replace = !armtype.Named(armtype.VM).Shows(live, call.Inputs, change.Path)
	}
	return changes, nil
}

func isHardware(path string) bool {
	return property.Overlaps(path, "hardwareProfile") || property.Overlaps(path, "storageProfile.osDisk")
}
