package guest

import (
	"reflect"

	configv1 "github.com/openshift/api/config/v1"
	registryv1 "github.com/openshift/api/imageregistry/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
)

// resource describes one of the API's collections.
type resource struct {
	apiVersion, kind string
	namespaced       bool
	// schema is the Go type whose fields its objects may have.
	schema reflect.Type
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

// resources is keyed by plural. A manifest of another kind is stored, but not served.
var resources = map[string]resource{
	"namespaces":                 clusterWide[corev1.Namespace]("v1"),
	"nodes":                      clusterWide[corev1.Node]("v1"),
	"persistentvolumes":          clusterWide[corev1.PersistentVolume]("v1"),
	"pods":                       namespaced[corev1.Pod]("v1"),
	"secrets":                    namespaced[corev1.Secret]("v1"),
	"configmaps":                 namespaced[corev1.ConfigMap]("v1"),
	"services":                   namespaced[corev1.Service]("v1"),
	"poddisruptionbudgets":       namespaced[policyv1.PodDisruptionBudget]("policy/v1"),
	"certificatesigningrequests": clusterWide[certv1.CertificateSigningRequest]("certificates.k8s.io/v1"),
	"storageclasses":             clusterWide[storagev1.StorageClass]("storage.k8s.io/v1"),
	"volumesnapshotcontents":     clusterWide[VolumeSnapshotContent]("snapshot.storage.k8s.io/v1"),
	"clusterversions":            clusterWide[configv1.ClusterVersion]("config.openshift.io/v1"),
	"clusteroperators":           clusterWide[configv1.ClusterOperator]("config.openshift.io/v1"),
	"infrastructures":            clusterWide[configv1.Infrastructure]("config.openshift.io/v1"),
	"dnses":                      clusterWide[configv1.DNS]("config.openshift.io/v1"),
	"proxies":                    clusterWide[configv1.Proxy]("config.openshift.io/v1"),
	"schedulers":                 clusterWide[configv1.Scheduler]("config.openshift.io/v1"),
	"imagedigestmirrorsets":      clusterWide[configv1.ImageDigestMirrorSet]("config.openshift.io/v1"),
	"cloudcredentials":           clusterWide[operatorv1.CloudCredential]("operator.openshift.io/v1"),
	"etcds":                      clusterWide[operatorv1.Etcd]("operator.openshift.io/v1"),
	"ingresscontrollers":         namespaced[operatorv1.IngressController]("operator.openshift.io/v1"),
	"configs":                    clusterWide[registryv1.Config]("imageregistry.operator.openshift.io/v1"),
	"machineconfigs":             clusterWide[mcfgv1.MachineConfig]("machineconfiguration.openshift.io/v1"),
	"machineconfigpools":         clusterWide[mcfgv1.MachineConfigPool]("machineconfiguration.openshift.io/v1"),
	"machinesets":                namespaced[machinev1.MachineSet]("machine.openshift.io/v1beta1"),
	"machines":                   namespaced[machinev1.Machine]("machine.openshift.io/v1beta1"),
}
