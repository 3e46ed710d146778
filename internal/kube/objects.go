package kube

import (
	configv1 "github.com/openshift/api/config/v1"
	registryv1 "github.com/openshift/api/imageregistry/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"
)

// Collections.
var (
	ConfigMaps        = All[corev1.ConfigMap](corev1.SchemeGroupVersion)
	Namespaces        = All[corev1.Namespace](corev1.SchemeGroupVersion)
	Nodes             = All[corev1.Node](corev1.SchemeGroupVersion)
	PersistentVolumes = All[corev1.PersistentVolume](corev1.SchemeGroupVersion)
	Pods              = All[corev1.Pod](corev1.SchemeGroupVersion)
	Secrets           = All[corev1.Secret](corev1.SchemeGroupVersion)
	Services          = All[corev1.Service](corev1.SchemeGroupVersion)
	CSRs              = All[certv1.CertificateSigningRequest](certv1.SchemeGroupVersion)
	StorageClasses    = All[storagev1.StorageClass](storagev1.SchemeGroupVersion)
	SnapshotContents  = All[VolumeSnapshotContent](k8sschema.GroupVersion{Group: "snapshot.storage.k8s.io", Version: "v1"})

	ClusterOperators   = All[configv1.ClusterOperator](configv1.GroupVersion)
	MirrorSets         = All[configv1.ImageDigestMirrorSet](configv1.GroupVersion)
	MachineConfigs     = All[mcfgv1.MachineConfig](mcfgv1.GroupVersion)
	MachineConfigPools = All[mcfgv1.MachineConfigPool](mcfgv1.GroupVersion)
	Machines           = All[machinev1.Machine](machinev1.GroupVersion).In(MachineAPINamespace)
	MachineSets        = All[machinev1.MachineSet](machinev1.GroupVersion).In(MachineAPINamespace)
	MachineAutoscalers = All[MachineAutoscaler](k8sschema.GroupVersion{Group: autoscalingGroup, Version: "v1beta1"}).In(MachineAPINamespace)
	ManagedConfigMaps  = ConfigMaps.In("openshift-config-managed")
)

// Namespaces that hold several of the objects.
const (
	MachineAPINamespace = "openshift-machine-api"
	EtcdNamespace       = "openshift-etcd"
	configNamespace     = "openshift-config"
)

// Objects of which a cluster has one.
var (
	APIServer = All[configv1.APIServer](configv1.GroupVersion).Named("cluster")
	// Autoscaler has the only name that its operator acts on.
	Autoscaler           = All[ClusterAutoscaler](k8sschema.GroupVersion{Group: autoscalingGroup, Version: "v1"}).Named("default")
	ClusterVersion       = All[configv1.ClusterVersion](configv1.GroupVersion).Named("version")
	DNS                  = All[configv1.DNS](configv1.GroupVersion).Named("cluster")
	Infrastructure       = All[configv1.Infrastructure](configv1.GroupVersion).Named("cluster")
	Proxy                = All[configv1.Proxy](configv1.GroupVersion).Named("cluster")
	Scheduler            = All[configv1.Scheduler](configv1.GroupVersion).Named("cluster")
	CloudCredential      = All[operatorv1.CloudCredential](operatorv1.GroupVersion).Named("cluster")
	Etcd                 = All[operatorv1.Etcd](operatorv1.GroupVersion).Named("cluster")
	MachineConfiguration = All[operatorv1.MachineConfiguration](operatorv1.GroupVersion).Named("cluster")
	Router               = All[operatorv1.IngressController](operatorv1.GroupVersion).In("openshift-ingress-operator").Named("default")
	RouterService        = Services.In("openshift-ingress").Named("router-default")
	Registry             = All[registryv1.Config](registryv1.GroupVersion).Named("cluster")

	AdminAcks       = ConfigMaps.In(configNamespace).Named("admin-acks")
	AdminGates      = ManagedConfigMaps.Named("admin-gates")
	CloudConfig     = ConfigMaps.In(configNamespace).Named("cloud-provider-config")
	BootstrapReport = ConfigMaps.In("kube-system").Named("bootstrap")
	BootImages      = ConfigMaps.In("openshift-machine-config-operator").Named("coreos-bootimages")
	RouterCA        = ManagedConfigMaps.Named("default-ingress-cert")
	// TrustBundle holds CAs that the nodes trust, whether or not the Proxy names it.
	TrustBundle        = ConfigMaps.In(configNamespace).Named("user-ca-bundle")
	PullSecret         = Secrets.In(configNamespace).Named("pull-secret")
	RegistryKey        = Secrets.In("openshift-image-registry").Named("image-registry-private-configuration-user")
	APICertificate     = Secrets.In(configNamespace).Named("azurestack-api-certificate")
	RouterCertificate  = Secrets.In(RouterService.Namespace).Named("azurestack-ingress-certificate")
	ConfigServerSecret = Secrets.In("openshift-machine-config-operator").Named("machine-config-server-tls")
)

// APIServerOperators are the configs of the operators that each encrypt their own part of etcd.
var APIServerOperators = []Key{
	All[operatorv1.KubeAPIServer](operatorv1.GroupVersion).Named("cluster").Key,
	All[operatorv1.OpenShiftAPIServer](operatorv1.GroupVersion).Named("cluster").Key,
	All[operatorv1.Authentication](operatorv1.GroupVersion).Named("cluster").Key,
}

// RecordsNamespace holds what we write down for our own next run.
const RecordsNamespace = "kube-system"

// DiskDriver is the CSI driver that makes a stamp's volumes.
const DiskDriver = "disk.csi.azure.com"

// CABundleKey is where OpenShift's ConfigMaps keep a bundle of CAs.
const CABundleKey = "ca-bundle.crt"

// UserData returns the Secret that holds a role's pointer config.
func UserData(role string) Ref[corev1.Secret] {
	return Secrets.In(MachineAPINamespace).Named(role + "-user-data")
}

// VolumeSnapshotContent is the part that we read of a type that neither k8s.io/api nor openshift/api has.
type VolumeSnapshotContent struct {
	Spec struct {
		Driver         string
		DeletionPolicy string
		// Source names a volume if the cluster took the snapshot.
		Source struct{ VolumeHandle string }
	}
	Status struct{ SnapshotHandle string }
}
