package compat

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// That release read the folder only at the install, so the folder may since have changed with no effect.
func TestTheFirstUpOnlyRecordsAReleasedStacksFolder(t *testing.T) {
	t.Parallel()
	s := readFixture(t, "testdata/9940dc7/manifests"+fixtureSuffix).open(t)
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(s.Dir, manifestsDir, name), []byte(text), 0o600))
	}
	sites := func() map[string]string {
		found := map[string]string{}
		for _, notes := range rig.Objects[corev1.ConfigMap](s.Stamp, "configmaps/default/") {
			found[notes.Name] = notes.Data["site"]
		}
		return found
	}
	write("edited.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: edited}, data: {site: west}}")
	write("nodes.yaml", `{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, spec: {kernelArguments: [quiet]},
  metadata: {name: 50-site, labels: {machineconfiguration.openshift.io/role: worker}}}`)
	write("proxy.yaml", "{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}}")
	require.NoError(t, os.Remove(filepath.Join(s.Dir, manifestsDir, "dropped.yaml")))
	causes := rolloutCauses(t, s)

	output := s.Up()
	assert.Contains(t, output, "edited.yaml, line 1: ConfigMap default/edited differs from the cluster")
	assert.Contains(t, output, "nodes.yaml, line 1: MachineConfig 50-site differs from the cluster")
	assert.Contains(t, output, "proxy.yaml, line 1: gives Proxy cluster")
	assert.NotContains(t, output, "kept.yaml")
	assert.Equal(t, causes, rolloutCauses(t, s))
	assert.Equal(t, map[string]string{"kept": "east", "edited": "east", "dropped": "east"}, sites())

	require.NoError(t, os.Remove(filepath.Join(s.Dir, manifestsDir, "kept.yaml")))
	assert.Contains(t, s.Up(), "nodes will reboot: every worker")
	assert.Equal(t, map[string]string{"edited": "west", "dropped": "east"}, sites())
}
