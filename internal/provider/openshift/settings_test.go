package openshift

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

func TestWhatIsNoLongerWantedGoesAsItsRowSays(t *testing.T) {
	ours, err := manifest.TrustBundle("PEM")
	require.NoError(t, err)
	ntp := kube.MachineConfigs.Named("99-worker-azurestack-ntp").Path()
	applied := map[string]string{ntp: "1", kube.RouterService.Path(): "1", pointerKey: "1", ours.Path(): ours.Digest()}

	for name, tc := range map[string]struct {
		bundle   string
		want     []string
		warnings int
	}{
		"a trust bundle that is as we wrote it goes": {bundle: "PEM", want: []string{ours.Path(), ntp}},
		"one that somebody has edited stays":         {bundle: "PEM and theirs", want: []string{ntp}, warnings: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			clustertest.Put(s.api, kube.TrustBundle, corev1.ConfigMap{Data: map[string]string{kube.CABundleKey: tc.bundle}})
			settings, err := toRemove(t.Context(), settingsStep{Call: s.call()}, s.api.Client, applied, nil)
			require.NoError(t, err)
			var paths []string
			for _, setting := range settings {
				paths = append(paths, setting.Path())
			}
			assert.Equal(t, tc.want, paths)
			assert.Len(t, s.warnings, tc.warnings)
		})
	}
}

func TestOnlyTheSettingThatChangedIsWritten(t *testing.T) {
	s := newScene(t)
	clustertest.Put(s.api, kube.ClusterVersion, configv1.ClusterVersion{})
	step := settingsStep{Call: s.call(), In: schema.ClusterSettings{InfraID: "c1", ResourceGroup: "rg", Timeout: "1m"}}
	step.In.Settings.PullSecret = "first"
	var err error
	step.Out, err = s.clusters.applySettings(t.Context(), step)
	require.NoError(t, err)
	assert.False(t, s.clusters.settingsDiffer(t.Context(), step))
	before := len(s.api.Writes())

	step.In.Settings.PullSecret = "second"
	assert.True(t, s.clusters.settingsDiffer(t.Context(), step))
	_, err = s.clusters.applySettings(t.Context(), step)
	require.NoError(t, err)
	assert.Equal(t, []string{"PATCH " + kube.PullSecret.Path()}, s.api.Writes()[before:])
}
