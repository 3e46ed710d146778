package guest

import (
	"errors"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// deployment is pods that must be on different nodes.
type deployment struct {
	replicas    int
	selector    map[string]string
	tolerations []corev1.Toleration
}

// schedule returns the nodes of as many of the pods as have one.
func (c controllers) schedule(d deployment) (nodes []*Guest) {
	repels := func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !tolerated(taint, d.tolerations)
	}
	for _, g := range append(c.readyNodes(worker), c.readyNodes(master)...) {
		if len(nodes) == d.replicas {
			break
		}
		node := load[corev1.Node](c.Cluster, "nodes", g.Name)
		if node == nil || node.Spec.Unschedulable || slices.ContainsFunc(node.Spec.Taints, repels) {
			continue
		}
		if labels.SelectorFromSet(d.selector).Matches(labels.Set(node.Labels)) {
			nodes = append(nodes, g)
		}
	}
	return nodes
}

func tolerated(taint corev1.Taint, tolerations []corev1.Toleration) bool {
	return slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool {
		matches := t.Key == taint.Key && t.Value == taint.Value
		if t.Operator == corev1.TolerationOpExists {
			matches = t.Key == "" || t.Key == taint.Key
		}
		return matches && (t.Effect == "" || t.Effect == taint.Effect)
	})
}

// place fails unless every pod has a node.
func (c controllers) place(name string, d deployment) error {
	if placed := len(c.schedule(d)); placed < d.replicas {
		return fmt.Errorf("%d of the %d pods of %s have no node to run on", d.replicas-placed, d.replicas, name)
	}
	return nil
}

// infraReplicas is how many routers, registries and monitoring pods the operators run. The installer
// fixes it for life (pkg/asset/manifests/topologies.go; cluster-ingress-operator, pkg/operator/controller/ingress/replicas.go).
func (c *Cluster) infraReplicas() int {
	if c.field("infrastructures", "cluster", "status", "infrastructureTopology") == string(configv1.SingleReplicaTopologyMode) {
		return 1
	}
	return 2
}

// runMonitoring has pods that tolerate no taint (cluster-monitoring-operator, assets/prometheus-k8s/prometheus.yaml).
func (c controllers) runMonitoring(*Guest, []arm.Grant) error {
	return c.place("prometheus-k8s", deployment{replicas: c.infraReplicas()})
}

// mayEvict honours the disruption budgets.
func (c *Cluster) mayEvict(pod *corev1.Pod) error {
	for _, budget := range list[policyv1.PodDisruptionBudget](c, "poddisruptionbudgets") {
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		if err == nil && budget.Namespace == pod.Namespace && selector.Matches(labels.Set(pod.Labels)) && budget.Status.DisruptionsAllowed == 0 {
			return errors.New("Cannot evict pod as it would violate the pod's disruption budget.") //nolint:revive,staticcheck // the API server's words
		}
	}
	return nil
}

// mayDrain fails while a budget keeps a pod on the node.
func (c *Cluster) mayDrain(node string) error {
	for _, pod := range list[corev1.Pod](c, "pods") {
		if pod.Spec.NodeName != node {
			continue
		}
		if err := c.mayEvict(pod); err != nil {
			return fmt.Errorf("failed to drain node: pod %s/%s: %w", pod.Namespace, pod.Name, err)
		}
	}
	return nil
}

// syncMasters follows the Scheduler's mastersSchedulable (machine-config-operator, pkg/controller/node/node_controller.go).
func (c controllers) syncMasters() {
	scheduler := load[configv1.Scheduler](c.Cluster, "schedulers", "cluster")
	taint := corev1.Taint{Key: roleLabel + master, Effect: corev1.TaintEffectNoSchedule}
	for _, g := range c.members(master) {
		node := load[corev1.Node](c.Cluster, "nodes", g.Name)
		if node == nil {
			continue
		}
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&taint) })
		if scheduler != nil && scheduler.Spec.MastersSchedulable {
			metav1.SetMetaDataLabel(&node.ObjectMeta, roleLabel+worker, "")
		} else {
			delete(node.Labels, roleLabel+worker)
			node.Spec.Taints = append(node.Spec.Taints, taint)
		}
		c.save("nodes", g.Name, node)
	}
}
