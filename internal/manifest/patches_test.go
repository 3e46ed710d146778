package manifest

import (
	"encoding/json"
	"testing"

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
