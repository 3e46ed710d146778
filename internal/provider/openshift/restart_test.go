package openshift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

func TestMastersWithoutABootstrapVMAreNeverTakenForAnUnfinishedInstall(t *testing.T) {
	master := stamp.Resource{Type: names.TypeVM, Name: "c1-master-0"}
	bootstrap := stamp.Resource{Type: names.TypeVM, Name: "c1-bootstrap"}
	network := stamp.Resource{Type: names.TypeVirtualNetwork, Name: "c1-vnet"}
	assert.False(t, inBootstrap([]stamp.Resource{network, master}, "c1"))
	assert.True(t, inBootstrap([]stamp.Resource{network, master, bootstrap}, "c1"))
	assert.True(t, inBootstrap([]stamp.Resource{network}, "c1"))
}

func TestAStateThatNamesNoResolversRestartsNothing(t *testing.T) {
	now := spec.Identity{Resolvers: "192.0.2.53"}
	assert.Empty(t, restartCause(identityStep{In: now}))
	assert.Empty(t, restartCause(identityStep{In: now, Old: now}))
	assert.Equal(t, "network.dnsServers", restartCause(identityStep{In: now, Old: spec.Identity{Resolvers: "192.0.2.54"}}))
}

func TestWhenTheDNSModeMayChange(t *testing.T) {
	for name, tc := range map[string]struct{ toNodes, live, unfinished, allowed bool }{
		"an unfinished install moves to the nodes":   {toNodes: true, unfinished: true, allowed: true},
		"an unfinished install moves to a zone":      {unfinished: true, allowed: true},
		"a live cluster moves to the nodes":          {toNodes: true, live: true, allowed: true},
		"a live cluster does not move to a zone":     {live: true},
		"a cluster that may be either does not move": {toNodes: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := identityStep{In: spec.Identity{NodeDNS: tc.toNodes}, Out: spec.IdentityState{NodeDNS: !tc.toNodes}}
			err := refuseChanges(s, tc.live, tc.unfinished)
			if tc.allowed {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, "dns.mode: can change only")
			}
		})
	}
}

func TestOnlyAnUnfinishedInstallMayChangeWhatIsOnlyInItsAssets(t *testing.T) {
	for _, path := range onlyInAssets {
		s := identityStep{Old: spec.Identity{Fixed: map[string]string{path: "a"}}, In: spec.Identity{Fixed: map[string]string{path: "b"}}}
		assert.Equal(t, path, restartCause(s))
		require.NoError(t, refuseChanges(s, false, true))
		require.ErrorContains(t, refuseChanges(s, false, false), path)
		require.ErrorContains(t, refuseChanges(s, true, false), path)
	}
}
