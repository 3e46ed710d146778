package userfile

import (
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// kind is what we know of one. Any other is applied once the workers are up, and has no effect that we wait for.
type kind struct {
	namespaced bool
	// shapesNodes says that it exists only to decide what the nodes run.
	shapesNodes bool
	// rendered lists the fields that the machine config operator renders into the nodes' config.
	rendered []string
	// rebooting lists those whose change reboots nodes (machine-config-operator, pkg/daemon/update.go). Unless
	// they are rendered too, the object itself says which nodes, and we neither name those nor wait for them.
	rebooting []string
	// holdsOthers says that its deletion would take other objects, or data, with it.
	holdsOthers bool
	// later says that bootstrap is not given it, although every cluster has the kind.
	later bool
}

var (
	wholeSpec = []string{"spec"}
	// mirrorSet and nodeConfig are each several kinds.
	mirrorSet  = kind{shapesNodes: true, rendered: wholeSpec}
	nodeConfig = kind{shapesNodes: true, rendered: wholeSpec, rebooting: wholeSpec}

	specAndRole = []string{"spec", "metadata.labels." + mcfgv1.MachineConfigRoleLabelKey}
	// The kubelet's config has the API server's TLS profile (machine-config-operator, pkg/controller/template).
	tlsProfile = []string{"spec.tlsSecurityProfile"}
)

// kinds holds, by the first part of an object's ID, kinds that a cluster has while it bootstraps.
// Bootstrap never ends while it is left with a manifest of a kind that the API does not serve.
var kinds = map[string]kind{
	"Namespace":                   {holdsOthers: true},
	"ConfigMap":                   {namespaced: true},
	"Secret":                      {namespaced: true},
	"Service":                     {namespaced: true},
	"ServiceAccount":              {namespaced: true},
	"PersistentVolume":            {holdsOthers: true, later: true},
	"PersistentVolumeClaim":       {namespaced: true, holdsOthers: true, later: true},
	"StorageClass.storage.k8s.io": {},

	"CustomResourceDefinition.apiextensions.k8s.io": {holdsOthers: true, later: true},
	"Project.project.openshift.io":                  {holdsOthers: true, later: true},

	"APIServer.config.openshift.io":      {rendered: tlsProfile, rebooting: tlsProfile},
	"Authentication.config.openshift.io": {},
	"ClusterVersion.config.openshift.io": {},
	"DNS.config.openshift.io":            {},
	"FeatureGate.config.openshift.io":    {rendered: wholeSpec, rebooting: wholeSpec},
	"Image.config.openshift.io": {
		shapesNodes: true,
		rendered:    []string{"spec.registrySources"},
		rebooting:   []string{"spec.registrySources.containerRuntimeSearchRegistries"},
	},
	"ImageDigestMirrorSet.config.openshift.io": mirrorSet,
	"ImageTagMirrorSet.config.openshift.io":    mirrorSet,
	"Infrastructure.config.openshift.io":       {},
	"Ingress.config.openshift.io":              {},
	"Network.config.openshift.io":              {},
	"Node.config.openshift.io":                 nodeConfig,
	"OAuth.config.openshift.io":                {},
	"OperatorHub.config.openshift.io":          {later: true},
	"Proxy.config.openshift.io":                {},
	"Scheduler.config.openshift.io":            {},

	"CloudCredential.operator.openshift.io":          {},
	"Etcd.operator.openshift.io":                     {},
	"ImageContentSourcePolicy.operator.openshift.io": mirrorSet,
	"IngressController.operator.openshift.io":        {namespaced: true},
	"Network.operator.openshift.io":                  {},

	"ContainerRuntimeConfig.machineconfiguration.openshift.io": nodeConfig,
	"KubeletConfig.machineconfiguration.openshift.io":          nodeConfig,
	"MachineConfig.machineconfiguration.openshift.io":          {shapesNodes: true, rendered: specAndRole, rebooting: specAndRole},
	"MachineConfigPool.machineconfiguration.openshift.io":      {shapesNodes: true, rebooting: []string{"spec.machineConfigSelector", "spec.nodeSelector"}},
	"PerformanceProfile.performance.openshift.io":              {later: true, rebooting: wholeSpec},
}

func kindOf(key kube.Key) (k kind, known bool) {
	k, known = kinds[key.GroupVersionKind().GroupKind().String()]
	return k, known
}

func needsNamespace(key kube.Key) bool {
	k, _ := kindOf(key)
	return k.namespaced
}

func isClusterWide(key kube.Key) bool {
	k, known := kindOf(key)
	return known && !k.namespaced
}

// ShapesNodes reports whether an object decides what the nodes run. Such a one is applied with our own settings:
// all of them then cost one reboot, and a wrong one can be corrected while it keeps the workers from joining.
func ShapesNodes(key kube.Key) bool {
	k, _ := kindOf(key)
	return k.shapesNodes
}

// Reaches reports whether a change to some fields of an object has the nodes' config rendered anew.
func Reaches(key kube.Key, fields []string) bool {
	k, _ := kindOf(key)
	return overlap(k.rendered, fields)
}

// Reboots reports whether a change to some fields of an object reboots nodes.
func Reboots(key kube.Key, fields []string) bool {
	k, _ := kindOf(key)
	return overlap(k.rebooting, fields)
}

func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(one string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return property.Overlaps(one, other) })
	})
}

// EffectOf says which pools a change to an object with these labels may reach.
func EffectOf(key kube.Key, labels map[string]string) manifest.Effect {
	k, _ := kindOf(key)
	switch role := labels[mcfgv1.MachineConfigRoleLabelKey]; {
	case len(k.rendered) == 0:
		return manifest.NoEffect
	case !key.IsA(kube.MachineConfigs.Key):
		return manifest.RollsAllNodes
	case role == names.Master:
		return manifest.RollsMasters
	}
	return manifest.RollsWorkers
}

// ComesFirst reports whether other objects may need this one before they can be made.
func ComesFirst(key kube.Key) bool {
	return key.IsA(kube.Namespaces.Key) || IsDefinition(key)
}

// IsDefinition reports whether an object is a CRD.
func IsDefinition(key kube.Key) bool { return key.Kind == "CustomResourceDefinition" }

// WhyNeverDeleted is empty for an object that may go with its file.
func WhyNeverDeleted(key kube.Key) string {
	k, _ := kindOf(key)
	// Whoever wrote these first, an operator would have made them otherwise, and cannot do without them.
	isSingleton := strings.HasSuffix(key.GroupVersionKind().Group, ".openshift.io") &&
		slices.Contains([]string{"cluster", "default", "version", names.Master, names.Worker}, key.Name)
	switch {
	case k.holdsOthers:
		return "its deletion would take what it holds"
	case isSingleton:
		return "it is a part of every cluster"
	}
	return ""
}
