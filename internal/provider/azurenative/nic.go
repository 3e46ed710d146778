package azurenative

import (
	"context"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
)

// subnetOf returns the name of a NIC's subnet, or "" if that is unknown. It takes a NIC's inputs or a live NIC.
func subnetOf(nic object) string {
	for _, prefix := range []string{"", "properties."} {
		if configurations, _ := property.Lookup(nic, prefix+"ipConfigurations").([]any); len(configurations) > 0 {
			first, _ := configurations[0].(object)
			return strings.ToLower(armid.Name(property.Text(first, prefix+"subnet.id")))
		}
	}
	return ""
}

// moveNIC makes a NIC anew for another subnet, and so its VM too. In place, a running node would lose its address.
func moveNIC(ctx context.Context, call *provider.Call, changes []provider.Change) ([]provider.Change, error) {
	wanted := subnetOf(call.Inputs)
	if wanted == "" || wanted == subnetOf(call.OldInputs) {
		return changes, nil
	}
	holdsSubnet := func(path string) bool { return path == "ipConfigurations" }
	for i, change := range changes {
		changes[i].Replace = change.Replace || holdsSubnet(change.Path)
	}
	return spareWhere(ctx, call, changes, holdsSubnet, func(live object, _ string) bool { return subnetOf(live) == wanted })
}
