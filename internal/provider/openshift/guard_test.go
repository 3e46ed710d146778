package openshift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

func TestTheGuardRefusesOnlyWhileTheClusterIsLive(t *testing.T) {
	s := newScene(t)
	call := s.call()
	call.Inputs = property.Map{"resourceGroup": "rg", "infraId": "c1"}
	require.NoError(t, guard().Delete(t.Context(), call), "there is no cluster")
	s.seedCluster(false)
	require.NoError(t, guard().Delete(t.Context(), call), "its bootstrap is not over")
	s.seedCluster(true)
	require.ErrorContains(t, guard().Delete(t.Context(), call), "refusing to destroy a part of a live cluster")
}

func TestTheGuardNamesWhatAReplacementWouldTake(t *testing.T) {
	s := newScene(t)
	s.seedCluster(true)
	for input, want := range map[string]string{"foundation": "what a live cluster stands on", "machineSets": "a MachineSet"} {
		call := s.call()
		call.OldInputs = property.Map{"resourceGroup": "rg", "infraId": "c1", input: []any{"id"}}
		call.Inputs = property.Map{"resourceGroup": "rg", "infraId": "c1", input: property.Unknown{}}
		_, err := guard().Diff(t.Context(), call)
		require.ErrorContains(t, err, want)
	}
}

func TestASweeperIsPointedElsewhereOnlyBeforeTheInstallBegins(t *testing.T) {
	s := newScene(t)
	call := s.call()
	call.Declared = true
	call.OldInputs = property.Map{"resourceGroup": "rg", "infraId": "c1", "ownerId": "owner"}
	call.Inputs = property.Map{"resourceGroup": "other", "infraId": "c1", "ownerId": "owner"}
	changes, err := sweeper().Diff(t.Context(), call)
	require.NoError(t, err)
	assert.Empty(t, changes)

	s.seedCluster(false)
	_, err = sweeper().Diff(t.Context(), call)
	require.ErrorContains(t, err, "refusing to give this Sweeper another cluster")
}

func TestTheInstallAssetsOfALiveClusterGoOnlyWithAWholeDestroy(t *testing.T) {
	s := newScene(t)
	s.seedCluster(true)
	call := s.call()
	call.Inputs = property.Map{"resourceGroup": "rg", "infraId": "c1"}
	require.NoError(t, installAssets().Delete(t.Context(), call), "a state from before the guards can still be destroyed")
	call.Guarded = true
	require.ErrorContains(t, installAssets().Delete(t.Context(), call), "its only admin credentials")
}
