package openshift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func TestAStateThatNamesNoResolversRestartsNothing(t *testing.T) {
	now := schema.Identity{Resolvers: "192.0.2.53"}
	assert.Empty(t, restartCause(identityStep{In: now}))
	assert.Empty(t, restartCause(identityStep{In: now, Old: now}))
	assert.Equal(t, "network.dnsServers", restartCause(identityStep{In: now, Old: schema.Identity{Resolvers: "192.0.2.54"}}))
}

func TestWhenTheDNSModeMayChange(t *testing.T) {
	for name, tc := range map[string]struct{ toNodes, live, allowed bool }{
		"an unfinished install moves to the nodes": {toNodes: true, allowed: true},
		"an unfinished install moves to a zone":    {allowed: true},
		"a live cluster moves to the nodes":        {toNodes: true, live: true, allowed: true},
		"a live cluster does not move to a zone":   {live: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := identityStep{In: schema.Identity{NodeDNS: tc.toNodes}, Out: schema.Store(spec.IdentityState{NodeDNS: !tc.toNodes})}
			err := refuseChanges(s, tc.live)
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
		s := identityStep{Old: schema.Identity{Fixed: map[string]string{path: "a"}}, In: schema.Identity{Fixed: map[string]string{path: "b"}}}
		assert.Equal(t, path, restartCause(s))
		require.NoError(t, refuseChanges(s, false))
		require.ErrorContains(t, refuseChanges(s, true), path)
	}
}
