package config

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOCMirrorsFolderIsTakenAsItIs(t *testing.T) {
	ours, other := strings.Repeat("a", 64), strings.Repeat("b", 64)
	signatures := `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "openshift-config-managed", "name": "mirrored-release-signatures"},
  "binaryData": {"sha256-` + ours + `-1": "c2ln", "sha256-` + other + `-2": "c2ln"}}`
	const mirrors = `{apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet, metadata: {name: idms-release-0}, spec: {imageDigestMirrors: []}}`
	for inner, files := range map[string]map[string]string{
		"working-dir/cluster-resources/": {"idms-oc-mirror.yaml": mirrors, "signature-configmap.json": signatures, "signature-configmap.yaml": signatures},
		"":                               {"imageContentSourcePolicy.yaml": mirrors, "release-signatures/signature-sha256-a.json": signatures},
	} {
		folder := fstest.MapFS{inner + "mapping.txt": {}}
		for name, text := range files {
			folder[inner+name] = &fstest.MapFile{Data: []byte(text)}
		}
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, folder))

		cfg := mustLoad(t, fmt.Sprintf(`cluster: {mirrorResourcesDir: %q, version: 4.21.1, releaseImage: "quay.io/release@sha256:%s"}`, dir, ours))
		assert.Equal(t, files, cfg.Cluster.MirrorResources)
		assert.Equal(t, []string{"sha256-" + ours + "-1"}, slices.Collect(maps.Keys(cfg.Cluster.ReleaseSignatures)))
		assert.Empty(t, cfg.Warnings)
	}
}

func TestASecretsValuesAreKeptAsTheyAre(t *testing.T) {
	cfg := mustLoad(t, `cluster: {secrets: [{namespace: a, name: b, data: {tls.key: " padded\n"}}]}`)
	assert.Equal(t, map[string]string{"tls.key": " padded\n"}, cfg.Cluster.Secrets[0].Data)

	requireOneProblemEach(t, [][2]string{
		{`cluster: {secrets: [{name: b, data: {c: hunter2}}]}`, "cluster.secrets[0].namespace: is required"},
		{`cluster: {secrets: [{namespace: a, name: b}]}`, "cluster.secrets[0].data: is required"},
		{`cluster: {secrets: [{namespace: a, name: b, data: {"hunter2!": c}}]}`, "cluster.secrets[0].data: has a key that is not"},
		{`cluster: {secrets: [{namespace: a, name: b, data: {c: d}}, {namespace: a, name: b, data: {e: f}}]}`, "cluster.secrets[1].name: is that of an earlier entry"},
		{`workers: [{name: a, preemptible: {}}]`, "workers[0].preemptible: is not a known key; the keys here are"},
	})
}
