package azurenative

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// goneOutput marks a group that a refresh did not find, and has kept in the state all the same.
const goneOutput = "gone"

// look holds a resource against the stamp. A run that is killed may have changed or deleted one, and the state would not say so.
func (k *kind) look(ctx context.Context, call *provider.Call) ([]provider.Change, error) {
	name := armid.Name(call.ID)
	if !call.Declared {
		// This is the Diff of a refresh, whose Read has just looked.
		if call.State[goneOutput] != nil {
			return []provider.Change{{Thing: name}}, nil
		}
		return nil, nil
	}
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	live, err := find(ctx, c, call.ID)
	switch {
	case err != nil:
		return nil, err
	case live == nil:
		return k.lookAtGone(call)
	case ownershipOf(live, call.Inputs, call.State) == foreign:
		return nil, nil
	}
	k.warnOfFixedDrift(call, live)
	// What the stack file changes is in the diff already, and an unknown value would differ from any.
	edited := changedPaths(call.OldInputs, call.Inputs)
	drifted := slices.DeleteFunc(changedPaths(k.Updatable(k.Inputs(call.Inputs, live)), k.Updatable(call.Inputs)), func(path string) bool {
		return slices.ContainsFunc(edited, func(other string) bool { return property.Overlaps(path, other) })
	})
	if len(drifted) == 0 {
		return nil, nil
	}
	call.Warn(fmt.Sprintf("drift: %s was changed on the stamp, in %s; `up` repairs that", name, strings.Join(drifted, ", ")))
	return []provider.Change{{Thing: strings.Join(topFields(drifted), ", ") + " on the stamp"}}, nil
}

func (k *kind) lookAtGone(call *provider.Call) ([]provider.Change, error) {
	name := armid.Name(call.ID)
	switch {
	case k.holdsACluster(call):
		return nil, clusterGone(call.ID)
	case tagsOf(call.Inputs).Get(names.RebuildTag) != "":
		// The MasterMaintenance has said what becomes of it.
		return nil, nil
	case k.SetOnlyAtCreation() && !isWorker(call.Inputs):
		call.Warn("drift: " + name + " is gone from the stamp; run `pulumi up --refresh`")
		return nil, nil
	}
	call.Warn("drift: " + name + " is gone from the stamp; `up` makes it again")
	return []provider.Change{{Thing: "gone from the stamp", Replace: k.SetOnlyAtCreation()}}, nil
}

// holdsACluster is true of the group that a Cluster has made for itself.
func (k *kind) holdsACluster(call *provider.Call) bool {
	return k.Name == armtype.ResourceGroup && call.Guarded
}

func clusterGone(groupID string) error {
	return fmt.Errorf("the cluster is gone: its resource group %s is no longer on the stamp, and nothing can be repaired; "+
		"run `pulumi destroy` to clear the stack, and then `pulumi up` to install a new cluster", armid.Name(groupID))
}

func isWorker(inputs object) bool {
	return inputs["vmName"] != nil && tagsOf(inputs).Get(names.RoleTag) == names.Worker
}

// fixedDrift lists where a live resource differs from its recorded inputs in what only its creation sets.
func (k *kind) fixedDrift(recorded, live object) []string {
	return slices.DeleteFunc(k.OutdatedPaths(live, recorded), func(path string) bool { return k.Name == armtype.VM && !isHardware(path) })
}

func (k *kind) warnOfFixedDrift(call *provider.Call, live object) {
	// Once the stack file has followed, nothing is amiss.
	paths := slices.DeleteFunc(k.fixedDrift(call.OldInputs, live), func(path string) bool {
		// A master's size is the MasterMaintenance's to report.
		return k.Shows(live, call.Inputs, path) || path == "hardwareProfile.vmSize" && !isWorker(call.Inputs)
	})
	if len(paths) == 0 {
		return
	}
	remedy := "this program cannot change that, so set it back by hand"
	switch {
	case isWorker(call.Inputs):
		remedy = "put the same in the stack file, or have `up --refresh` replace the VM"
	case k.Name == armtype.Disk:
		remedy = "put the same in workers[].dataDisks once every disk with that LUN has it"
	}
	call.Warn(fmt.Sprintf("drift: %s was changed on the stamp, in %s; %s", armid.Name(call.ID), strings.Join(paths, ", "), remedy))
}

// changedPaths also sees a tag with no value come or go, which elsewhere would be an absent field.
func changedPaths(before, after object) []string {
	paths := property.ChangedPaths(before, after)
	was, _ := before["tags"].(object)
	is, _ := after["tags"].(object)
	for _, key := range property.Keys(was, is) {
		if (was[key] == "" || is[key] == "") && was[key] != is[key] && !slices.Contains(paths, "tags."+key) {
			paths = append(paths, "tags."+key)
		}
	}
	return paths
}
