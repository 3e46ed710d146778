package cluster

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// RetiredNodes maps the name of each Node that we have deleted to its VM's incarnation. If the run
// ends before that VM is deleted too, this alone tells it from a new VM, which will register by itself.
var RetiredNodes = kube.ConfigMaps.In(kube.RecordsNamespace).Named("azurestack-retired-nodes")

func (c *Client) recordRetirement(ctx context.Context, name, incarnation string) error {
	entry, err := manifest.ConfigMapHolding(RetiredNodes, name, incarnation)
	if err != nil {
		return err
	}
	_, err = c.Apply(ctx, entry)
	return err
}

// WasRetired reports whether we have deleted the Node of this very VM.
func (c *Client) WasRetired(ctx context.Context, name, incarnation string) (bool, error) {
	retired, err := find(ctx, c, RetiredNodes)
	return incarnation != "" && retired.Data[name] == incarnation, err
}

// ForgetPredecessor deletes a Node that a retired VM has registered again, by rebooting before it was deleted.
// That would keep its successor out. It must be called before the successor is admitted, and ends the record.
func (c *Client) ForgetPredecessor(ctx context.Context, name, incarnation string) error {
	retired, err := find(ctx, c, RetiredNodes)
	if former := retired.Data[name]; err != nil || former == "" || former == incarnation {
		return err
	}
	ready, err := c.IsReady(ctx, name)
	if err == nil && !ready {
		err = c.Delete(ctx, kube.Nodes.Named(name).Key)
	}
	if err != nil {
		return err
	}
	return c.recordRetirement(ctx, name, "")
}

// Restore makes a worker's Node again, unless it exists. A kubelet registers only when it starts, but goes on
// reporting to a Node of its name. The Node is as the kubelet would make it (Kubernetes, pkg/kubelet/kubelet_node_status.go).
func (c *Client) Restore(ctx context.Context, name string) error {
	if live, err := c.Read(ctx, kube.Nodes.Named(name).Key); err != nil || live != nil {
		return err
	}
	if err := c.restartPods(ctx, name); err != nil {
		return err
	}
	return final(c.post(ctx, kube.Nodes.Collection(), corev1.Node{
		TypeMeta: kube.Nodes.TypeMeta,
		ObjectMeta: metav1.ObjectMeta{
			Name: name,
			Labels: map[string]string{
				corev1.LabelHostname:                      name,
				corev1.LabelOSStable:                      "linux",
				corev1.LabelArchStable:                    "amd64",
				"node.openshift.io/os_id":                 "rhcos",
				"node-role.kubernetes.io/" + names.Worker: "",
			},
			// Without this, no volume would be attached to it.
			Annotations: map[string]string{"volumes.kubernetes.io/controller-managed-attach-detach": "true"},
		},
		// The cloud node manager then adds all that it knows of the VM.
		Spec: corev1.NodeSpec{Taints: []corev1.Taint{{Key: uninitializedTaint, Value: "true", Effect: corev1.TaintEffectNoSchedule}}},
	}))
}

// restartPods deletes those that have outlived their Node, as Kubernetes would within a minute. The machine config
// daemon, the network and the disk driver each write their part of a Node only when they start.
func (c *Client) restartPods(ctx context.Context, node string) error {
	pods, err := listWhere(ctx, c, kube.Pods, metav1.ListOptions{FieldSelector: "spec.nodeName=" + node})
	if err != nil {
		return err
	}
	for _, pod := range pods {
		if err := c.Delete(ctx, kube.Pods.In(pod.Namespace).Named(pod.Name).Key); err != nil {
			return err
		}
	}
	return nil
}
