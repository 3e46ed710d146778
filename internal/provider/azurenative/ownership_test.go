package azurenative

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
)

const (
	ourTags   = `tags: {openshift_azurestack_owner: us}`
	theirTags = `tags: {openshift_azurestack_owner: them}`
)

func TestWhoseAResourceIs(t *testing.T) {
	for name, tc := range map[string]struct {
		live, outputs string
		want          ownership
	}{
		"the VM that we recorded":                     {live: `{` + ourTags + `, properties: {vmId: a}}`, outputs: `{vmId: a}`, want: ours},
		"one of ours that is in no state":             {live: `{` + ourTags + `, properties: {vmId: a}}`, want: ours},
		"one whose tags a script has replaced":        {live: `{tags: {cost: x}, properties: {vmId: a}}`, outputs: `{vmId: a}`, want: untagged},
		"a later one of ours":                         {live: `{` + ourTags + `, properties: {resourceGuid: b}}`, outputs: `{resourceGuid: a}`, want: successor},
		"a later one with no owner":                   {live: `{properties: {creationTime: b}}`, outputs: `{creationTime: a}`, want: foreign},
		"one that another stack has tagged":           {live: `{` + theirTags + `, properties: {vmId: a}}`, outputs: `{vmId: a}`, want: foreign},
		"one with no owner, of a type with no serial": {live: `{name: set}`, outputs: `{name: set}`, want: unproved},
		"one with no owner that an old state records": {live: `{properties: {resourceGuid: a}}`, outputs: `{name: nic}`, want: unproved},
	} {
		assert.Equal(t, tc.want, ownershipOf(parse(t, tc.live), parse(t, ourTags), parse(t, tc.outputs)), name)
	}
}

func TestWhatACreateMayAdopt(t *testing.T) {
	const nsg = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkSecurityGroups/nsg"
	for name, tc := range map[string]struct {
		kind, id, inputs, live string
		want                   bool
	}{
		"what carries our owner ID":         {kind: "NetworkSecurityGroup", id: nsg, inputs: ourTags, live: ourTags, want: true},
		"not another stack's":               {kind: "NetworkSecurityGroup", id: nsg, inputs: ourTags, live: theirTags},
		"not what has no owner":             {kind: "NetworkSecurityGroup", id: nsg, inputs: ourTags, live: `name: nsg`},
		"nothing, if we have no owner ID":   {kind: "NetworkSecurityGroup", id: nsg, inputs: `tags: {a: b}`, live: `tags: {a: b}`},
		"a rule just as we would make it":   {kind: "SecurityRule", id: nsg + "/securityRules/r", inputs: `priority: 1`, live: `properties: {priority: 1}`, want: true},
		"not a rule that has only our name": {kind: "SecurityRule", id: nsg + "/securityRules/r", inputs: `priority: 1`, live: `properties: {priority: 2}`},
	} {
		assert.Equal(t, tc.want, kindOf("network:"+tc.kind).mayAdopt(parse(t, tc.live), parse(t, tc.inputs)), name)
	}
}

func TestAMasterIsKnownByItsRoleOrItsName(t *testing.T) {
	for name, tc := range map[string]struct {
		vm, tags string
		want     bool
	}{
		"by its role":                         {vm: "c1-master-4", tags: `tags: {openshift-azurestack-role: master}`, want: true},
		"by its name, once the role has gone": {vm: "C1-Master-2", tags: ourTags, want: true},
		"not a worker of the pool x-master":   {vm: "c1-x-master-0", tags: `tags: {openshift-azurestack-role: worker}`},
		"not another program's VM":            {vm: "c1-master-0", tags: `tags: {}`},
	} {
		cluster, isMaster := masterOf(tc.vm, tagsOf(parse(t, tc.tags)))
		assert.Equal(t, tc.want, isMaster, name)
		assert.True(t, !isMaster || cluster == "c1", name)
	}
}

func TestAMarkThatHasGoneIsAChange(t *testing.T) {
	inputs := parse(t, `tags: {openshift_azurestack_owner: us, team: blue}`)
	call := &provider.Call{OldInputs: inputs, Inputs: inputs, State: parse(t, `tags: {}`)}
	assert.Equal(t, []provider.Change{{Path: "tags.openshift_azurestack_owner"}}, lostMarks(call))
}

func TestAnImageOutlastsAPreviewOfItsBlobsUpload(t *testing.T) {
	const old = `storageProfile: {osDisk: {blobUri: "https://a/rhcos.vhd"}}`
	image := kindOf("compute:Image")
	unknown := object{"storageProfile": object{"osDisk": object{"blobUri": property.Unknown{}}}}
	changes, err := image.changes(&provider.Call{OldInputs: parse(t, old), Inputs: unknown})
	require.NoError(t, err)
	assert.Empty(t, changes)

	changes, err = image.changes(&provider.Call{OldInputs: parse(t, old), Inputs: parse(t, `storageProfile: {osDisk: {blobUri: "https://b/rhcos.vhd"}}`)})
	require.NoError(t, err)
	assert.Equal(t, []provider.Change{{Path: "storageProfile.osDisk.blobUri", Replace: true}}, changes)
}

func TestAPatchCarriesOnlyWhatChanged(t *testing.T) {
	vm := kindOf("compute:VirtualMachine")
	live := parse(t, `{tags: {ours: old, theirs: kept}, properties: {hardwareProfile: {vmSize: A}, storageProfile: {dataDisks: [{lun: 0}]}}}`)
	call := &provider.Call{
		OldInputs: parse(t, `{vmName: v, tags: {ours: old}, hardwareProfile: {vmSize: A}}`),
		Inputs:    parse(t, `{vmName: v, tags: {ours: new}, hardwareProfile: {vmSize: A}}`),
	}
	assert.Equal(t, parse(t, `tags: {ours: new, theirs: kept}`), vm.Pick(vm.Merge(live, call.OldInputs, call.Inputs), vm.changedFields(call, live)))

	call.Inputs = call.OldInputs
	assert.Empty(t, vm.changedFields(call, live))
}

func kindOf(token string) *kind { return &kind{Type: armtype.WithToken("azure-native:" + token)} }
