package manifest

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// MachineSet returns a pool in the form that a stamp accepts: no zone, no
// managed identity, and an image ID without its subscription. As a patch, it removes the former labels.
func MachineSet(set spec.MachineSet, formerLabels map[string]string, region string) (Object, error) {
	// segment counts from an ID's start: 4 is the group, 8 the resource, 10 its part.
	segment := func(id string, i int) string { return append(strings.Split(id, "/"), make([]string, i)...)[i] }
	view := struct {
		spec.MachineSet
		NodeLabels                                                            map[string]*string
		NodeTaints                                                            []corev1.Taint
		Name, Region, Image, NetworkGroup, VNet, Subnet, Set, Balancer, Group string
	}{
		MachineSet: set, Name: set.InfraID + "-" + set.Pool.Name, Region: region,
		Image:        "/resourceGroups/" + segment(set.ImageID, 4) + "/providers/" + names.TypeImage + "/" + names.Last(set.ImageID),
		NetworkGroup: segment(set.SubnetID, 4), VNet: segment(set.SubnetID, 8), Subnet: names.Last(set.SubnetID),
		Set: names.Last(set.AvailabilitySetID), Group: names.Last(set.SecurityGroupID),
	}
	view.NodeLabels = mapPatch(formerLabels, set.Labels)
	if len(set.PoolIDs) > 0 {
		view.Balancer = segment(set.PoolIDs[0], 8)
	}
	for _, t := range set.Taints {
		view.NodeTaints = append(view.NodeTaints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
	}
	return single("machine-set", view)
}

// SchedulableMasters returns the patch that lets the masters run every pod.
func SchedulableMasters() (Object, error) { return single("schedulable-masters", nil) }

// InfraPlacement returns the patches that move the router and the registry to infra nodes, or back.
func InfraPlacement(in spec.InfraPlacement, onInfra bool) ([]Object, error) {
	var view struct {
		Selector    map[string]string
		Tolerations []corev1.Toleration
	}
	if onInfra {
		view.Selector = map[string]string{spec.InfraLabel: ""}
		for _, t := range in.Taints {
			view.Tolerations = append(view.Tolerations, corev1.Toleration{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
		}
	}
	var b batch
	if b.add("router-placement", view); in.Registry {
		b.add("registry-placement", view)
	}
	return b.objects, b.err
}
