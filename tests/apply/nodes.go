package apply

import (
	"net/http"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const node = `{apiVersion: v1, kind: Node, metadata: {name: NS}}`

func (s *scene) compareNode(wanted cluster.Marks) cluster.NodeDrift {
	drift, err := s.api.CompareNode(s.t.Context(), s.name, wanted, wanted)
	require.NoError(s.t, err)
	return drift
}

func (s *scene) cordons() {
	// Its volume holds the drain up. It has a label as every real one does, since the server tracks no owners in an object that began with no field.
	s.send("kubelet", http.MethodPost, s.locate(node).Collection(), "application/json", []byte(`{"apiVersion": "v1", "kind": "Node",
		"metadata": {"name": "`+s.name+`", "labels": {"kubernetes.io/os": "linux"}},
		"status": {"conditions": [{"type": "Ready", "status": "True"}], "volumesAttached": [{"name": "data", "devicePath": ""}]}}`))
	drain := func() { require.ErrorContains(s.t, s.api.Retire(s.t.Context(), s.name, "vm"), "still attached") }
	release := func() string {
		require.NoError(s.t, s.api.Mark(s.t.Context(), s.name, cluster.Marks{}, cluster.Marks{Labels: map[string]string{"a": "b"}}))
		return s.field(node, "spec", "unschedulable")
	}
	drain()
	assert.True(s.t, s.compareNode(cluster.Marks{}).Cordoned)
	assert.Equal(s.t, "null", release())

	drain()
	s.edit(node, `{spec: {unschedulable: null}}`)
	s.edit(node, `{spec: {unschedulable: true}}`)
	assert.Equal(s.t, "true", release(), "an administrator has since cordoned it for a reason of their own")
	drain()
	assert.Equal(s.t, "true", release(), "it was cordoned before the drain")
	assert.False(s.t, s.compareNode(cluster.Marks{}).Cordoned)
}

func (s *scene) nodes() {
	ctx := s.t.Context()
	old := cluster.Marks{Labels: map[string]string{"old": ""}}
	s.create("kubelet", node)
	require.NoError(s.t, s.api.Retire(ctx, s.name, "vm"))
	assert.True(s.t, s.compareNode(old).Missing)
	for incarnation, want := range map[string]bool{"vm": true, "its successor": false} {
		retired, err := s.api.WasRetired(ctx, s.name, incarnation)
		require.NoError(s.t, err)
		assert.Equal(s.t, want, retired)
	}
	const daemon = `{apiVersion: v1, kind: Pod, metadata: {namespace: NS, name: daemon}, spec: {nodeName: NS, terminationGracePeriodSeconds: 0, containers: [{name: c, image: i}]}}`
	s.create("controller", daemon)
	require.NoError(s.t, s.api.Restore(ctx, s.name))
	assert.Nil(s.t, s.get(daemon), "it writes its part of a Node only when it starts")

	killed := cluster.Marks{Labels: map[string]string{"killed": ""}, Taints: []spec.Taint{{Key: "killed", Effect: "NoSchedule"}}}
	require.NoError(s.t, s.api.Mark(ctx, s.name, old, killed))
	assert.Equal(s.t, []string{"label killed", "label old", "taint killed"}, s.compareNode(old).Marks)
	require.NoError(s.t, s.api.Mark(ctx, s.name, old, old))
	assert.Zero(s.t, s.compareNode(old))
}
