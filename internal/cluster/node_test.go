package cluster_test

import (
	"net/http"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

var worker = kube.Nodes.Named("w0")

func readyNode(status corev1.ConditionStatus) (node corev1.Node) {
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status}}
	return node
}

func ownedPod(kind string) (pod corev1.Pod) {
	pod.OwnerReferences = []metav1.OwnerReference{{Kind: kind, Controller: new(true)}}
	return pod
}

func TestANodeIsCordonedEmptiedAndOnlyThenDeleted(t *testing.T) {
	api := clustertest.New(t)
	node := readyNode(corev1.ConditionTrue)
	node.Status.VolumesAttached = []corev1.AttachedVolume{{Name: "data"}}
	clustertest.Put(api, worker, node)
	clustertest.Put(api, kube.Pods.In("app").Named("web"), ownedPod("ReplicaSet"))
	clustertest.Put(api, kube.Pods.In("app").Named("agent"), ownedPod("DaemonSet"))

	require.EqualError(t, api.Client.Retire(t.Context(), "w0", ""), "its pods are stopping")
	require.EqualError(t, api.Client.Retire(t.Context(), "w0", ""), "1 volumes are still attached")
	node = *clustertest.Get(api, worker)
	assert.True(t, node.Spec.Unschedulable)

	node.Status.VolumesAttached = nil
	clustertest.Put(api, worker, node)
	require.NoError(t, api.Client.Retire(t.Context(), "w0", ""))
	assert.Equal(t, []string{"PATCH /api/v1/nodes/w0", "POST /api/v1/namespaces/app/pods/web/eviction", "DELETE /api/v1/nodes/w0"}, api.Writes())
}

func TestAPodThatMayNotBeEvictedHoldsItsNode(t *testing.T) {
	api := clustertest.New(t)
	clustertest.Put(api, worker, readyNode(corev1.ConditionTrue))
	clustertest.Put(api, kube.Pods.In("app").Named("db"), ownedPod("StatefulSet"))
	api.Intercept = func(r *http.Request) int {
		if r.Method == http.MethodPost {
			return http.StatusTooManyRequests
		}
		return 0
	}
	require.ErrorContains(t, api.Client.Retire(t.Context(), "w0", ""), "pod app/db stays")
	assert.NotNil(t, clustertest.Get(api, worker))
}

func TestADeadNodeIsNotWaitedFor(t *testing.T) {
	api := clustertest.New(t)
	clustertest.Put(api, worker, readyNode(corev1.ConditionUnknown))
	clustertest.Put(api, kube.Pods.In("app").Named("db"), ownedPod("StatefulSet"))
	require.NoError(t, api.Client.Retire(t.Context(), "w0", ""))
	assert.Nil(t, clustertest.Get(api, worker))
}

func TestOurMarksAreReplacedAndOthersStay(t *testing.T) {
	api := clustertest.New(t)
	var node corev1.Node
	node.Labels = map[string]string{"old": "1", "theirs": "1"}
	node.Spec.Taints = []corev1.Taint{{Key: "old", Effect: "NoSchedule"}, {Key: "theirs", Effect: "NoSchedule"}}
	clustertest.Put(api, worker, node)

	before := cluster.Marks{Labels: map[string]string{"old": "1"}, Taints: []spec.Taint{{Key: "old", Effect: "NoSchedule"}}}
	wanted := cluster.Marks{Labels: map[string]string{"new": ""}, Taints: []spec.Taint{{Key: "new", Effect: "NoExecute"}}}
	require.NoError(t, api.Client.Mark(t.Context(), "w0", before, wanted))

	marked := clustertest.Get(api, worker)
	assert.Equal(t, map[string]string{"new": "", "theirs": "1"}, marked.Labels)
	assert.Equal(t, []corev1.Taint{{Key: "theirs", Effect: "NoSchedule"}, {Key: "new", Effect: "NoExecute"}}, marked.Spec.Taints)
}

func TestAMachineSetGoesOnlyAfterItsMachines(t *testing.T) {
	api := clustertest.New(t)
	set, machine := kube.MachineSets.Named("c1-a"), kube.Machines.Named("c1-a-x")
	clustertest.Put(api, set, machinev1.MachineSet{Spec: machinev1.MachineSetSpec{Replicas: new(int32(1))}})
	clustertest.Put(api, machine, machinev1.Machine{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.Now())}})

	require.EqualError(t, api.Client.RemoveMachineSet(t.Context(), set), "machine c1-a-x is being deleted")
	assert.Zero(t, *clustertest.Get(api, set).Spec.Replicas)

	require.NoError(t, api.Client.Delete(t.Context(), machine.Key))
	require.NoError(t, api.Client.RemoveMachineSet(t.Context(), set))
	assert.Nil(t, clustertest.Get(api, set))
	require.NoError(t, api.Client.RemoveMachineSet(t.Context(), set), "one that is gone is no error")
	assert.Nil(t, clustertest.Get(api, set), "and is not made again")
}
