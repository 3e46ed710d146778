package compat

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// node is what a VM runs. A new VM, or a reboot into another config, changes it.
type node struct {
	VMID, Config string
	// Files holds each file's checksum, so that a failure prints no key.
	Files map[string]string
}

func nodesOf(world *guest.World) map[string]node {
	nodes := map[string]node{}
	for id, g := range world.Guests {
		files := map[string]string{}
		for path, data := range g.Files {
			files[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		}
		nodes[g.Name] = node{VMID: id, Config: g.Config, Files: files}
	}
	return nodes
}

func (f fixture) recordedNodes(t *testing.T) map[string]node {
	var saved struct{ World guest.World }
	require.NoError(t, json.Unmarshal(f[stampFile], &saved))
	return nodesOf(&saved.World)
}

// withoutConfigNames is for comparing across emulators, each of which may name a rendered config in its own way.
func withoutConfigNames(nodes map[string]node) map[string]node {
	plain := map[string]node{}
	for name, n := range nodes {
		plain[name] = node{VMID: n.VMID, Files: n.Files}
	}
	return plain
}

func runningNodes(s *rig.Stack) (nodes map[string]node) {
	s.Inspect(func(_ *arm.Cloud, world *guest.World) { nodes = nodesOf(world) })
	return nodes
}

// renderedFrom lists, by the start of their keys, the objects from which the machine config
// operator renders the nodes' files. The emulated one reads fewer of them than the real one.
var renderedFrom = []string{
	"machineconfigs/",
	"kubeletconfigs/",
	"containerruntimeconfigs/",
	"imagedigestmirrorsets/",
	"imagetagmirrorsets/",
	"imagecontentsourcepolicies/",
	"proxies/",
	"infrastructures/",
	"configmaps/openshift-config/cloud-provider-config",
	"configmaps/openshift-config/user-ca-bundle",
	"secrets/openshift-config/pull-secret",
}

// content is the part of an object that reaches a node.
type content struct {
	Spec, Data json.RawMessage
}

// rolloutCauses returns all whose change would start a roll-out, so that one is caught before its first reboot.
func rolloutCauses(t *testing.T, s *rig.Stack) map[string]string {
	objects := map[string]json.RawMessage{}
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		for _, cluster := range world.Clusters {
			maps.Copy(objects, cluster.Objects)
		}
	})
	causes := map[string]string{}
	for key, object := range objects {
		if strings.HasPrefix(key, "machineconfigpools/") {
			var pool struct {
				Spec struct{ Configuration struct{ Name string } }
			}
			require.NoError(t, json.Unmarshal(object, &pool))
			causes[key] = pool.Spec.Configuration.Name
		}
		for _, prefix := range renderedFrom {
			if strings.HasPrefix(key, prefix) {
				var c content
				require.NoError(t, json.Unmarshal(object, &c))
				causes[key] = string(c.Spec) + string(c.Data)
			}
		}
	}
	return causes
}
