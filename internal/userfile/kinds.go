package userfile

import (
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// kind is what we know of one. Any other is applied once the workers are up, and has no effect that we wait for.
type kind struct {
	namespaced bool
	// nodes says that the machine config operator renders it into the nodes' config.
	nodes bool
	// gentle says that nodes take a change without a reboot (machine-config-operator, pkg/daemon/update.go).
	gentle bool
	// holdsOthers says that its deletion would take other objects, or data, with it.
	holdsOthers bool
	// later says that bootstrap is not given it, although every cluster has the kind.
	later bool
}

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

	"APIServer.config.openshift.io":            {},
	"Authentication.config.openshift.io":       {},
	"ClusterVersion.config.openshift.io":       {},
	"DNS.config.openshift.io":                  {},
	"FeatureGate.config.openshift.io":          {},
	"Image.config.openshift.io":                {nodes: true, gentle: true},
	"ImageDigestMirrorSet.config.openshift.io": {nodes: true, gentle: true},
	"ImageTagMirrorSet.config.openshift.io":    {nodes: true, gentle: true},
	"Infrastructure.config.openshift.io":       {},
	"Ingress.config.openshift.io":              {},
	"Network.config.openshift.io":              {},
	"Node.config.openshift.io":                 {nodes: true},
	"OAuth.config.openshift.io":                {},
	"OperatorHub.config.openshift.io":          {later: true},
	"Proxy.config.openshift.io":                {},
	"Scheduler.config.openshift.io":            {},

	"CloudCredential.operator.openshift.io":          {},
	"Etcd.operator.openshift.io":                     {},
	"ImageContentSourcePolicy.operator.openshift.io": {nodes: true, gentle: true},
	"IngressController.operator.openshift.io":        {namespaced: true},
	"Network.operator.openshift.io":                  {},

	"ContainerRuntimeConfig.machineconfiguration.openshift.io": {nodes: true},
	"KubeletConfig.machineconfiguration.openshift.io":          {nodes: true},
	"MachineConfig.machineconfiguration.openshift.io":          {nodes: true},
	"MachineConfigPool.machineconfiguration.openshift.io":      {},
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
	return k.nodes || key.IsA(kube.MachineConfigPools.Key)
}

// Reboots reports whether a change to an object reboots the nodes that it reaches.
func Reboots(key kube.Key) bool {
	k, _ := kindOf(key)
	return k.nodes && !k.gentle
}

// EffectOf says which pools a change to an object with these labels may reach.
func EffectOf(key kube.Key, labels map[string]string) manifest.Effect {
	k, _ := kindOf(key)
	switch role := labels[mcfgv1.MachineConfigRoleLabelKey]; {
	case !k.nodes:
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

// ForBootstrap returns the objects that an install can be given. The rest have to wait for an operator.
func ForBootstrap(objects []Object) []Object {
	namespaces := []string{"", "default", "openshift", "kube-system"}
	for _, o := range objects {
		if o.IsA(kube.Namespaces.Key) {
			namespaces = append(namespaces, o.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool {
		k, known := kindOf(o.Key)
		hasNamespace := slices.Contains(namespaces, o.Namespace) || strings.HasPrefix(o.Namespace, "openshift-")
		return !known || k.later || !hasNamespace
	})
}
