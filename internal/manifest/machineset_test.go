package manifest

import (
	"encoding/json"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func setOf(t *testing.T, replicas int, label string) Object {
	set, err := MachineSet(schema.MachineSet{
		InfraID:      "c1",
		Pool:         spec.Pool{Name: "a", Replicas: replicas},
		Labels:       map[string]string{label: ""},
		Taints:       []spec.Taint{{Key: label, Effect: "NoSchedule"}},
		ProviderSpec: `{"vmSize":"A"}`,
	}, "east")
	require.NoError(t, err)
	return set
}

func changed(t *testing.T, live machinev1.MachineSet, change SetChange) (machinev1.MachineSet, SetPatch) {
	if live.Name != "" {
		var err error
		change.Live, err = json.Marshal(live)
		require.NoError(t, err)
	}
	patch, err := change.Patch()
	require.NoError(t, err)
	return patched(t, live, patch.Object), patch
}

func TestANewMachineSet(t *testing.T) {
	set, _ := changed(t, machinev1.MachineSet{}, SetChange{Wanted: setOf(t, 0, "a"), Former: setOf(t, 0, "a")})
	assert.Equal(t, "c1-a", set.Name)
	assert.Equal(t, new(int32(0)), set.Spec.Replicas, "zero is sent, where the API's default would be one")
	assert.Subset(t, set.Spec.Template.Labels, set.Spec.Selector.MatchLabels)

	var machine machinev1.AzureMachineProviderSpec
	require.NoError(t, json.Unmarshal(set.Spec.Template.Spec.ProviderSpec.Value.Raw, &machine))
	assert.Equal(t, []string{"A", "east", "worker-user-data"}, []string{machine.VMSize, machine.Location, machine.UserDataSecret.Name})

	_, again := changed(t, set, SetChange{Wanted: setOf(t, 0, "a"), Former: setOf(t, 0, "a")})
	assert.Empty(t, again.Fields)
}

func TestAMachineSetLosesOnlyWhatWeGaveIt(t *testing.T) {
	old := setOf(t, 1, "old")
	// The state knows nothing of this change, as after a kill.
	set, _ := changed(t, machinev1.MachineSet{}, SetChange{Wanted: setOf(t, 3, "killed"), Former: old})
	theirs := corev1.Taint{Key: "theirs", Effect: "NoSchedule"}
	set.Spec.Template.Spec.Labels["theirs"] = "1"
	set.Spec.Template.Spec.Taints = append(set.Spec.Template.Spec.Taints, theirs)
	set.Spec.DeletePolicy = "Oldest"

	set, _ = changed(t, set, SetChange{Wanted: old, Former: old, KeepCount: true})
	assert.Equal(t, new(int32(1)), set.Spec.Replicas)
	assert.Equal(t, map[string]string{"old": "", "theirs": "1"}, set.Spec.Template.Spec.Labels)
	assert.ElementsMatch(t, []corev1.Taint{theirs, {Key: "old", Effect: "NoSchedule"}}, set.Spec.Template.Spec.Taints)
	assert.Equal(t, "Oldest", set.Spec.DeletePolicy)
}

func TestACountThatWasSetInTheCluster(t *testing.T) {
	old := setOf(t, 1, "a")
	set, _ := changed(t, machinev1.MachineSet{}, SetChange{Wanted: old, Former: old})
	set.Spec.Replicas = new(int32(2))
	for name, tc := range map[string]struct {
		change SetChange
		want   int
	}{
		"outlasts another change":       {change: SetChange{Wanted: setOf(t, 1, "b"), Former: old, KeepCount: true}, want: 2},
		"gives way to a new count":      {change: SetChange{Wanted: setOf(t, 5, "a"), Former: old, KeepCount: true}, want: 5},
		"is set back once it was shown": {change: SetChange{Wanted: old, Former: old}, want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			after, patch := changed(t, set, tc.change)
			assert.True(t, patch.Rescaled)
			assert.Equal(t, tc.want, patch.Replicas)
			assert.EqualValues(t, tc.want, *after.Spec.Replicas)
		})
	}
}
