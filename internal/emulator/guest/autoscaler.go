package guest

import (
	"maps"
	"slices"
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A MachineSet's annotations for the autoscaler (cluster-autoscaler-operator, pkg/controller/machineautoscaler/machinetarget.go).
const (
	minSizeAnnotation = "machine.openshift.io/cluster-api-autoscaler-node-group-min-size"
	maxSizeAnnotation = "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
	ownerAnnotation   = "autoscaling.openshift.io/machineautoscaler"
)

type machineAutoscaler struct {
	named
	Spec struct {
		MinReplicas, MaxReplicas int
		ScaleTargetRef           struct{ Kind, Name string }
	}
}

// boundSet gives a set the bounds of its MachineAutoscaler. Of two, the first keeps it. The emulator has no load, so it never scales a set by itself.
func (c *Cluster) boundSet(set *machinev1.MachineSet) {
	scalers := slices.DeleteFunc(list[machineAutoscaler](c, "machineautoscalers"), func(a *machineAutoscaler) bool {
		return a.Spec.ScaleTargetRef.Kind != "MachineSet" || a.Spec.ScaleTargetRef.Name != set.Name
	})
	before := maps.Clone(set.Annotations)
	owns := func(a *machineAutoscaler) bool { return before[ownerAnnotation] == machineAPI+"/"+a.Name }
	for _, key := range []string{minSizeAnnotation, maxSizeAnnotation, ownerAnnotation} {
		delete(set.Annotations, key)
	}
	if len(scalers) > 0 {
		owner := scalers[max(0, slices.IndexFunc(scalers, owns))]
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, minSizeAnnotation, strconv.Itoa(owner.Spec.MinReplicas))
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, maxSizeAnnotation, strconv.Itoa(owner.Spec.MaxReplicas))
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, ownerAnnotation, machineAPI+"/"+owner.Name)
	}
	if !maps.Equal(before, set.Annotations) {
		stored := load[unstructured.Unstructured](c, "machinesets", machineAPI+"/"+set.Name)
		stored.SetAnnotations(set.Annotations)
		c.save("machinesets", machineAPI+"/"+set.Name, stored)
	}
}
