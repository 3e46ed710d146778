package manifest

import (
	"encoding/json"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// patched returns what a patch makes of a live object.
func patched[T any](t *testing.T, live T, patch Object) (result T) {
	document, err := json.Marshal(live)
	require.NoError(t, err)
	document, err = jsonpatch.MergePatch(document, patch.JSON)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(document, &result))
	return result
}

func TestAMachineSetLosesOurFormerMarksAndKeepsOthersLabels(t *testing.T) {
	var live machinev1.MachineSet
	live.Spec.Template.Spec.Labels = map[string]string{"old": "1", "theirs": "1"}
	live.Spec.Template.Spec.Taints = []corev1.Taint{{Key: "old"}}
	wanted := schema.MachineSet{InfraID: "c1", Pool: spec.Pool{Name: "a"}, Labels: map[string]string{"new": ""}, ProviderSpec: `{"vmSize":"A"}`}
	patch, err := MachineSet(wanted, map[string]string{"old": "1"}, "east")
	require.NoError(t, err)

	set := patched(t, live, patch)
	assert.Equal(t, "c1-a", set.Name)
	assert.Equal(t, new(int32(0)), set.Spec.Replicas, "zero is sent, where the API's default would be one")
	assert.Equal(t, map[string]string{"new": "", "theirs": "1"}, set.Spec.Template.Spec.Labels)
	assert.Empty(t, set.Spec.Template.Spec.Taints)
	assert.Subset(t, set.Spec.Template.Labels, set.Spec.Selector.MatchLabels)

	var machine machinev1.AzureMachineProviderSpec
	require.NoError(t, json.Unmarshal(set.Spec.Template.Spec.ProviderSpec.Value.Raw, &machine))
	assert.Equal(t, []string{"A", "east", "worker-user-data"}, []string{machine.VMSize, machine.Location, machine.UserDataSecret.Name})
}

func TestTheRouterMovesToInfraNodesAndBack(t *testing.T) {
	place := func(live operatorv1.IngressController, onInfra bool) operatorv1.IngressController {
		patches, err := InfraPlacement(schema.InfraPlacement{Taints: []spec.Taint{{Key: "infra", Effect: "NoSchedule"}}}, onInfra)
		require.NoError(t, err)
		require.Len(t, patches, 1, "a cluster without a registry gets no patch for one")
		return patched(t, live, patches[0])
	}
	moved := place(operatorv1.IngressController{}, true)
	assert.Equal(t, map[string]string{spec.InfraLabel: ""}, moved.Spec.NodePlacement.NodeSelector.MatchLabels)
	assert.Equal(t, []corev1.Toleration{{Key: "infra", Effect: "NoSchedule"}}, moved.Spec.NodePlacement.Tolerations)
	assert.Equal(t, &operatorv1.NodePlacement{}, place(moved, false).Spec.NodePlacement)
}

func TestAnAcknowledgementIsTakenBackOnlyIfItWasOurs(t *testing.T) {
	live := corev1.ConfigMap{Data: map[string]string{"ours": "true", "by-hand": "true"}}
	live.Annotations = map[string]string{AcknowledgedAnnotation: "ours"}
	patches, err := UpdateTerms(spec.UpdateTerms{Acknowledge: []string{"ours"}}, spec.UpdateTerms{})
	require.NoError(t, err)
	require.Len(t, patches, 1)
	acks := patched(t, live, patches[0])
	assert.Equal(t, map[string]string{"by-hand": "true"}, acks.Data)
	assert.Empty(t, acks.Annotations)
}
