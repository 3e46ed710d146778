package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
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

func TestAnImportedFileWithADottedNameAndOtherSpellingsInstalls(t *testing.T) {
	t.Parallel()
	// Masters with the disks of Red Hat's sample need more than a stamp's default quota.
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{Quotas: map[string]int{arm.QuotaPremiumDisks: 4096}}}, "")
	s.SeedZone("dns", "example.test")
	s.Unset("PULUMI_STACK")
	source := rig.WriteFile(t, "install-config.yaml", `
apiVersion: v1
metadata: {name: lab.east}
baseDomain: example.test
controlPlane: {platform: {azure: {osDisk: {diskSizeGB: 1024, diskType: premium_LRS}}}}
compute: [{name: worker, replicas: 1}]
networking: {machineCIDR: 10.44.0.0/20}
proxy: {httpsProxy: "http://`+guest.SiteProxy+`:3128", noProxy: "*"}
platform: {azure: {cloudname: AzureStackCloud, region: east, ARMEndpoint: "`+s.Endpoint()+`", baseDomainResourceGroupName: dns}}
pullSecret: '{"auths":{"releases.test":{"auth":"`+rig.PullAuth+`"},"mirror.site.test:8443":{"auth":""}}}'`)
	output, err := s.Command("import-install-config", "east", source).CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Contains(t, string(output), "Changed:\n  controlPlane.diskSizeGB: is 1023 and not 1024")
	assert.NotContains(t, string(output), "Not carried over")

	s.Env = append(s.Env, "PULUMI_STACK=east")
	s.Run("config", "set-all", "--path", "--plaintext", "dns.mode=node", "--plaintext", "dns.publishRecords=true",
		"--plaintext", "timeouts.bootstrap=2m", "--plaintext", "timeouts.node=2m", "--plaintext", "timeouts.cluster=2m")
	s.Up()
	outputs := s.Outputs()
	assert.Equal(t, "https://api.lab.east.example.test:6443", outputs.APIURL)
	assert.Regexp(t, `^lab-east-\w{5}$`, outputs.InfraID)
	assert.Regexp(t, `^10\.44\.`, outputs.APIIntAddress)
	assert.Len(t, s.ReadyNodes(), 4)
	assert.ElementsMatch(t, []string{"*.apps.lab.east", "api-int.lab.east", "api.lab.east", "www"}, rig.Names[*arm.Record](s.Stamp))
	assert.Contains(t, string(s.Guest(outputs.InfraID + "-worker-0").Files["/etc/dnsmasq.conf"]), "address=/apps.lab.east.example.test/")
	assert.Contains(t, object(s, "secrets/openshift-machine-config-operator/machine-config-server-tls"), `"api-int.lab.east.example.test"`)
	assert.Contains(t, object(s, "proxies/"), `"noProxy":"*"`)

	s.Destroy()
	assert.Equal(t, []string{"www"}, rig.Names[*arm.Record](s.Stamp))
}
