package openshift

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestTheRoutersPinReplacesAnEarlierOne(t *testing.T) {
	const (
		byAddress = "service.beta.kubernetes.io/azure-load-balancer-ipv4"
		byName    = "service.beta.kubernetes.io/azure-pip-name"
		internal  = "service.beta.kubernetes.io/azure-load-balancer-internal"
	)
	s := rig.Start(t, emulator.Options{})
	ip := &arm.PublicIP{}
	ip.Properties.Allocation = "Static"
	s.Seed(rig.ID("group", arm.TypePublicIP, "prod-default-v4"), ip)
	reserved := ip.Properties.Address.String()

	for name, tc := range map[string]struct {
		infraID, address string
		internal         bool
		live, want       map[string]string
	}{
		"the public IP that we reserved is pinned by name": {
			infraID: "prod", address: reserved,
			live: map[string]string{byAddress: reserved},
			want: map[string]string{byName: "prod-default-v4", byAddress: ""},
		},
		"another public IP is pinned by address": {
			infraID: "prod", address: "203.0.113.99",
			live: map[string]string{byName: "prod-default-v4"},
			want: map[string]string{byName: "", byAddress: "203.0.113.99"},
		},
		"so is any where we reserved none": {
			infraID: "other", address: reserved,
			want: map[string]string{byName: "", byAddress: reserved},
		},
		"a private router is pinned by address": {
			infraID: "prod", address: "10.0.255.254", internal: true,
			live: map[string]string{byAddress: "10.0.255.200"},
			want: map[string]string{byAddress: "10.0.255.254", internal: "true"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := s.Client()
			settings := schema.Settings{NodeDNS: schema.NodeDNS{IngressAddress: tc.address}}
			description := describeCluster(c, tc.infraID, "group", spec.Topology{Internal: tc.internal}, settings)
			var err error
			description.RouterPublicIP, err = routerPublicIP(t.Context(), c, description)
			require.NoError(t, err)
			objects, err := description.Later()
			require.NoError(t, err)

			var live, patched corev1.Service
			live.Annotations = tc.live
			document, err := json.Marshal(live)
			require.NoError(t, err)
			for _, o := range objects {
				if o.Kind == "Service" {
					document, err = jsonpatch.MergePatch(document, o.JSON)
					require.NoError(t, err)
				}
			}
			require.NoError(t, json.Unmarshal(document, &patched))
			assert.Equal(t, tc.want, patched.Annotations)
		})
	}
}
