package rig

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
)

// Objects returns the clusters' objects whose key, "plural/namespace/name", starts with prefix.
func Objects[T any](s *Stamp, prefix string) (objects []T) {
	s.test().Helper()
	var raw []json.RawMessage
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		for _, c := range world.Clusters {
			for _, key := range slices.Sorted(maps.Keys(c.Objects)) {
				if strings.HasPrefix(key, prefix) {
					raw = append(raw, c.Objects[key])
				}
			}
		}
	})
	for _, data := range raw {
		var object T
		require.NoError(s.test(), json.Unmarshal(data, &object))
		objects = append(objects, object)
	}
	return objects
}

// Object returns the one object under a key.
func Object[T any](s *Stamp, key string) T {
	s.test().Helper()
	objects := Objects[T](s, key)
	require.Equal(s.test(), 1, len(objects), "objects under %s", key) //nolint:testifylint // Len would print them, secrets and all
	return objects[0]
}

// SetObject writes an object into every cluster, as its administrator would. A nil one is deleted.
func (s *Stamp) SetObject(key string, object any) {
	data, err := json.Marshal(object)
	require.NoError(s.test(), err)
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		for _, c := range world.Clusters {
			c.Objects[key] = data
			if object == nil {
				delete(c.Objects, key)
			}
			c.Revision++
		}
	})
}

// EditObject changes the one object under a key, as its administrator would.
func EditObject[T any](s *Stamp, key string, edit func(*T)) {
	s.test().Helper()
	object := Object[T](s, key)
	edit(&object)
	s.SetObject(key, object)
}

// ReadyNodes names the Nodes that are Ready.
func (s *Stamp) ReadyNodes() (names []string) {
	for _, node := range Objects[corev1.Node](s, "nodes/") {
		if len(node.Status.Conditions) > 0 && node.Status.Conditions[0].Status == corev1.ConditionTrue {
			names = append(names, node.Name)
		}
	}
	return names
}

// Guest returns a copy of a VM's operating system.
func (s *Stamp) Guest(name string) (found guest.Guest) {
	s.test().Helper()
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		for _, g := range world.Guests {
			if g.Name == name {
				found = *g
			}
		}
	})
	require.NotEmpty(s.test(), found.Name, "no guest named %s", name)
	return found
}

// Machines returns the names of the masters and of the given workers, such as "worker-0".
func Machines(workers ...string) (names []string) {
	for _, name := range append([]string{"master-0", "master-1", "master-2"}, workers...) {
		names = append(names, Infra+"-"+name)
	}
	slices.Sort(names)
	return names
}

// RequireHealthy asserts one available cluster of the masters and just these workers.
func (s *Stamp) RequireHealthy(workers ...string) {
	t := s.test()
	t.Helper()
	require.Equal(t, Machines(workers...), s.ReadyNodes())
	require.Equal(t, Machines(workers...), Names[*arm.VM](s), "bootstrap is gone, and the cluster made no VM of its own")
	version := string(Object[json.RawMessage](s, "clusterversions/"))
	require.Contains(t, version, `{"status":"True","type":"Available"}`)
	require.Contains(t, version, `"status":"False","type":"Failing"`)
}
