package guest

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// publishEtcd writes what the etcd operator keeps in the API.
func (c controllers) publishEtcd() {
	type nodeStatus struct {
		NodeName        string `json:"nodeName"`
		CurrentRevision int    `json:"currentRevision"`
	}
	var status struct {
		conditions
		LatestAvailableRevision int          `json:"latestAvailableRevision"`
		NodeStatuses            []nodeStatus `json:"nodeStatuses"`
	}
	status.Conditions = []condition{when("EtcdBootstrapMemberRemoved", c.EtcdDropped, "")}
	status.LatestAvailableRevision = c.Etcd.Revision
	current := c.Etcd.Revision
	if !c.elapsed(c.Etcd.RevisedAt, 2*memberStart) {
		current--
	}
	nodes := c.masterNodes()
	for _, g := range nodes {
		status.NodeStatuses = append(status.NodeStatuses, nodeStatus{NodeName: g.Name, CurrentRevision: current})
		c.publishMember(g)
	}
	c.removeOrphans(nodes)
	c.setStatus("etcds", "cluster", status)
	c.guardQuorum(nodes)

	all, up := c.voters()
	summary := fmt.Sprintf("%d of %d members are available", up, all)
	// Any override holds a minor update up, even an empty one (library-go, pkg/operator/unsupportedconfigoverridescontroller).
	upgradeable := when("Upgradeable", true, "")
	if c.overrides() != nil {
		upgradeable = denied("Upgradeable", "UnsupportedConfigOverridesSet", "unsupportedConfigOverrides is set")
	}
	c.setStatus("clusteroperators", "etcd", conditions{Conditions: []condition{when("Available", true, summary), when("Degraded", up < all, summary), upgradeable}})
}

// publishMember makes a master's Secrets and its mirror pod, where they are missing.
func (c controllers) publishMember(g *Guest) {
	for _, prefix := range []string{"etcd-peer-", "etcd-serving-", "etcd-serving-metrics-"} {
		if name := etcdNamespace + "/" + prefix + g.Name; c.Objects[objectKey("secrets", name)] == nil {
			c.save("secrets", name, corev1.Secret{})
		}
	}
	name := etcdNamespace + "/etcd-" + g.Name
	if c.Objects[objectKey("pods", name)] != nil || !c.hasEtcdPod(g) {
		return
	}
	pod := corev1.Pod{Spec: corev1.PodSpec{NodeName: g.Name, Containers: []corev1.Container{{Name: "etcdctl"}, {Name: "etcd"}}}}
	pod.Labels = map[string]string{"app": "etcd", "etcd": "true"}
	pod.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: g.Name}
	c.save("pods", name, pod)
}

// removeOrphans is Kubernetes' collector of the pods whose Node is gone.
func (c controllers) removeOrphans(nodes []*Guest) {
	for _, pod := range c.names("pods/" + etcdNamespace) {
		if !slices.ContainsFunc(nodes, func(g *Guest) bool { return strings.HasSuffix(pod, "-"+g.Name) }) {
			c.remove("pods", pod)
		}
	}
}

// guardQuorum keeps a guard pod on each master that is not cordoned, which is ready while that master's member is.
// Their budget keeps all but one (library-go, pkg/operator/staticpod/controller/guard/guard_controller.go).
func (c controllers) guardQuorum(nodes []*Guest) {
	labels, healthy := map[string]string{"app": "guard"}, 0
	for _, g := range nodes {
		name := etcdNamespace + "/etcd-guard-" + g.Name
		if c.Objects[objectKey("pods", name)] == nil {
			if load[corev1.Node](c.Cluster, "nodes", g.Name).Spec.Unschedulable {
				continue
			}
			c.save("pods", name, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{NodeName: g.Name}})
		}
		if c.isServing(g) {
			healthy++
		}
	}
	var budget policyv1.PodDisruptionBudget
	budget.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
	budget.Status.DisruptionsAllowed = int32(max(0, healthy-(c.Masters-1)))
	c.save("poddisruptionbudgets", etcdNamespace+"/etcd-guard-pdb", budget)
}
