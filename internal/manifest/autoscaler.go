package manifest

import (
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// madeAnnotation is on each autoscaler object of ours. No other is ever deleted.
const madeAnnotation = "openshift-azurestack/autoscale"

// IsOurAutoscaler reports whether we have made a ClusterAutoscaler or a MachineAutoscaler.
func IsOurAutoscaler(object metav1.ObjectMeta) bool { return object.Annotations[madeAnnotation] != "" }

// ClusterAutoscaler is written only if the cluster has none, so an administrator may tune it.
func ClusterAutoscaler() (Object, error) {
	var scaler kube.ClusterAutoscaler
	scaler.Annotations = map[string]string{madeAnnotation: "true"}
	scaler.Spec.ScaleDown.Enabled = true
	// The autoscaler would give a node up after 15 minutes, and on a stamp the VM alone can take half of that.
	scaler.Spec.MaxNodeProvisionTime = spec.DefaultNodeTimeout
	return newObject(kube.Autoscaler, scaler)
}

// MachineAutoscaler returns the bounds of a set, under the set's own name.
func MachineAutoscaler(set kube.Ref[machinev1.MachineSet], bounds spec.Autoscale) (Object, error) {
	var scaler kube.MachineAutoscaler
	scaler.Annotations = map[string]string{madeAnnotation: "true"}
	scaler.Spec.MinReplicas = &bounds.Min
	scaler.Spec.MaxReplicas = bounds.Max
	scaler.Spec.ScaleTargetRef.TypeMeta = set.TypeMeta
	scaler.Spec.ScaleTargetRef.Name = set.Name
	return newObject(kube.MachineAutoscalers.Named(set.Name), scaler)
}

// Capacity returns a MachineSet's annotations that tell the autoscaler what a node would have, when there is none to look at.
// Its operator would derive them from the stamp's list of SKUs, which may lack the size or its GPUs, and would not follow
// a new size (cluster-autoscaler-operator, pkg/controller/machineautoscaler/machinetarget.go).
func Capacity(cores, memoryMB, gpus int) map[string]string {
	const prefix = "capacity.cluster-autoscaler.kubernetes.io/"
	capacity := map[string]string{prefix + "cpu": strconv.Itoa(cores), prefix + "memory": strconv.Itoa(memoryMB) + "Mi", prefix + "gpu-count": strconv.Itoa(gpus)}
	if gpus > 0 {
		capacity[prefix+"gpu-type"] = "nvidia.com/gpu"
	}
	return capacity
}

// AcceleratorLabel tells the autoscaler that a node has a GPU. Its operator warns of a set whose nodes would lack it.
const AcceleratorLabel = "cluster-api/accelerator"
