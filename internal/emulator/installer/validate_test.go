package installer

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"
)

const (
	publicKey   = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"
	validConfig = `
apiVersion: v1
metadata: {name: demo}
baseDomain: example.test
pullSecret: '{"auths":{"r.test":{"auth":"YTpi"}}}'
platform: {azure: {cloudName: AzureStackCloud, armEndpoint: "https://management.east.stamp.test", region: east, baseDomainResourceGroupName: dns}}`
)

func parseEdited(t *testing.T, edits, release string) error {
	base, err := yaml.YAMLToJSON([]byte(validConfig))
	require.NoError(t, err)
	patch, err := yaml.YAMLToJSON([]byte(edits))
	require.NoError(t, err)
	merged, err := jsonpatch.MergePatch(base, patch)
	require.NoError(t, err)
	_, err = parseConfig(merged, release)
	return err
}

func withCapabilities(names string) string {
	return `capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress, CloudCredential, CloudControllerManager, ` + names + `]}`
}

func TestTheStandInAcceptsWhatTheInstallerDoes(t *testing.T) {
	for _, edits := range []string{
		`metadata: {name: lab.east}`,
		`metadata: {name: ` + strings.Repeat("a", 54) + `}`,
		`baseDomain: example.test.`,
		`pullSecret: '{"auths":{"r.test":{"auth":""},"s.test":{"credsStore":"pass"}}}'`,
		`sshKey: "` + publicKey + `\n\nrestrict ` + publicKey + `"`,
		`proxy: {httpsProxy: "http://CORP%5Csvc:pw@10.0.0.9:3128", noProxy: "*"}`,
		`proxy: {httpProxy: "http://proxy.test", noProxy: ".corp.test.,192.0.2.0/24,2001:db8::1"}`,
		`imageDigestSources: [{source: quay.io, mirrors: ["mirror.test:5000", "Mirror.test/a", "mirror:5000/a", localhost/a]}]`,
	} {
		for _, release := range []string{"4.16.0", "5.0.0-ec.6"} {
			assert.NoError(t, parseEdited(t, edits, release), "%s on %s", edits, release)
		}
	}
}

func TestTheStandInRefusesWhatTheInstallerDoes(t *testing.T) {
	t.Setenv(FIPSVariable, "")
	for _, tc := range []struct {
		edits, field string
		// refusedBy and acceptedBy are releases on either side of a change.
		refusedBy, acceptedBy string
	}{
		{edits: `metadata: {name: ` + strings.Repeat("a", 55) + `}`, field: "metadata.name"},
		{edits: `metadata: {name: a..b}`, field: "metadata.name"},
		{edits: `metadata: {name: exchange}`, field: "metadata.name", refusedBy: "4.22.0", acceptedBy: "4.21.9"},
		{edits: `baseDomain: Example.test`, field: "baseDomain"},
		{edits: `fips: true`, field: "fips"},
		{edits: `publish: internal`, field: "publish"},
		{edits: `additionalTrustBundle: "not PEM"`, field: "additionalTrustBundle"},
		{edits: `pullSecret: '{"auths":{"r.test":{"username":"a","password":"b"}}}'`, field: "pullSecret"},
		{edits: `sshKey: "# the team\n` + publicKey + `"`, field: "sshKey", acceptedBy: "4.19.0"},
		{edits: `networking: {machineNetwork: [{cidr: 0.0.0.0/16}]}`, field: "networking.machineNetwork[0]"},
		{edits: `networking: {serviceNetwork: [100.88.0.0/16]}`, field: "networking.serviceNetwork[0]", refusedBy: "4.19.0-rc.1", acceptedBy: "4.18.0"},
		{edits: `networking: {serviceNetwork: [172.0.0.0/11]}`, field: "networking.serviceNetwork[0]"},
		{edits: `networking: {clusterNetwork: [{cidr: 10.128.0.0/24, hostPrefix: 23}]}`, field: "networking.clusterNetwork[0].hostPrefix"},
		{edits: `proxy: {httpsProxy: "http://10.128.0.9:3128"}`, field: "proxy.httpsProxy"},
		{edits: `proxy: {httpProxy: "http://172.30.0.9:3128"}`, field: "proxy.httpProxy"},
		{edits: `proxy: {httpsProxy: "http://svc:1#2@proxy.test"}`, field: "proxy.httpsProxy"},
		{edits: `proxy: {httpProxy: "http://proxy.test", noProxy: "*,corp.test"}`, field: "proxy.noProxy"},
		{edits: `proxy: {httpProxy: "http://proxy.test", noProxy: ADFS.corp.test}`, field: "proxy.noProxy"},
		{edits: `imageDigestSources: [{source: quay.io/a, mirrors: [mirror/a]}]`, field: "imageDigestSources[0].mirrors[0]"},
		{edits: `imageDigestSources: [{source: Quay/a}]`, field: "imageDigestSources[0].source"},
		{edits: `imageDigestSources: [{source: quay.io/` + strings.Repeat("a", 250) + `}]`, field: "imageDigestSources[0].source"},
		{edits: `imageDigestSources: [{source: "quay.io/a:1"}]`, field: "imageDigestSources[0].source"},
		{edits: withCapabilities("OperatorLifecycleManagerV1"), field: "capabilities.additionalEnabledCapabilities[3]", refusedBy: "4.17.0", acceptedBy: "4.18.0"},
		{edits: withCapabilities("baremetal"), field: "additionalEnabledCapabilities", refusedBy: "4.16.0", acceptedBy: "4.17.0"},
		{edits: `controlPlane: {platform: {azure: {osDisk: {diskSizeGB: 1024}}}}`, field: "controlPlane.platform.azure.diskSizeGB"},
		{edits: `compute: [{name: worker, platform: {azure: {osDisk: {diskType: premium_LRS}}}}]`, field: "compute[0].platform.azure.diskType"},
		{
			edits: `platform: {azure: {networkResourceGroupName: g, virtualNetwork: v, controlPlaneSubnet: s, computeSubnet: s}}`,
			field: "platform.azure.subnets", acceptedBy: "4.19.0",
		},
	} {
		require.ErrorContains(t, parseEdited(t, tc.edits, cmp.Or(tc.refusedBy, "4.21.0")), "file: "+tc.field+": ", tc.edits)
		if tc.acceptedBy != "" {
			assert.NoError(t, parseEdited(t, tc.edits, tc.acceptedBy), tc.edits)
		}
	}
}

func TestTheFIPSStandInWantsAnRSAOrECDSAKey(t *testing.T) {
	t.Setenv(FIPSVariable, "1")
	require.NoError(t, parseEdited(t, `fips: true`, "4.21.0"))
	assert.ErrorContains(t, parseEdited(t, `{fips: true, sshKey: `+publicKey+`}`, "4.21.0"), "file: sshKey: ")
}
