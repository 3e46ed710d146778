package guest

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	uninitializedTaint = "node.cloudprovider.kubernetes.io/uninitialized"
	// nodeManagerStart is long enough for a client that polls to see a new worker before its node manager does.
	nodeManagerStart = 400 * time.Millisecond
)

// nodeManagerTolerations are the pod's own, less those that last two minutes
// (cluster-cloud-controller-manager-operator, pkg/cloud/azurestack/assets/cloud-node-manager-daemonset.yaml).
var nodeManagerTolerations = []corev1.Toleration{
	{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectPreferNoSchedule},
	{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, Key: roleLabel + "infra"},
}

// initializeNode is the cloud node manager, a pod on the new node itself. It reports whether the node is initialized.
func (c controllers) initializeNode(g *Guest) (bool, error) {
	isUninitialized := func(t corev1.Taint) bool { return t.Key == uninitializedTaint }
	node := load[corev1.Node](c.Cluster, "nodes", g.Name)
	if node == nil || !slices.ContainsFunc(node.Spec.Taints, isUninitialized) {
		return true, nil
	}
	for _, taint := range node.Spec.Taints {
		if !tolerated(taint, nodeManagerTolerations) {
			return false, fmt.Errorf("the node stays uninitialized: the cloud node manager does not tolerate %s", taint.ToString())
		}
	}
	if g.Role == worker && !c.waitedFor("initialize "+g.Name, nodeManagerStart) {
		return false, nil
	}
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, isUninitialized)
	c.save("nodes", g.Name, node)
	return true, nil
}
