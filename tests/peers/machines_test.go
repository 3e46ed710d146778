//go:build peers

package peers

import (
	"cmp"
	"context"
	"testing"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// judgeAutoscaling has no operator to take the bounds up, so the test writes them on the set.
func (k *kubernetes) judgeAutoscaling(t *testing.T) {
	ctx, bounds := t.Context(), spec.Autoscale{Min: 0, Max: 4}
	pool := schema.MachineSet{
		InfraID: "c1",
		Pool:    spec.Pool{Name: "gpu", Autoscale: bounds},
		ProviderSpec: `{"vmSize":"Standard_NC4as_T4_v3","subnet":"s","image":{"resourceID":"/resourceGroups/g/providers/Microsoft.Compute/images/c1"},
			"dataDisks":[{"nameSuffix":"lun0","lun":0,"diskSizeGB":64,"cachingType":"None","deletionPolicy":"Delete","managedDisk":{"storageAccountType":"Premium_LRS"}}]}`,
	}
	set := manifest.MachineSetOf(pool)
	wanted, err := manifest.MachineSet(pool, "east")
	require.NoError(t, err)
	change := manifest.SetChange{Wanted: wanted, Former: wanted, Autoscale: bounds, Capacity: manifest.Capacity(4, 28672, 1)}
	require.NoError(t, k.ScaleMachineSet(ctx, change))
	checkEmbedded(t, k, wanted)
	differing := func(bounds spec.Autoscale) []string {
		names, err := k.CompareAutoscaler(ctx, set, bounds)
		require.NoError(t, err)
		return names
	}

	require.Len(t, differing(bounds), 2)
	require.ErrorContains(t, k.Autoscale(ctx, set, bounds), "has not taken the bounds up")
	const prefix = "machine.openshift.io/cluster-api-autoscaler-node-group-"
	k.oc("", "annotate", "machinesets.machine.openshift.io", set.Name, "--namespace", set.Namespace, prefix+"min-size=0", prefix+"max-size=4")
	require.NoError(t, k.Autoscale(ctx, set, bounds))
	assert.Empty(t, differing(bounds))

	k.oc("", "scale", "machinesets.machine.openshift.io", set.Name, "--namespace", set.Namespace, "--replicas", "3")
	patch, err := k.CompareMachineSet(ctx, &change)
	require.NoError(t, err)
	assert.Empty(t, patch.Fields, "the autoscaler's count is no drift")

	live := decodeStrictly[machinev1.MachineSet](t, change.Live)
	k.judge(t)(one(manifest.SetBootImage(live, "c1-rhcos-1")))
	live = decodeStrictly[machinev1.MachineSet](t, []byte(k.oc("", "get", "--raw", set.Path())))
	assert.Equal(t, "c1-rhcos-1", manifest.ImageOf(live.Spec.Template.Spec))
	assert.Len(t, manifest.ProviderSpecOf(live.Spec.Template.Spec).DataDisks, 1)

	require.NoError(t, k.wait(time.Minute).For(ctx, "the removal", func(ctx context.Context) error { return k.RemoveMachineSet(ctx, set) }))
	assert.Empty(t, k.oc("", "get", "clusterautoscalers,machineautoscalers", "--all-namespaces", "--output", "name"))
}

func (k *kubernetes) judgeOverride(t *testing.T) {
	const key = "useUnsupportedUnsafeNonHANonProductionUnstableEtcd"
	k.create("---\n{apiVersion: operator.openshift.io/v1, kind: Etcd, metadata: {name: cluster}, spec: {managementState: Managed}}")
	overrides := func() string {
		return string(decodeStrictly[operatorv1.Etcd](t, []byte(k.oc("", "get", "--raw", kube.Etcd.Path()))).Spec.UnsupportedConfigOverrides.Raw)
	}
	for _, theirs := range []string{"", `{"other":1}`, `{"other":1,"` + key + `":"true"}`} {
		k.oc("", "patch", "etcd", "cluster", "--type", "merge", "--patch", `{"spec":{"unsupportedConfigOverrides":`+cmp.Or(theirs, "null")+`}}`)
		require.NoError(t, k.LiftQuorumGuard(t.Context()))
		assert.Regexp(t, key+`":"?true`, overrides())
		require.NoError(t, k.RestoreQuorumGuard(t.Context()))
		assert.Equal(t, theirs, overrides())
	}
}

func (k *kubernetes) judgeBootImageRecord(t *testing.T) {
	k.create(`---
{apiVersion: operator.openshift.io/v1, kind: MachineConfiguration, metadata: {name: cluster},
 spec: {managementState: Managed, bootImageSkewEnforcement: {mode: Manual, manual: {mode: OCPVersion, ocpVersion: 4.19.0}}}}`)
	k.judge(t)(one(manifest.BootImageRecord("9.6.20250826-1")))
}
