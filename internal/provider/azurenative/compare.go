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
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// compareVMs goes by the same rules as Diff does, so a program can tell ahead which VMs a run will replace.
func compareVMs(ctx context.Context, call *provider.Call, query schema.VMQuery) (comparison schema.VMComparison, _ error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return comparison, err
	}
	vms, err := listByName(ctx, c, query.ResourceGroup, armtype.VM)
	if err != nil {
		return comparison, err
	}
	var nics map[string]object
	if slices.ContainsFunc(query.Pools, func(pool schema.VMTemplate) bool { return pool.Subnet != "" }) {
		nics, err = listByName(ctx, c, query.ResourceGroup, armtype.NIC)
		if err != nil {
			return comparison, err
		}
	}
	for _, pool := range query.Pools {
		for _, name := range pool.Names {
			live := vms[strings.ToLower(name)]
			luns, _ := ownLUNs(live)
			moves := pool.Subnet != "" && !strings.EqualFold(pool.Subnet, subnetOf(nics[strings.ToLower(names.NIC(name))]))
			switch {
			case live == nil:
				comparison.Missing = append(comparison.Missing, name)
			case moves || !slices.Equal(luns, pool.LUNs) || armtype.Named(armtype.VM).Outdated(live, pool.Inputs):
				comparison.Outdated = append(comparison.Outdated, name)
			}
		}
	}
	return comparison, nil
}

// listByName keys a group's resources of one type by their names in lower case.
func listByName(ctx context.Context, c *stamp.Client, group, resourceType string) (map[string]object, error) {
	listed, err := stamp.List[object](ctx, c, string(c.Group(group))+"/providers/"+resourceType)
	if err != nil && !stamp.IsNotFound(err) {
		return nil, err
	}
	byName := map[string]object{}
	for _, resource := range listed {
		byName[strings.ToLower(property.Text(resource, "name"))] = resource
	}
	return byName, nil
}

// spareVM replaces a worker for no more than the preview can show, and no VM for hardware that it has already, as after
// a resize by hand. compareVMs has not named such VMs, so the program has not put them in a row, and all would go at once.
func spareVM(ctx context.Context, call *provider.Call, changes []provider.Change) ([]provider.Change, error) {
	// A worker reads its pointer at its first boot only, and a preview does not know the next one.
	changes = slices.DeleteFunc(changes, func(change provider.Change) bool {
		return change.Path == "osProfile.customData" && isWorker(call.Inputs)
	})
	return spareWhere(ctx, call, changes, isHardware, func(live object, path string) bool {
		if path == dataDisks {
			return hasDataDisks(live, call.Inputs)
		}
		return armtype.Named(armtype.VM).Shows(live, call.Inputs, path)
	})
}

// spareWhere takes back each replacement for one of some paths, if the live resource is as wanted there.
func spareWhere(ctx context.Context, call *provider.Call, changes []provider.Change, among func(path string) bool, isAsWanted func(live object, path string) bool) ([]provider.Change, error) {
	for i, change := range changes {
		if !change.Replace || !among(change.Path) {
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
		changes[i].Replace = live == nil || !isAsWanted(live, change.Path)
	}
	return changes, nil
}

func isHardware(path string) bool {
	return property.Overlaps(path, "hardwareProfile") || property.Overlaps(path, "storageProfile.osDisk") || path == dataDisks
}
