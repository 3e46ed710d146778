package installer

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const awkward = "it's \"$(a)\": #b\n- `c` %s \\ {{d}}"

func request() Request {
	masters := spec.Pool{Replicas: 3, VMSize: "Standard_DS4_v2", DiskSizeGB: 1023, DiskType: spec.PremiumDisk}
	return Request{Cluster: manifest.Cluster{
		InfraID: "demo-ours1", ResourceGroup: "demo-rg",
		Settings: schema.Settings{
			PullSecret: awkward, SSHKey: awkward,
			ZoneID: "/subscriptions/s/resourceGroups/dns-rg/providers/Microsoft.Network/dnsZones/demo.example.test",
		},
		Topology: spec.Topology{
			Name: "demo", BaseDomain: "example.test", LoadBalancerSKU: "Basic", MachineCIDR: "10.0.0.0/16",
			ControlPlane: masters, Workers: []spec.Pool{{Replicas: 1}, {Replicas: 2}},
		},
		Stamp: schema.Stamp{
			ARMEndpoint: "https://management.east.stamp.test", Region: "east", CABundle: "<PEM>\n",
			Endpoints: spec.Endpoints{StorageSuffix: "other.test"},
		},
		Deployer: principal.Principal{SubscriptionID: "s", TenantID: "adfs", ClientID: "c", Secret: awkward},
	}}
}

func recorded(t *testing.T, name string) []byte {
	data, err := os.ReadFile(corpus.Path(t, "DATA_DIR", "installer-4.19", name))
	require.NoError(t, err)
	return data
}

// recordedFolder is what the real installer wrote, in a folder that may be edited.
func recordedFolder(t *testing.T, recording string) folder {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(corpus.Path(t, "DATA_DIR", recording))))
	return folder(dir)
}

func TestOurEditsOnTheRealInstallersManifests(t *testing.T) {
	t.Run("4.19", func(t *testing.T) { checkEdits(t, recordedFolder(t, "installer-4.19"), "demo-sfhcp") })
	t.Run("4.21", func(t *testing.T) { checkEdits(t, recordedFolder(t, "installer-4.21"), "demo-xgdpt") })
}

func checkEdits(t *testing.T, dir folder, recordedID string) {
	r := request()
	randomID, err := r.editManifests(dir)
	require.NoError(t, err)
	assert.Equal(t, recordedID, randomID)
	for _, name := range dir.glob("manifests/*", "openshift/*") {
		data, err := dir.read(name)
		require.NoError(t, err)
		assert.NotContains(t, string(data), randomID, name)
		assert.NotRegexp(t, `kind: (Machine|MachineSet|ControlPlaneMachineSet)\n`, string(data), name)
	}
	field := func(name string, path ...string) string {
		value, err := dir.field(name, path...)
		require.NoError(t, err)
		return value
	}
	assert.Equal(t, "demo-ours1", field(infrastructureFile, "status", "infrastructureName"))
	assert.Equal(t, "/subscriptions/s/resourceGroups/dns-rg/providers/Microsoft.Network/dnszones/demo.example.test", field(dnsFile, "spec", "publicZone", "id"))
	for _, want := range []string{`"loadBalancerSku": "basic"`, `"vnetName": "demo-ours1-vnet"`, `"cloudProviderBackoffDuration": 6`} {
		assert.Contains(t, field(cloudConfigFile, "data", "config"), want)
	}
	assert.Contains(t, field(cloudConfigFile, "data", "endpoints"), `"storageEndpointSuffix": "other.test"`)
	assert.Len(t, dir.glob("openshift/*-azurestack-endpoints.yaml"), 2)

	files := dir.glob("manifests/azurestack-secrets-*")
	assert.Len(t, files, 7)
	for _, name := range files {
		var secret corev1.Secret
		data, err := dir.read(name)
		require.NoError(t, err)
		require.NoError(t, yaml.UnmarshalStrict(data, &secret))
		assert.Equal(t, awkward, string(secret.Data["azure_client_secret"]))
	}
}

func TestInstallConfigSaysWhatTheRecordedOneDoes(t *testing.T) {
	var theirs, ours installConfig
	require.NoError(t, yaml.UnmarshalStrict(recorded(t, "install-config.yaml"), &theirs), "our field names are the installer's")
	data, err := request().installConfig()
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(data, &ours))
	assert.Equal(t, theirs.Platform, ours.Platform)
	assert.Equal(t, theirs.ControlPlane.Platform.Azure.OSDisk, ours.ControlPlane.Platform.Azure.OSDisk)
	assert.Equal(t, theirs.Compute[0].Replicas, ours.Compute[0].Replicas)
	assert.Equal(t, []string{theirs.TrustBundle, "Always", "Manual"}, []string{ours.TrustBundle, ours.TrustPolicy, ours.CredentialsMode})
}

func TestUsersTextStaysTextInInstallConfig(t *testing.T) {
	data, err := request().installConfig()
	require.NoError(t, err)
	var parsed installConfig
	require.NoError(t, yaml.UnmarshalStrict(data, &parsed))
	assert.Equal(t, []string{awkward, awkward}, []string{parsed.PullSecret, parsed.SSHKey})
}

func TestTheRealStreamGivesTheAzurestackImage(t *testing.T) {
	artifacts, err := ParseStream(recorded(t, "stream-excerpt.json"))
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(artifacts.AzureStack.Source, "-azurestack.x86_64.vhd.gz"))
	assert.True(t, strings.HasPrefix(artifacts.AzureStack.SHA256, "db6d4021"))
	assert.True(t, strings.HasPrefix(artifacts.AzureSHA256[0], "83b88a67"))
}

func TestTheSKUFollowsTheRelease(t *testing.T) {
	for printed, want := range map[string]string{"4.16.0": "Basic", "4.9.12": "Basic", "4.19.0-rc.1": "Standard", "4.22.3": "Standard", "5.0.0": "Standard"} {
		program := rig.WriteFile(t, "installer", "#!/bin/sh\nprintf './open shift-install "+printed+"\\nbuilt from commit 1.2.3\\n'")
		release, err := Installer{Path: program}.Release(t.Context())
		require.NoError(t, err)
		assert.EqualValues(t, printed, release)
		assert.Equal(t, want, release.Minor().LoadBalancerSKU, printed)
	}
}

func TestTheInstallerGetsItsOwnCredentialsAndLeavesNothing(t *testing.T) {
	report := rig.WriteFile(t, "report", "")
	program := rig.WriteFile(t, "installer", "#!/bin/sh\n{ cat \"$AZURE_AUTH_LOCATION\"; echo; cat; env; head -1 \"$SSL_CERT_FILE\"; } >"+report+"\necho level=fatal no >&2; exit 1")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("ARM_CLIENT_SECRET", "the deployer's")
	_, err := Installer{Path: program}.Generate(t.Context(), request())
	require.ErrorContains(t, err, "`openshift-install create manifests` failed (exit status 1):\n  level=fatal no")

	seen, err := os.ReadFile(report)
	require.NoError(t, err)
	credentials, rest, _ := strings.Cut(string(seen), "\n")
	var got principal.Principal
	require.NoError(t, json.Unmarshal([]byte(credentials), &got))
	assert.Equal(t, request().Deployer, got)
	assert.NotContains(t, rest, "the deployer's")
	assert.True(t, strings.HasSuffix(rest, "<PEM>\n"))
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}
