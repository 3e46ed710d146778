package openshift

import (
	"crypto/x509"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestANodeWhoseVMIsGoneIsRemoved(t *testing.T) {
	s := newScene(t)
	node := kube.Nodes.Named("c1-worker-0")
	clustertest.Put(s.api, node, corev1.Node{})
	in := schema.Node{Machine: schema.Machine{ID: rig.ID("rg", armtype.VM, node.Name)}, Incarnation: "old", Timeout: "1m"}
	require.NoError(t, s.clusters.retireNode(t.Context(), nodeStep{Call: s.call(), In: in}))
	assert.Nil(t, clustertest.Get(s.api, node))
}

func TestWhatUpdatesAMachineSet(t *testing.T) {
	for name, tc := range map[string]struct {
		old, in schema.MachineSet
		want    *provider.Change
	}{
		"nothing, in a state from before the providerSpec": {in: schema.MachineSet{ProviderSpec: "a"}},
		"another providerSpec": {
			old: schema.MachineSet{ProviderSpec: "a"}, in: schema.MachineSet{ProviderSpec: "b"}, want: &provider.Change{Path: "providerSpec"},
		},
		"a label without a value": {in: schema.MachineSet{Labels: map[string]string{"a": ""}}, want: &provider.Change{Path: "labels"}},
	} {
		t.Run(name, func(t *testing.T) {
			change, err := diffMachineSet(t.Context(), machineSetStep{Old: tc.old, In: tc.in})
			require.NoError(t, err)
			assert.Equal(t, tc.want, change)
		})
	}
}

func TestNewWorkersFindTheConfigServerUnderANameThatItsCertificateHas(t *testing.T) {
	in := schema.JoinConfig{Host: "10.0.0.4", Fallback: "api-int.demo.test"}
	byAddress := &x509.Certificate{IPAddresses: []net.IP{net.ParseIP("10.0.0.4")}}
	assert.Equal(t, "10.0.0.4", joinHost(in, byAddress))
	assert.Equal(t, "api-int.demo.test", joinHost(in, &x509.Certificate{}))
}
