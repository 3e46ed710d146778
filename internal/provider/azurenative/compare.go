package azurenative

import (
	"context"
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
