package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestAnImportedInstallConfigPreviews(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, "")
	s.SeedZone("dns", "example.test")
	s.Unset("STAMP_CA_FILE", "PULUMI_STACK")
	source := rig.WriteFile(t, "install-config.yaml", `
apiVersion: v1
metadata: {name: imported}
baseDomain: example.test
featureSet: TechPreviewNoUpgrade
compute: [{name: worker, replicas: 2}]
imageDigestSources: [{source: quay.io/a, mirrors: [m.test/a, n.test/a]}]
platform: {azure: {cloudName: AzureStackCloud, region: east, armEndpoint: "`+s.Endpoint()+`", baseDomainResourceGroupName: dns}}
pullSecret: '{"auths":{"r":{"auth":"`+rig.PullAuth+`"}}}'
sshKey: `+ed25519Key+`
additionalTrustBundle: |
  `+strings.ReplaceAll(s.Config().CABundle, "\n", "\n  "))
	output, err := s.Command("import-install-config", "east", source).CombinedOutput()
	require.NoError(t, err, string(output))
	assert.True(t, strings.HasSuffix(string(output), "Not carried over:\n  featureSet\n"), string(output))

	written, err := os.ReadFile(filepath.Join(s.Dir, "Pulumi.east.yaml"))
	require.NoError(t, err)
	assert.Regexp(t, `pullSecret:\s+secure: `, string(written))
	assert.NotContains(t, string(written), rig.PullAuth)
	assert.Regexp(t, `VirtualMachine imported-\w+-worker-1 create`, s.Run("preview", "--stack", "east"))

	output, err = s.Command("import-install-config", "east", source).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "has config already")
}
