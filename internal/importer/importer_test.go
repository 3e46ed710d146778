package importer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text/texttest"
)

const installConfig = `---
# Our site.
apiVersion: v1
metadata: {name: prod, creationTimestamp: null}
controlPlane:
  name: master
  hyperthreading: Disabled
  platform: {azure: {osDisk: &disk {diskSizeGB: 256}}}
compute:
- name: worker
  platform: {azure: {type: Standard_F8s_v2, osDisk: {<<: *disk, diskType: Standard_LRS}}}
- name: edge
networking:
  machineNetwork: [{cidr: 10.1.0.0/16}, {cidr: 10.2.0.0/16}]
  clusterNetwork: [{hostPrefix: 24}]
capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress]}
platform:
  azure:
    cloudName: AzureStackCloud
    defaultMachinePlatform: {type: Standard_DS13_v2}
pullSecret: {"auths": {"r": {"auth": "YTpi"}}}
`

func TestEveryFieldIsCarriedOverOrListed(t *testing.T) {
	for how, data := range texttest.Saves(installConfig) {
		document, err := text.Decode(data)
		require.NoError(t, err, how)
		result, err := Convert(document)
		require.NoError(t, err, how)
		assert.Equal(t, Result{
			Settings: []Setting{
				{Path: "cluster.capabilities[0]", Value: "Ingress", Secret: false},
				{Path: "cluster.name", Value: "prod", Secret: false},
				{Path: "cluster.pullSecret", Value: `{"auths":{"r":{"auth":"YTpi"}}}`, Secret: true},
				{Path: "controlPlane.diskSizeGB", Value: "256", Secret: false},
				{Path: "controlPlane.vmSize", Value: "Standard_DS13_v2", Secret: false},
				{Path: "network.machineCidr", Value: "10.1.0.0/16", Secret: false},
				{Path: "workers[0].diskSizeGB", Value: "256", Secret: false},
				{Path: "workers[0].diskType", Value: "Standard_LRS", Secret: false},
				{Path: "workers[0].name", Value: "worker", Secret: false},
				{Path: "workers[0].vmSize", Value: "Standard_F8s_v2", Secret: false},
			},
			Left: []string{"compute[1].name", "controlPlane.hyperthreading", "networking.clusterNetwork[0].hostPrefix", "networking.machineNetwork[1].cidr"},
		}, result, how)
	}
}

func TestADoubtfulFileIsRefusedWithoutQuotingIt(t *testing.T) {
	for document, want := range map[string]string{
		"platform: {aws: {}}":                 "is not for Azure Stack Hub",
		installConfig + "pullSecret: hunter2": "at line 22; look for a repeated key",
		installConfig + "---\nname: hunter2":  "more than one YAML document",
		"hunter2":                             "is not a YAML map",
		"a: &a [*a]":                          "is not a YAML map",
		"":                                    "is not a YAML map",
		"a: 1\n\tpullSecret: hunter2 is indented": "is not a YAML map",
	} {
		_, err := Convert(document)
		require.ErrorContains(t, err, want, document)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(installConfig)
	f.Fuzz(func(t *testing.T, document string) {
		result, _ := Convert(document)
		for _, s := range result.Settings {
			assert.True(t, s.Secret || s.Path != "cluster.pullSecret")
		}
	})
}
