package compat

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestARouterThatWasPinnedByAddressKeepsItUnderItsName(t *testing.T) {
	t.Parallel()
	const (
		key       = "services/openshift-ingress/router-default"
		byAddress = "service.beta.kubernetes.io/azure-load-balancer-ipv4"
		byName    = "service.beta.kubernetes.io/azure-pip-name"
	)
	s := readFixture(t, filepath.Join("testdata", "9940dc7", "public-node-dns"+fixtureSuffix)).open(t)
	before := rig.Object[corev1.Service](s.Stamp, key)
	require.Equal(t, map[string]string{byAddress: s.Outputs().IngressAddress}, before.Annotations)
	balancers := rig.All[*arm.Balancer](s.Stamp)

	s.Up()
	after := rig.Object[corev1.Service](s.Stamp, key)
	assert.Equal(t, map[string]string{byName: rig.Infra + "-default-v4", byAddress: ""}, after.Annotations)
	assert.Equal(t, before.Status, after.Status)
	assert.Equal(t, balancers, rig.All[*arm.Balancer](s.Stamp), "no balancer was written to")
}
