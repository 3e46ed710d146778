package armtype

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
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
	k := WithToken("azure-native:network:LoadBalancer")
	before, _ := k.Body(parse(t, `{tags: {ours: old}, probes: [{name: api, port: 1}, {name: dropped, port: 2}]}`), "")
	after, _ := k.Body(parse(t, `{probes: [{name: added, port: 3}, {name: api, port: 6443}]}`), "")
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
		WithToken("azure-native:network:LoadBalancer").Inputs(inputs, parse(t, liveBalancer)))
}

func TestTheSDKsOwnDefaultsAreDropped(t *testing.T) {
	body, lacking := WithToken("azure-native:network:Subnet").Body(parse(t, `{subnetName: s, addressPrefix: p, privateEndpointNetworkPolicies: Disabled}`), "")
	assert.Empty(t, lacking)
	sent, err := json.Marshal(body)
	require.NoError(t, err)
	assert.JSONEq(t, `{"properties":{"addressPrefix":"p"}}`, string(sent))
}

// inputPaths lists the leaves of a shape as the SDK flattens and spells them, as far down as a row tells them apart.
func inputPaths(s shape, above string) (paths []string) {
	for field, below := range s {
		switch {
		case field == properties:
			paths = append(paths, inputPaths(below, above)...)
		case len(below) > 0 && above == "":
			paths = append(paths, inputPaths(below, field+".")...)
		default:
			paths = append(paths, above+field)
		}
	}
	return paths
}

func TestEveryInputOfEveryTypeHasAChangePolicy(t *testing.T) {
	for _, row := range All() {
		named := slices.Concat(row.IDInputs(), row.fixed(), row.update, []string{"tags"})
		for _, path := range inputPaths(row.shape, "") {
			covered := slices.ContainsFunc(named, func(input string) bool {
				input = cmp.Or(renamed[input], input)
				return property.Overlaps(strings.ToLower(input), strings.ToLower(path))
			})
			assert.True(t, covered, "%s: name %s in replace or in update", row.Name, path)
		}
	}
}

func TestEveryTypeHasAVersionAndAPlaceInTheSweep(t *testing.T) {
	for _, row := range All() {
		assert.Contains(t, DefaultAPIVersions(), row.Family, row.Name)
		assert.NotZero(t, row.Sweep, row.Name)
	}
}

func TestAVMIsOutdatedOnlyByWhatCreationSets(t *testing.T) {
	live := parse(t, `{tags: {a: b}, properties: {hardwareProfile: {vmSize: standard_a}, storageProfile: {osDisk: {diskSizeGB: 128}}}}`)
	for inputs, want := range map[string]bool{
		`{tags: {a: c}, hardwareProfile: {vmSize: Standard_A}}`: false,
		`{hardwareProfile: {vmSize: Standard_B}}`:               true,
		`{storageProfile: {osDisk: {diskSizeGB: 256}}}`:         true,
		// What a stamp leaves out of its reply is taken as unchanged.
		`{storageProfile: {osDisk: {diskSizeGB: 128, managedDisk: {storageAccountType: Premium_LRS}}}}`: false,
	} {
		assert.Equal(t, want, Named(VM).Outdated(live, parse(t, inputs)), inputs)
	}
}

func TestAVMShowsOnlyWhatItsReplyHolds(t *testing.T) {
	const path = "storageProfile.osDisk.diskSizeGB"
	wanted := parse(t, `{storageProfile: {osDisk: {diskSizeGB: 128}}}`)
	for live, want := range map[string]bool{
		`{properties: {storageProfile: {osDisk: {diskSizeGB: 128}}}}`: true,
		`{properties: {storageProfile: {osDisk: {diskSizeGB: 256}}}}`: false,
		`{properties: {storageProfile: {osDisk: {}}}}`:                false,
	} {
		assert.Equal(t, want, Named(VM).Shows(parse(t, live), wanted, path), live)
	}
	assert.False(t, Named(VM).Shows(nil, wanted, path), "a VM that is gone")
}
