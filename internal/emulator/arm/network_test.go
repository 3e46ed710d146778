package arm

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const networkPath = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/"

// savedNetwork is in the form that the first release saved: no IP versions, and null for no rules.
const savedNetwork = `{"Resources": [
	{"id": "/subscriptions/s/resourceGroups/g", "type": "Microsoft.Resources/resourceGroups"},
	{"id": "~networkSecurityGroups/nsg", "name": "nsg", "type": "Microsoft.Network/networkSecurityGroups", "properties": {"securityRules": null}},
	{"id": "~publicIPAddresses/ip", "type": "Microsoft.Network/publicIPAddresses", "sku": {"name": "Basic"},
		"properties": {"provisioningState": "Succeeded", "publicIPAllocationMethod": "Static", "ipAddress": "203.0.113.10"}},
	{"id": "~networkInterfaces/nic", "type": "Microsoft.Network/networkInterfaces", "properties": {"ipConfigurations": [{"name": "one"}]}}
]}`

func loadNetwork(t *testing.T) *Cloud {
	cloud := New(Host{Subscription: "s", Region: "east"})
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(savedNetwork, "~", networkPath)), cloud))
	return cloud
}

// callNetwork returns the reply's body. A tilde in the request's stands for networkPath.
func callNetwork(t *testing.T, cloud *Cloud, userAgent, method, path, body string) string {
	reply := cloud.Serve(Request{
		Method: method,
		URL:    &url.URL{Path: networkPath + path, RawQuery: "api-version=2018-11-01"},
		Header: http.Header{"User-Agent": {userAgent}},
		Body:   []byte(strings.ReplaceAll(body, "~", networkPath)),
		Grants: []Grant{{Actions: []string{"*"}}},
	})
	data, err := json.Marshal(reply.Body)
	require.NoError(t, err)
	return string(data)
}

func TestASavedNetworkAnswersWithWhatTheCloudControllerNeeds(t *testing.T) {
	cloud := loadNetwork(t)
	for path, want := range map[string]string{
		"networkSecurityGroups/nsg": `"securityRules":[]`,
		"publicIPAddresses/ip":      `"publicIPAddressVersion":"IPv4"`,
		"publicIPAddresses":         `"publicIPAddressVersion":"IPv4"`,
		"networkInterfaces/nic":     `"privateIPAddressVersion":"IPv4"`,
	} {
		assert.Contains(t, callNetwork(t, cloud, "", http.MethodGet, path, ""), want)
	}
}

func TestOnlyTheCloudControllerMaySendAProbeThreshold(t *testing.T) {
	const body = `{"location": "east", "properties": {"probes": [{"name": "p", "properties": {"protocol": "Tcp", "port": 80, "probeThreshold": 2}}]}}`
	cloud := loadNetwork(t)
	assert.Contains(t, callNetwork(t, cloud, "azsdk-go", http.MethodPut, "loadBalancers/lb", body), "InvalidRequestContent")
	stored := callNetwork(t, cloud, "kubernetes-cloudprovider/v1", http.MethodPut, "loadBalancers/lb", body)
	assert.Contains(t, stored, `"properties":{"protocol":"Tcp","port":80}`)
}

func TestABalancersFrontendsAreChecked(t *testing.T) {
	const public = `"properties": {"publicIPAddress": {"id": "~publicIPAddresses/ip"}}`
	for frontends, want := range map[string]string{
		`{"name": "a", ` + public + `}`:                                    `"provisioningState":"Updating"`,
		`{"name": "a", ` + public + `}, {"name": "b", ` + public + `}`:     "PublicIPAddressInUse",
		`{"name": "a", "properties": {"privateIPAddressVersion": "IPv4"}}`: "InvalidRequestContent",
		`{"name": "a", "properties": {"subnet": {"id": "x", "size": 1}}}`:  "InvalidRequestContent",
	} {
		body := `{"location": "east", "properties": {"frontendIPConfigurations": [` + frontends + `]}}`
		assert.Contains(t, callNetwork(t, loadNetwork(t), "", http.MethodPut, "loadBalancers/lb", body), want, frontends)
	}
}

func TestASecurityRuleTakesAValueOrAListButNotBoth(t *testing.T) {
	for fields, want := range map[string]string{
		`"sourceAddressPrefix": "*", "destinationPortRanges": ["443", "80"]`:                       `"destinationPortRanges":["443","80"]`,
		`"sourceAddressPrefix": "*", "destinationPortRange": "80", "destinationPortRanges": []`:    `"destinationPortRange":"80"`,
		`"sourceAddressPrefixes": ["192.0.2.0/24"], "destinationPortRange": "80-90"`:               `"sourceAddressPrefixes":["192.0.2.0/24"]`,
		`"sourceAddressPrefix": "*", "destinationPortRange": "80", "destinationPortRanges": ["1"]`: "SecurityRuleInvalidPortRange",
		`"sourceAddressPrefix": "*", "destinationPortRange": "65536"`:                              "SecurityRuleInvalidPortRange",
		`"sourceAddressPrefix": "*"`:                                          "SecurityRuleInvalidPortRange",
		`"sourceAddressPrefixes": ["Internet"], "destinationPortRange": "80"`: "SecurityRuleInvalidAddressPrefix",
	} {
		body := `{"location": "east", "properties": {"securityRules": [{"name": "r", "properties": {"protocol": "Tcp", "access": "Allow",
			"direction": "Inbound", "priority": 500, "sourcePortRange": "*", "destinationAddressPrefix": "*", ` + fields + `}}]}}`
		assert.Contains(t, callNetwork(t, loadNetwork(t), "", http.MethodPut, "networkSecurityGroups/nsg", body), want, fields)
	}
}
