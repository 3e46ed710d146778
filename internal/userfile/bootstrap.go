package userfile

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// BootstrapPrefix starts the name of each file in the installer's folder that holds an administrator's object.
const BootstrapPrefix = "openshift/user-"

// Bootstrapped lists the objects that a bootstrap.ign has only from the administrator's files.
// That proves them to be ours, and not there before us. What cannot be read proves nothing.
func Bootstrapped(bootstrapIgnition string) (keys []kube.Key) {
	const root = "/opt/openshift/"
	config, err := ignition.Parse([]byte(bootstrapIgnition))
	if err != nil {
		return nil
	}
	isUsers := func(file string) bool { return strings.HasPrefix(file, root+BootstrapPrefix) }
	var installers []string
	for _, file := range config.Storage.Files {
		if folder := path.Dir(file.Path); folder != root+"manifests" && folder != root+"openshift" {
			continue
		}
		contents, _ := config.File(file.Path)
		objects, _ := ParseFile(file.Path, string(contents))
		for _, o := range objects {
			if isUsers(file.Path) {
				keys = append(keys, o.Key)
			} else {
				installers = append(installers, o.ID())
			}
		}
	}
	return slices.DeleteFunc(keys, func(key kube.Key) bool { return slices.Contains(installers, key.ID()) })
}

// earlyNamespaces exist in every cluster before its bootstrap ends. Many another with their prefix comes only with an operator.
var earlyNamespaces = []string{
	"default", "kube-system", "openshift-config", "openshift-config-managed",
	"openshift-ingress-operator", "openshift-machine-config-operator", "openshift-monitoring",
}

// ForBootstrap returns the objects that an install can be given. The rest have to wait for an operator.
func ForBootstrap(objects []Object) []Object {
	namespaces := append([]string{""}, earlyNamespaces...)
	for _, o := range objects {
		if o.IsA(kube.Namespaces.Key) {
			namespaces = append(namespaces, o.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool {
		k, known := kindOf(o.Key)
		return !known || k.later || !slices.Contains(namespaces, o.Namespace) || isPartOfAPool(o)
	})
}

// isPartOfAPool knows a manifest that only sets some fields of a pool. Bootstrap would take it for
// a pool of its own, and fail to render that (machine-config-operator, pkg/controller/bootstrap).
func isPartOfAPool(o Object) bool {
	var pool mcfgv1.MachineConfigPool
	return o.IsA(kube.MachineConfigPools.Key) && (json.Unmarshal(o.JSON, &pool) != nil || pool.Spec.MachineConfigSelector == nil)
}
