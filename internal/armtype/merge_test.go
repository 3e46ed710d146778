package armtype

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
)

// retag returns what a change of our tags sends back for a live resource.
func retag(token string, live, ours object) object {
	k := WithToken("azure-native:" + token)
	before, _ := k.Body(ours, "")
	after, _ := k.Body(property.Overlay(ours, object{"tags": object{"added": "yes"}}, []string{"tags"}), "")
	sent, _ := k.shape.merge(live, before, after).(object)
	return sent
}

func TestAnUpdateKeepsFieldsThatOthersSetInOurEntries(t *testing.T) {
	live := parse(t, `
properties:
  macAddress: 001DD8B700FC
  enableAcceleratedNetworking: true
  ipConfigurations:
  - name: ours
    properties: {subnet: {id: /subnet}, applicationSecurityGroups: [{id: /group}], loadBalancerBackendAddressPools: [{id: /router}]}`)
	assert.Equal(t, parse(t, `
enableAcceleratedNetworking: true
ipConfigurations:
- name: ours
  properties: {subnet: {id: /subnet}, applicationSecurityGroups: [{id: /group}], loadBalancerBackendAddressPools: [{id: /router}]}`),
		retag("network:NetworkInterface", live, parse(t, `ipConfigurations: [{name: ours, subnet: {id: /subnet}}]`))[properties])
}

func TestAnUpdateSendsBackAllThatTheRecordedCloudControllerWrote(t *testing.T) {
	recording, err := os.ReadFile(corpus.Path(t, "DATA_DIR", "cloud-controller-4.19", "puts.jsonl"))
	require.NoError(t, err)
	// Ours is one entry that is there already, so that each list is merged and not just copied.
	ours := map[string]object{
		"network:NetworkSecurityGroup": parse(t, `securityRules: [{name: apiserver_in, priority: 101}]`),
		"network:NetworkInterface":     parse(t, `ipConfigurations: [{name: pipConfig, privateIPAllocationMethod: Dynamic}]`),
		"network:LoadBalancer":         parse(t, `{frontendIPConfigurations: [], backendAddressPools: [], probes: [], loadBalancingRules: []}`),
	}
	checked := 0
	for line := range bytes.Lines(recording) {
		var put struct{ Body object }
		require.NoError(t, json.Unmarshal(line, &put))
		for token, inputs := range ours {
			if resourceType := property.Text(put.Body, "type"); resourceType == "" || !strings.Contains(WithToken("azure-native:"+token).path, resourceType+"/") {
				continue
			}
			want, _ := resend(put.Body[properties]).(object)
			delete(want, "virtualMachine") // read-only
			assert.Equal(t, want, retag(token, put.Body, inputs)[properties], property.Text(put.Body, "name"))
			checked++
		}
	}
	assert.Equal(t, 12, checked)
}

type definition struct {
	Properties map[string]struct{ ReadOnly bool }
}

func TestAnUpdateKeepsEveryNetworkFieldThatThePinnedVersionLetsOthersSet(t *testing.T) {
	files, err := filepath.Glob(corpus.Path(t, "SWAGGER_DIR", "network", "resource-manager", "Microsoft.Network", "stable", "2018-11-01", "*.json"))
	require.NoError(t, err)
	definitions := map[string]definition{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		var document struct{ Definitions map[string]definition }
		require.NoError(t, json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &document), path.Base(file))
		maps.Copy(definitions, document.Definitions)
	}
	// The documents do not mark these as read-only, but the stamp fills them in.
	filledIn := []string{
		"provisioningState", "resourceGuid", "defaultSecurityRules", "ipAddress", "macAddress", "primary",
		"resourceNavigationLinks", "serviceAssociationLinks",
	}
	for name, fields := range map[string]shape{
		"VirtualNetwork":                  WithToken("azure-native:network:VirtualNetwork").shape[properties],
		"NetworkSecurityGroup":            WithToken("azure-native:network:NetworkSecurityGroup").shape[properties],
		"PublicIPAddress":                 WithToken("azure-native:network:PublicIPAddress").shape[properties],
		"Subnet":                          subnet,
		"SecurityRule":                    securityRule,
		"LoadBalancer":                    loadBalancer,
		"FrontendIPConfiguration":         loadBalancer["frontendIPConfigurations"][properties],
		"BackendAddressPool":              loadBalancer["backendAddressPools"][properties],
		"Probe":                           loadBalancer["probes"][properties],
		"LoadBalancingRule":               loadBalancer["loadBalancingRules"][properties],
		"OutboundRule":                    loadBalancer["outboundRules"][properties],
		"InboundNatRule":                  loadBalancer["inboundNatRules"][properties],
		"NetworkInterface":                networkInterface,
		"NetworkInterfaceIPConfiguration": networkInterface["ipConfigurations"][properties],
	} {
		documented := definitions[name+"PropertiesFormat"].Properties
		require.NotEmpty(t, documented, name)
		for field, described := range documented {
			if !described.ReadOnly && !slices.Contains(filledIn, field) {
				live := object{field: "theirs"}
				assert.Equal(t, live, fields.mergeObject(live, object{}, object{}), name)
			}
		}
		for field := range fields {
			assert.Contains(t, documented, field, "we may send %s only what the version has", name)
		}
	}
}
