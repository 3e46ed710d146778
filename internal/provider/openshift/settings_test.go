package openshift

import (
	"net/http"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// settled returns the step of a run after one that applied the settings.
func settled(t *testing.T, s *scene) settingsStep {
	clustertest.Put(s.api, kube.ClusterVersion, configv1.ClusterVersion{})
	step := settingsStep{Call: s.call(), In: schema.ClusterSettings{InfraID: "c1", ResourceGroup: "rg", Timeout: "1m"}}
	step.Declared = true
	step.In.Settings.PullSecret = `{"auths":{"first":{}}}`
	step.In.Installed = map[string]string{schema.LiveManifestsKey: "1"}
	var err error
	step.Out, err = s.clusters.applySettings(t.Context(), step)
	require.NoError(t, err)
	step.Old = step.In
	s.warnings = nil
	return step
}

func (s *scene) differing(t *testing.T, step settingsStep) []string {
	differing, err := s.clusters.lookAtSettings(t.Context(), step)
	require.NoError(t, err)
	return differing
}

func TestOnlyTheSettingThatChangedIsWritten(t *testing.T) {
	s := newScene(t)
	step := settled(t, s)
	assert.Empty(t, s.differing(t, step))
	before := len(s.api.Writes())

	step.In.Settings.PullSecret = `{"auths":{"second":{}}}`
	assert.Equal(t, []string{kube.PullSecret.String()}, s.differing(t, step))
	assert.Empty(t, s.warnings, "a new pull secret reboots no node")
	_, err := s.clusters.applySettings(t.Context(), step)
	require.NoError(t, err)
	record := "PATCH " + converge.LedgerSecret(settingsLedger).Path()
	assert.Equal(t, []string{record, "PATCH " + kube.PullSecret.Path(), record}, s.api.Writes()[before:])
}

func TestAClusterThatDoesNotAnswerIsNotTakenForGoneOrForInOrder(t *testing.T) {
	s := newScene(t)
	step := settled(t, s)
	s.api.Intercept = func(*http.Request) int { return http.StatusBadGateway }
	assert.Empty(t, s.differing(t, step), "a preview works without it")
	assert.Contains(t, s.warnings[0], "network.apiAllowedCidrs")

	step.Declared = false
	assert.Equal(t, []string{unread}, s.differing(t, step), "a drift check fails")
}

func TestANewProgramLeavesDriftThatWouldRebootToItsSecondRun(t *testing.T) {
	s := newScene(t)
	step := settled(t, s)
	step.In.Installed = nil
	step.Out.Recorded = false
	require.NoError(t, s.api.Client.Delete(t.Context(), converge.LedgerSecret(settingsLedger).Key))
	clustertest.Put(s.api, kube.Proxy, configv1.Proxy{Spec: configv1.ProxySpec{HTTPProxy: "http://by-hand"}})

	var err error
	step.Out, err = s.clusters.applySettings(t.Context(), step)
	require.NoError(t, err)
	assert.NotEmpty(t, clustertest.Get(s.api, kube.Proxy).Spec.HTTPProxy)
	require.Len(t, s.warnings, 1)
	assert.Contains(t, s.warnings[0], "Proxy cluster differs from the stack file. This run leaves it")

	assert.Equal(t, []string{kube.Proxy.String()}, s.differing(t, step))
	assert.Contains(t, s.warnings, schema.RebootNotice+"every node, one of each pool at a time, for Proxy cluster")
}
