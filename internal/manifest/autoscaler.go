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

// A MachineSet's annotations that tell the autoscaler what a node would have, when there is none to look at.
const (
	CoresAnnotation  = "machine.openshift.io/vCPU"
	memoryAnnotation = "machine.openshift.io/memoryMb"
	gpuAnnotation    = "machine.openshift.io/GPU"
)

// Capacity returns those annotations. The Machine API writes them too, but only for a size that is in the stamp's list of SKUs.
func Capacity(cores, memoryMB, gpus int) map[string]string {
	return map[string]string{CoresAnnotation: strconv.Itoa(cores), memoryAnnotation: strconv.Itoa(memoryMB), gpuAnnotation: strconv.Itoa(gpus)}
}
