package openshift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

func TestOnlyWhatCameAndWentSinceTheLastCleanupIsAStray(t *testing.T) {
	var state schema.RosterState
	run := func(entries ...string) {
		in := schema.Roster{Entries: map[string]bool{}}
		for _, entry := range entries {
			in.Entries[entry] = true
		}
		var err error
		state, err = nextRoster(t.Context(), rosterStep{In: in, Out: state})
		require.NoError(t, err)
	}
	run("machine/w0", "machine/w1")
	cleanedUp := state.Version
	run("machine/w0", "machine/w1", "machine/w2", "machine/w3", "placement/")
	run("machine/w0", "machine/w3")

	step := cleanupStep{In: schema.Cleanup{Dropped: state.Dropped}, Old: schema.Cleanup{RosterVersion: cleanedUp}}
	assert.Equal(t, []string{"placement/", "machine/w2"}, straysOf(step), "w1 is in the state, and the engine deletes it")

	step.Old.RosterVersion = state.Version
	assert.Empty(t, straysOf(step))
}
