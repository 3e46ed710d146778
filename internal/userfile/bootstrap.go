package userfile

import (
	"path"
	"slices"
	"strings"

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
