package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// MachineSetLabel is on each Machine, and names its set.
const MachineSetLabel = "machine.openshift.io/cluster-api-machineset"

// MachineSetOf returns the set that stands for a pool.
func MachineSetOf(set schema.MachineSet) kube.Ref[machinev1.MachineSet] {
	return kube.MachineSets.Named(set.InfraID + "-" + set.Pool.Name)
}

// MachineSet returns a pool's set.
func MachineSet(set schema.MachineSet, region string) (Object, error) {
	providerSpec, err := completeProviderSpec(set.ProviderSpec, region)
	if err != nil {
		return Object{}, err
	}
	ref := MachineSetOf(set)
	selector := map[string]string{machinev1.MachineClusterIDLabel: set.InfraID, MachineSetLabel: ref.Name}
	labels := maps.Clone(selector)
	labels["machine.openshift.io/cluster-api-machine-role"] = names.Worker
	labels["machine.openshift.io/cluster-api-machine-type"] = names.Worker
	wanted := machinev1.MachineSet{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{machinev1.MachineClusterIDLabel: set.InfraID}},
		Spec: machinev1.MachineSetSpec{
			Replicas: new(int32(set.Pool.Replicas)),
			Selector: metav1.LabelSelector{MatchLabels: selector},
			Template: machinev1.MachineTemplateSpec{
				ObjectMeta: machinev1.ObjectMeta{Labels: labels},
				Spec: machinev1.MachineSpec{
					ObjectMeta:   machinev1.ObjectMeta{Labels: set.Labels},
					Taints:       Taints(set.Taints),
					ProviderSpec: machinev1.ProviderSpec{Value: &runtime.RawExtension{Raw: providerSpec}},
				},
			},
		},
	}
	return newObject(ref, wanted)
}

// completeProviderSpec adds to a machine's description what the provider and the cluster know.
func completeProviderSpec(described, region string) ([]byte, error) {
	var machine machinev1.AzureMachineProviderSpec
	if err := json.Unmarshal([]byte(described), &machine); err != nil {
		return nil, fmt.Errorf("providerSpec: %w", err)
	}
	machine.APIVersion = machinev1.GroupVersion.String()
	machine.Kind = "AzureMachineProviderSpec"
	machine.Location = region
	machine.CredentialsSecret = &corev1.SecretReference{Namespace: machineAPISecret.Namespace, Name: machineAPISecret.Name}
	machine.UserDataSecret = &corev1.SecretReference{Name: kube.UserData(names.Worker).Name}
	return json.Marshal(machine)
}

// Taints returns taints in Kubernetes' own type.
func Taints(taints []spec.Taint) (converted []corev1.Taint) {
	for _, t := range taints {
		converted = append(converted, corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
	}
	return converted
}

// ReplaceTaints returns a list with the next taints in place of those that have the key and effect of one of ours.
func ReplaceTaints(live, ours, next []corev1.Taint) []corev1.Taint {
	others := slices.DeleteFunc(slices.Clone(live), func(taint corev1.Taint) bool {
		return slices.ContainsFunc(ours, func(t corev1.Taint) bool { return t.MatchTaint(&taint) })
	})
	return append(others, next...)
}
