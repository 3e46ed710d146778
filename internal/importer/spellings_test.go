package importer

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// convert adds fields to the least that is an install-config for a stamp, and returns the settings that they cause.
func convert(t *testing.T, platformFields, otherFields string) (map[string]string, Result) {
	result, err := Convert("platform: {azure: {cloudName: AzureStackCloud, " + platformFields + "}}\n" + otherFields)
	require.NoError(t, err)
	settings := map[string]string{}
	for _, s := range result.Settings {
		assert.NotContains(t, settings, s.Path)
		settings[s.Path] = s.Value
	}
	delete(settings, "workers[0].name")
	return settings, result
}

func TestKeysAreReadInAnyLetterCase(t *testing.T) {
	withoutSecret, _, _ := strings.Cut(installConfig, "pullSecret")
	want, err := Convert(withoutSecret)
	require.NoError(t, err)
	for _, respell := range []func(string) string{strings.ToLower, strings.ToUpper} {
		got, err := Convert(regexp.MustCompile(`\w+:`).ReplaceAllStringFunc(withoutSecret, respell))
		require.NoError(t, err)
		assert.Equal(t, want.Settings, got.Settings)
		assert.Len(t, got.Left, len(want.Left))
		assert.Contains(t, got.Left, respell("controlPlane.hyperthreading"), "as the file spells it")
	}
}

func TestRedHatsSpellingOfTheImageAndTheOlderNetworkKeysAreRead(t *testing.T) {
	const blob = "https://images.blob.east.stamp.test/vhd/rhcos-azurestack.x86_64.vhd"
	settings, result := convert(t, `clusterOSimage: "`+blob+`"`, `
apiVersion: v1beta4
networking:
  type: ovnkubernetes
  machineCIDR: 10.44.0.0/20
  serviceCIDR: 172.31.0.0/16
  clusterNetworks: [{cidr: 10.132.0.0/14, hostSubnetLength: 9}]
imageContentSources: [{source: quay.io/unmirrored}, {source: quay.io/a, mirrors: [m.test/a, n.test/a]}]`)
	assert.Equal(t, map[string]string{
		"image.blobUrl":                 blob,
		"network.machineCidr":           "10.44.0.0/20",
		"network.serviceCidr":           "172.31.0.0/16",
		"network.podCidr":               "10.132.0.0/14",
		"cluster.mirrors[0].source":     "quay.io/a",
		"cluster.mirrors[0].mirrors[0]": "m.test/a",
		"cluster.mirrors[0].mirrors[1]": "n.test/a",
	}, settings)
	assert.Equal(t, []string{"imageContentSources[0].source"}, result.Left)
}

func TestACurrentKeyWinsOverAnOlderOne(t *testing.T) {
	settings, result := convert(t,
		`controlPlaneSubnet: masters, computeSubnet: old, subnets: [{name: first, role: node}, {name: second, role: node}]`,
		`networking: {machineCIDR: 10.1.0.0/16, machineNetwork: [{cidr: 10.2.0.0/16}]}`)
	assert.Equal(t, map[string]string{
		"network.machineCidr":           "10.2.0.0/16",
		"network.existing.masterSubnet": "masters",
		"network.existing.workerSubnet": "first",
	}, settings)
	assert.Equal(t, []string{"networking.machineCIDR", "platform.azure.computeSubnet", "platform.azure.subnets[1].name", "platform.azure.subnets[1].role"}, result.Left)
}

func TestTheDiskOfRedHatsSampleIsCutToWhatAStampMakes(t *testing.T) {
	settings, result := convert(t, "", `
controlPlane: {platform: {azure: {osDisk: {diskSizeGB: 1024, diskType: premium_LRS}}}}
compute: [{name: worker, platform: {azure: {osDisk: {diskSizeGB: 512}}}}]`)
	assert.Equal(t, map[string]string{"controlPlane.diskSizeGB": "1023", "controlPlane.diskType": "premium_LRS", "workers[0].diskSizeGB": "512"}, settings)
	assert.Equal(t, []string{"controlPlane.diskSizeGB: is 1023 and not 1024, since a stamp's system disks have 128 to 1023 GB"}, result.Changed)
}

func TestADiskSizeOfZeroFallsBackToTheDefaultPlatform(t *testing.T) {
	settings, result := convert(t, `defaultMachinePlatform: {osDisk: {diskSizeGB: 120}}`, `controlPlane: {platform: {azure: {osDisk: {diskSizeGB: 0}}}}`)
	assert.Equal(t, map[string]string{"controlPlane.diskSizeGB": "128", "workers[0].diskSizeGB": "128"}, settings)
	assert.Len(t, result.Changed, 2)
	assert.Empty(t, result.Left)
}

func TestValuesAreReadAsYAMLOnePointOne(t *testing.T) {
	settings, _ := convert(t, "", "fips: Yes\ncontrolPlane: {replicas: 3.0}\ncompute: [{replicas: 0x10}]")
	assert.Equal(t, map[string]string{"cluster.fips": "true", "controlPlane.replicas": "3", "workers[0].replicas": "16"}, settings)
}

func TestAMergedKeyGivesWayWhole(t *testing.T) {
	settings, _ := convert(t, "", `
controlPlane: {platform: {azure: &big {type: Standard_DS5_v2, osDisk: {diskSizeGB: 512}}}}
compute: [{platform: {azure: {<<: [{type: Standard_F8s_v2}, *big], osDisk: {diskType: Standard_LRS}}}}]`)
	assert.Equal(t, map[string]string{
		"controlPlane.vmSize": "Standard_DS5_v2", "controlPlane.diskSizeGB": "512",
		"workers[0].vmSize": "Standard_F8s_v2", "workers[0].diskType": "Standard_LRS",
	}, settings)
}

func TestAKeyWithADotIsNotReadAsAPath(t *testing.T) {
	settings, result := convert(t, "", "metadata.name: prod")
	assert.Empty(t, settings)
	assert.Equal(t, []string{`"metadata.name"`}, result.Left)
}

func TestTheImagesSASStaysOutOfTheStackFile(t *testing.T) {
	settings, result := convert(t, `clusterOSImage: "https://a.blob.east.stamp.test/c/b.vhd?sig=hunter2"`, "")
	assert.Equal(t, map[string]string{"image.blobUrl": "https://a.blob.east.stamp.test/c/b.vhd"}, settings)
	require.Len(t, result.Changed, 1)
	assert.NotContains(t, result.Changed[0], "hunter2")
}

func TestABaselineBecomesAListOfCapabilities(t *testing.T) {
	for given, want := range map[string][]string{
		"v4.11, additionalEnabledCapabilities: [Console, MachineAPI]": {"Console", "MachineAPI", "baremetal", "marketplace", "openshift-samples"},
		"vCurrent, additionalEnabledCapabilities: [Console]":          nil,
		"None": {"Ingress"},
	} {
		settings, result := convert(t, "", "capabilities: {baselineCapabilitySet: "+given+"}")
		assert.Equal(t, want, slices.Sorted(maps.Values(settings)), given)
		assert.Empty(t, result.Left, given)
	}
	settings, result := convert(t, "", "capabilities: {baselineCapabilitySet: v9.9}")
	assert.Empty(t, settings)
	assert.Equal(t, []string{"capabilities.baselineCapabilitySet"}, result.Left)
}

func TestAFileThatSaysAThingTwiceIsRefused(t *testing.T) {
	for extra, want := range map[string]string{
		"PullSecret: hunter2": "has both pullSecret and PullSecret",
		"imageContentSources: [{source: a.test}]\nimageDigestSources: [{source: b.test}]": "has both imageContentSources and imageDigestSources",
	} {
		_, err := Convert(installConfig + extra)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
