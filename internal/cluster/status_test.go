package cluster_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

func TestOnlyOperatorsInTroubleAreDescribed(t *testing.T) {
	api := clustertest.New(t)
	available := configv1.ClusterOperatorStatusCondition{Type: configv1.OperatorAvailable, Status: configv1.ConditionTrue}
	for name, conditions := range map[string][]configv1.ClusterOperatorStatusCondition{
		"dns":     {available},
		"ingress": {available, {Type: configv1.OperatorDegraded, Status: configv1.ConditionTrue, Message: "no\n  zone"}},
		"storage": {{Type: configv1.OperatorAvailable, Status: configv1.ConditionFalse, Message: "no driver"}},
	} {
		clustertest.Put(api, kube.ClusterOperators.Named(name), configv1.ClusterOperator{Status: configv1.ClusterOperatorStatus{Conditions: conditions}})
	}
	lines, err := api.Client.DegradedOperators(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"operator ingress is degraded: no zone", "operator storage is unavailable: no driver"}, lines)
}

func TestBootstrapIsOverOnlyWhenTheClusterAndEtcdSaySo(t *testing.T) {
	api := clustertest.New(t)
	require.ErrorContains(t, api.Client.Bootstrapped(t.Context()), "is not complete")
	clustertest.Put(api, kube.BootstrapReport, corev1.ConfigMap{Data: map[string]string{"status": "complete"}})
	require.NoError(t, api.Client.Bootstrapped(t.Context()))

	var etcd operatorv1.Etcd
	clustertest.Put(api, kube.Etcd, etcd)
	require.ErrorContains(t, api.Client.EtcdLeftBootstrap(t.Context()), "still has the bootstrap member")
	etcd.Status.Conditions = []operatorv1.OperatorCondition{{Type: "EtcdBootstrapMemberRemoved", Status: operatorv1.ConditionTrue}}
	clustertest.Put(api, kube.Etcd, etcd)
	require.NoError(t, api.Client.EtcdLeftBootstrap(t.Context()))
}

func TestAVolumeIsRetainedUnlessItsPolicyIsDelete(t *testing.T) {
	api := clustertest.New(t)
	volume := func(name, driver string, policy corev1.PersistentVolumeReclaimPolicy) {
		var pv corev1.PersistentVolume
		pv.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: driver, VolumeHandle: "/disks/" + name}
		pv.Spec.PersistentVolumeReclaimPolicy = policy
		clustertest.Put(api, kube.PersistentVolumes.Named(name), pv)
	}
	volume("a", kube.DiskDriver, corev1.PersistentVolumeReclaimDelete)
	volume("b", kube.DiskDriver, corev1.PersistentVolumeReclaimRetain)
	volume("c", "nfs.csi.k8s.io", corev1.PersistentVolumeReclaimRetain)
	volumes, err := api.Client.Volumes(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []cluster.Volume{{ID: "/disks/a"}, {ID: "/disks/b", Retain: true}}, volumes)
}
