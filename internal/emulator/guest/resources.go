package guest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	registryv1 "github.com/openshift/api/imageregistry/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	appsv1 "k8s.io/api/apps/v1"
	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// resource describes one of the API's collections.
type resource struct {
	apiVersion, kind string
	namespaced       bool
	// schema is the Go type whose fields its objects may have. With none, they may have any.
	schema reflect.Type
	// since is the first release that has it, and capability the one that it comes with.
	since, capability string
}

func clusterWide[T any](apiVersion string) resource {
	schema := reflect.TypeFor[T]()
	return resource{apiVersion: apiVersion, kind: schema.Name(), schema: schema}
}

func namespaced[T any](apiVersion string) resource {
	r := clusterWide[T](apiVersion)
	r.namespaced = true
	return r
}

const (
	configGroup        = "config.openshift.io/v1"
	operatorGroup      = "operator.openshift.io/v1"
	machineConfigGroup = "machineconfiguration.openshift.io/v1"
	rbacGroup          = "rbac.authorization.k8s.io/v1"
	olm                = "OperatorLifecycleManager"
	definitions        = "customresourcedefinitions"
)

// resources is keyed by the name that objects are stored under. That is the plural, with the group added where two would clash.
var resources = map[string]resource{
	"namespaces":                 clusterWide[corev1.Namespace]("v1"),
	"nodes":                      clusterWide[corev1.Node]("v1"),
	"persistentvolumes":          clusterWide[corev1.PersistentVolume]("v1"),
	"persistentvolumeclaims":     namespaced[corev1.PersistentVolumeClaim]("v1"),
	"pods":                       namespaced[corev1.Pod]("v1"),
	"secrets":                    namespaced[corev1.Secret]("v1"),
	"configmaps":                 namespaced[corev1.ConfigMap]("v1"),
	"services":                   namespaced[corev1.Service]("v1"),
	"serviceaccounts":            namespaced[corev1.ServiceAccount]("v1"),
	"limitranges":                namespaced[corev1.LimitRange]("v1"),
	"resourcequotas":             namespaced[corev1.ResourceQuota]("v1"),
	"deployments":                namespaced[appsv1.Deployment]("apps/v1"),
	"daemonsets":                 namespaced[appsv1.DaemonSet]("apps/v1"),
	"statefulsets":               namespaced[appsv1.StatefulSet]("apps/v1"),
	"roles":                      namespaced[rbacv1.Role](rbacGroup),
	"rolebindings":               namespaced[rbacv1.RoleBinding](rbacGroup),
	"clusterroles":               clusterWide[rbacv1.ClusterRole](rbacGroup),
	"clusterrolebindings":        clusterWide[rbacv1.ClusterRoleBinding](rbacGroup),
	"networkpolicies":            namespaced[networkingv1.NetworkPolicy]("networking.k8s.io/v1"),
	"poddisruptionbudgets":       namespaced[policyv1.PodDisruptionBudget]("policy/v1"),
	"certificatesigningrequests": clusterWide[certv1.CertificateSigningRequest]("certificates.k8s.io/v1"),
	"storageclasses":             clusterWide[storagev1.StorageClass]("storage.k8s.io/v1"),
	"volumesnapshotcontents":     clusterWide[VolumeSnapshotContent]("snapshot.storage.k8s.io/v1"),

	"apiservers":                clusterWide[configv1.APIServer](configGroup),
	"authentications":           clusterWide[configv1.Authentication](configGroup),
	"clusterversions":           clusterWide[configv1.ClusterVersion](configGroup),
	"clusteroperators":          clusterWide[configv1.ClusterOperator](configGroup),
	"dnses":                     clusterWide[configv1.DNS](configGroup),
	"featuregates":              clusterWide[configv1.FeatureGate](configGroup),
	"images":                    clusterWide[configv1.Image](configGroup),
	"imagedigestmirrorsets":     clusterWide[configv1.ImageDigestMirrorSet](configGroup),
	"imagetagmirrorsets":        clusterWide[configv1.ImageTagMirrorSet](configGroup),
	"infrastructures":           clusterWide[configv1.Infrastructure](configGroup),
	"ingresses":                 clusterWide[configv1.Ingress](configGroup),
	"networks":                  clusterWide[configv1.Network](configGroup),
	"nodes.config.openshift.io": clusterWide[configv1.Node](configGroup),
	"oauths":                    clusterWide[configv1.OAuth](configGroup),
	"operatorhubs":              clusterWide[configv1.OperatorHub](configGroup),
	"projects":                  clusterWide[configv1.Project](configGroup),
	"proxies":                   clusterWide[configv1.Proxy](configGroup),
	"schedulers":                clusterWide[configv1.Scheduler](configGroup),

	"authentications.operator.openshift.io": clusterWide[operatorv1.Authentication](operatorGroup),
	"cloudcredentials":                      clusterWide[operatorv1.CloudCredential](operatorGroup),
	"consoles":                              clusterWide[operatorv1.Console](operatorGroup),
	"etcds":                                 clusterWide[operatorv1.Etcd](operatorGroup),
	"ingresscontrollers":                    namespaced[operatorv1.IngressController](operatorGroup),
	"kubeapiservers":                        clusterWide[operatorv1.KubeAPIServer](operatorGroup),
	"machineconfigurations":                 clusterWide[operatorv1.MachineConfiguration](operatorGroup),
	"networks.operator.openshift.io":        clusterWide[operatorv1.Network](operatorGroup),
	"openshiftapiservers":                   clusterWide[operatorv1.OpenShiftAPIServer](operatorGroup),

	"configs":                 clusterWide[registryv1.Config]("imageregistry.operator.openshift.io/v1"),
	"containerruntimeconfigs": clusterWide[mcfgv1.ContainerRuntimeConfig](machineConfigGroup),
	"kubeletconfigs":          clusterWide[mcfgv1.KubeletConfig](machineConfigGroup),
	"machineconfigs":          clusterWide[mcfgv1.MachineConfig](machineConfigGroup),
	"machineconfigpools":      clusterWide[mcfgv1.MachineConfigPool](machineConfigGroup),
	"machinesets":             namespaced[machinev1.MachineSet]("machine.openshift.io/v1beta1"),
	"machines":                namespaced[machinev1.Machine]("machine.openshift.io/v1beta1"),
	"machinehealthchecks":     namespaced[machinev1.MachineHealthCheck]("machine.openshift.io/v1beta1"),

	definitions:                  {apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition"},
	"cronjobs":                   {apiVersion: "batch/v1", kind: "CronJob", namespaced: true},
	"jobs":                       {apiVersion: "batch/v1", kind: "Job", namespaced: true},
	"priorityclasses":            {apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass"},
	"routes":                     {apiVersion: "route.openshift.io/v1", kind: "Route", namespaced: true},
	"groups":                     {apiVersion: "user.openshift.io/v1", kind: "Group"},
	"clusterautoscalers":         {apiVersion: "autoscaling.openshift.io/v1", kind: "ClusterAutoscaler", capability: "MachineAPI"},
	"machineautoscalers":         {apiVersion: "autoscaling.openshift.io/v1beta1", kind: "MachineAutoscaler", namespaced: true, capability: "MachineAPI"},
	"controlplanemachinesets":    {apiVersion: "machine.openshift.io/v1", kind: "ControlPlaneMachineSet", namespaced: true},
	"imagecontentsourcepolicies": {apiVersion: "operator.openshift.io/v1alpha1", kind: "ImageContentSourcePolicy"},
	"catalogsources":             {apiVersion: "operators.coreos.com/v1alpha1", kind: "CatalogSource", namespaced: true, capability: olm},
	"subscriptions":              {apiVersion: "operators.coreos.com/v1alpha1", kind: "Subscription", namespaced: true, capability: olm},
	"operatorgroups":             {apiVersion: "operators.coreos.com/v1", kind: "OperatorGroup", namespaced: true, capability: olm},
	"clustercatalogs":            {apiVersion: "olm.operatorframework.io/v1", kind: "ClusterCatalog", since: "4.18", capability: olm + "V1"},
}

// definition is the part of a CRD that says what to serve.
type definition struct {
	Spec struct {
		Group, Scope string
		Names        struct{ Kind string }
		Versions     []struct {
			Name   string
			Served bool
		}
	}
}

// served returns the collections that this cluster has. Of a CRD it serves the first version, and checks no schema.
func (c *Cluster) served() map[string]resource {
	served := maps.Clone(resources)
	maps.DeleteFunc(served, func(_ string, r resource) bool {
		return !c.has(r.capability) || r.since != "" && !release.AtLeast(c.Release, r.since)
	})
	for _, name := range c.names(definitions) {
		var crd definition
		_ = json.Unmarshal(c.Objects[objectKey(definitions, name)], &crd) // it was JSON when it was stored
		for _, version := range slices.Backward(crd.Spec.Versions) {
			if version.Served {
				served[name] = resource{apiVersion: crd.Spec.Group + "/" + version.Name, kind: crd.Spec.Names.Kind, namespaced: crd.Spec.Scope == "Namespaced"}
			}
		}
	}
	return served
}

// pluralIn returns a collection's name in a path.
func pluralIn(stored string) string {
	plural, _, _ := strings.Cut(stored, ".")
	return plural
}

// collectionOf finds a kind.
func (c *Cluster) collectionOf(kind metav1.TypeMeta) (stored string, r resource, found bool) {
	for stored, r := range c.served() {
		if r.apiVersion == kind.APIVersion && r.kind == kind.Kind {
			return stored, r, true
		}
	}
	return "", resource{}, false
}
