package azurenative

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
)

func parse(t *testing.T, document string) (fields object) {
	require.NoError(t, yaml.Unmarshal([]byte(document), &fields))
	return fields
}

const liveBalancer = `
etag: one
location: east
tags: {ours: old, theirs: kept}
properties:
  provisioningState: Succeeded
  probes:
  - {name: cluster, etag: one, type: probe, properties: {port: 30936, fieldFromTheFuture: true}}
  - {name: API, id: /api, properties: {port: 1, protocol: tcp, numberOfProbes: 2}}
  - {name: dropped, properties: {port: 2}}`

func TestAnUpdateKeepsWhatTheClusterAdded(t *testing.T) {
	k := kinds["network:LoadBalancer"]
	before, _ := k.body(parse(t, `{tags: {ours: old}, probes: [{name: api, port: 1}, {name: dropped, port: 2}]}`))
	after, _ := k.body(parse(t, `{probes: [{name: added, port: 3}, {name: api, port: 6443}]}`))
	assert.Equal(t, parse(t, `
location: east
tags: {theirs: kept}
properties:
  probes:
  - {name: cluster, properties: {port: 30936, fieldFromTheFuture: true}}
  - {name: api, id: /api, properties: {port: 6443, protocol: tcp, numberOfProbes: 2}}
  - {name: added, properties: {port: 3}}`), k.shape.merge(parse(t, liveBalancer), before, after))
}

func TestARefreshSeesOnlyOurOwnEntries(t *testing.T) {
	inputs := parse(t, `{loadBalancerName: lb, tags: {ours: new}, probes: [{name: api, port: 6443, protocol: Tcp, intervalInSeconds: 10}, {name: gone}]}`)
	assert.Equal(t,
		parse(t, `{loadBalancerName: lb, tags: {ours: old}, probes: [{name: api, port: 1, protocol: Tcp, intervalInSeconds: 10}]}`),
		kinds["network:LoadBalancer"].observe(inputs, parse(t, liveBalancer), nil))
}

func TestAFieldThatAStampLacksFailsThePreview(t *testing.T) {
	inputs := parse(t, `{resourceGroupName: g, vmName: v, zones: ["1"], storageProfile: {osDisk: {deleteOption: Delete}}}`)
	require.ErrorContains(t, kinds["compute:VirtualMachine"].Check(t.Context(), &provider.Call{Inputs: inputs}), "storageProfile.osDisk.deleteOption, zones:")
}

func TestTheSDKsOwnDefaultsAreDropped(t *testing.T) {
	body, lacking := kinds["network:Subnet"].body(parse(t, `{subnetName: s, addressPrefix: p, privateEndpointNetworkPolicies: Disabled}`))
	assert.Empty(t, lacking)
	sent, err := json.Marshal(body)
	require.NoError(t, err)
	assert.JSONEq(t, `{"properties":{"addressPrefix":"p"}}`, string(sent))
}

func TestOnlyWhatCannotChangeReplacesAVM(t *testing.T) {
	const old = `{vmName: v, tags: {a: b}, availabilitySet: {id: /set}, hardwareProfile: {vmSize: A}}`
	for news, want := range map[string][]provider.Change{
		`{vmName: v, tags: {a: c}, availabilitySet: {id: /SET}, hardwareProfile: {vmSize: A}}`: {{Path: "tags.a"}},
		`{vmName: v, tags: {a: b}, availabilitySet: {id: /set}, hardwareProfile: {vmSize: B}}`: {{Path: "hardwareProfile.vmSize", Replace: true}},
	} {
		changes, err := kinds["compute:VirtualMachine"].Diff(t.Context(), &provider.Call{OldInputs: parse(t, old), Inputs: parse(t, news)})
		require.NoError(t, err)
		assert.Equal(t, want, changes)
	}
}
