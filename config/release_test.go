package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text/texttest"
)

var digest = strings.Repeat("a", 64)

func signatureFile(digest string) string {
	return `apiVersion: v1
kind: ConfigMap
metadata:
  name: mirrored-release-signatures
binaryData:
  sha256-` + digest + `-1: c2lnbmVk
`
}

func withSignatures(t *testing.T, file []byte) string {
	return `cluster: {version: 4.21.3, releaseImage: "r@sha256:` + digest + `", releaseSignatureFile: "` + writeFile(t, "signature", file) + `"}`
}

func TestSignaturesAreReadHoweverTheyWereSaved(t *testing.T) {
	files := texttest.Saves(signatureFile(digest))
	files["JSON"] = []byte(`{"kind":"ConfigMap","binaryData":{"sha256-` + digest + `-1":"c2lnbmVk"}}`)
	for way, file := range files {
		cfg, err := load(t, withSignatures(t, file))
		require.NoError(t, err, way)
		assert.Equal(t, map[string]string{"sha256-" + digest + "-1": "c2lnbmVk"}, cfg.Cluster.ReleaseSignatures, way)
	}
}

func TestEachFaultOfAnUpdateGetsOneMessage(t *testing.T) {
	requireOneProblemEach(t, [][2]string{
		{`cluster: {version: "4.21"}`, `cluster.version: is "4.21"`},
		{`cluster: {channel: stable}`, `cluster.channel: is "stable"`},
		{`cluster: {acknowledge: [all]}`, `cluster.acknowledge[0]: is "all"`},
		{withSignatures(t, []byte("kind: ImageDigestMirrorSet")), "cluster.releaseSignatureFile: is not a ConfigMap"},
		{withSignatures(t, []byte("kind: ConfigMap")), "cluster.releaseSignatureFile: has no signature: none"},
		{withSignatures(t, []byte(signatureFile(strings.Repeat("b", 64)))), "cluster.releaseSignatureFile: has no signature for the digest"},
	})
}

func TestOKDsAndNightlyVersionsAreAccepted(t *testing.T) {
	for _, version := range []string{"4.19.0-okd-scos.10", "4.20.0-0.nightly-2025-10-02-101112"} {
		assert.Equal(t, version, mustLoad(t, `cluster: {version: `+version+`}`).Cluster.Version)
	}
}
