package azurenative

import (
	"context"
	"maps"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Read implements provider.Resource.
func (k *kind) Read(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	live, err := find(ctx, c, call.ID)
	// If the state forgot the group, the next run would begin to build around a cluster that is no more.
	if err == nil && live == nil && k.holdsACluster(call) {
		call.Warn(clusterGone(call.ID).Error())
		return &provider.Result{Inputs: call.Inputs, Outputs: property.Overlay(call.State, object{goneOutput: true}, []string{goneOutput})}, nil
	}
	if err != nil || live == nil || ownershipOf(live, call.Inputs, call.State) == foreign {
		return nil, err
	}
	inputs := k.Inputs(call.Inputs, live)
	// Only a worker can be replaced to match. For the rest, a difference in the state would have every run refused.
	if isWorker(call.Inputs) {
		inputs = k.WithLive(inputs, live, k.fixedDrift(call.Inputs, live))
	} else {
		k.warnOfFixedDrift(call, live)
	}
	// Without our marks in its inputs, a Delete could not tell whose the resource is, or that it is a master.
	for _, field := range tagFields {
		if marks := marksOf(call.Inputs, field); len(marks) > 0 {
			found, _ := inputs[field].(object)
			tags := maps.Collect(maps.All(found))
			maps.Copy(tags, marks)
			inputs[field] = tags
		}
	}
	return &provider.Result{Inputs: inputs, Outputs: k.Outputs(call.Inputs, live)}, nil
}

// tagFields are the inputs that hold tags. A record set calls them metadata.
var tagFields = []string{"tags", "metadata"}

// marksOf returns those of the tags in a field that say whose a resource is, and what it is for.
func marksOf(inputs object, field string) object {
	tags, _ := inputs[field].(object)
	marks := maps.Clone(tags)
	maps.DeleteFunc(marks, func(key string, _ any) bool {
		return key != names.OwnerTag && key != names.RoleTag && !strings.HasPrefix(key, names.ClusterTagPrefix)
	})
	return marks
}

func find(ctx context.Context, c *stamp.Client, id string) (object, error) {
	live, err := stamp.Get[object](ctx, c, id)
	if stamp.IsNotFound(err) {
		return nil, nil
	}
	return live, err
}
