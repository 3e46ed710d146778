package manifest

import (
	configv1 "github.com/openshift/api/config/v1"
	registryv1 "github.com/openshift/api/imageregistry/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// SchedulableMasters returns the patch that lets the masters run every pod.
func SchedulableMasters() (Object, error) {
	return newObject(kube.Scheduler, configv1.Scheduler{Spec: configv1.SchedulerSpec{MastersSchedulable: true}})
}

// InfraPlacement returns the patches that move the router and the registry to infra nodes, or back.
func InfraPlacement(in schema.InfraPlacement, onInfra bool) ([]Object, error) {
	var router operatorv1.IngressController
	var registry registryv1.Config
	if onInfra {
		selector := map[string]string{spec.InfraLabel: ""}
		var tolerations []corev1.Toleration
		for _, t := range Taints(in.Taints) {
			tolerations = append(tolerations, corev1.Toleration{Key: t.Key, Value: t.Value, Effect: t.Effect})
		}
		router.Spec.NodePlacement = &operatorv1.NodePlacement{NodeSelector: &metav1.LabelSelector{MatchLabels: selector}, Tolerations: tolerations}
		registry.Spec = registryv1.ImageRegistrySpec{NodeSelector: selector, Tolerations: tolerations}
	}
	var p patches
	p.add(newObject(kube.Router, router, orNull("spec", "nodePlacement", "nodeSelector"), orNull("spec", "nodePlacement", "tolerations")))
	if in.Registry {
		p.add(newObject(kube.Registry, registry, orNull("spec", "nodeSelector"), orNull("spec", "tolerations")))
	}
	return p.objects, p.err
}
