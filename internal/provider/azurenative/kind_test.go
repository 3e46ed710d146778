package azurenative

import (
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

func TestAFieldThatAStampLacksFailsThePreview(t *testing.T) {
	inputs := parse(t, `{resourceGroupName: g, vmName: v, zones: ["1"], storageProfile: {osDisk: {deleteOption: Delete}}}`)
	require.ErrorContains(t, Plugin().Resources["azure-native:compute:VirtualMachine"].Check(t.Context(), &provider.Call{Inputs: inputs}), "storageProfile.osDisk.deleteOption, zones:")
}

func TestOnlyWhatCannotChangeReplacesAVM(t *testing.T) {
	const old = `{vmName: v, tags: {a: b}, availabilitySet: {id: /set}, hardwareProfile: {vmSize: A}}`
	for news, want := range map[string][]provider.Change{
		`{vmName: v, tags: {a: c}, availabilitySet: {id: /SET}, hardwareProfile: {vmSize: A}}`: {{Path: "tags.a"}},
		`{vmName: v, tags: {a: b}, availabilitySet: {id: /new}, hardwareProfile: {vmSize: A}}`: {{Path: "availabilitySet.id", Replace: true}},
	} {
		changes, err := Plugin().Resources["azure-native:compute:VirtualMachine"].Diff(t.Context(), &provider.Call{OldInputs: parse(t, old), Inputs: parse(t, news)})
		require.NoError(t, err)
		assert.Equal(t, want, changes)
	}
}
