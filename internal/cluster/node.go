package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

const uninitializedTaint = "node.cloudprovider.kubernetes.io/uninitialized"

// IsReady reports whether a Node exists, and is Ready.
func (c *Client) IsReady(ctx context.Context, name string) (bool, error) {
	node, err := get(ctx, c, kube.Nodes.Named(name))
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return isReady(&node), err
}

// Drain takes one step towards emptying a node: cordon, evict, wait for its volumes.
// It returns what is still on the node, or nil once nothing is, or if there is no such node.
func (c *Client) Drain(ctx context.Context, name string) error {
	ref := kube.Nodes.Named(name)
	node, err := find(ctx, c, ref)
	if err != nil || node.Name == "" {
		return err
	}
	if !node.Spec.Unschedulable {
		if err := c.patch(ctx, ref.Key, json.RawMessage(`{"spec":{"unschedulable":true}}`)); err != nil {
			return err
		}
	}
	// A dead kubelet never confirms that a pod or a volume has left.
	if !isReady(&node) {
		return nil
	}
	if err := c.evictPods(ctx, name); err != nil {
		return err
	}
	if attached := len(node.Status.VolumesAttached); attached > 0 {
		return fmt.Errorf("%d volumes are still attached", attached)
	}
	return nil
}

// Release undoes our cordon, and no other.
func (c *Client) Release(ctx context.Context, name string) error {
	ref := kube.Nodes.Named(name)
	node, err := find(ctx, c, ref)
	if err != nil || !cordonedByUs(node) {
		return err
	}
	return c.patch(ctx, ref.Key, json.RawMessage(`{"spec":{"unschedulable":null}}`))
}

// Retire takes one step towards removing a node: drain, delete. It returns what still holds
// the node, or nil once it is gone. The incarnation is that of its VM, or empty if that is gone.
func (c *Client) Retire(ctx context.Context, name, incarnation string) error {
	ref := kube.Nodes.Named(name)
	if live, err := c.Read(ctx, ref.Key); err != nil || live == nil {
		return err
	}
	if err := c.Drain(ctx, name); err != nil {
		return err
	}
	if incarnation != "" {
		if err := c.recordRetirement(ctx, name, incarnation); err != nil {
			return err
		}
	}
	return c.Delete(ctx, ref.Key)
}

func (c *Client) evictPods(ctx context.Context, node string) error {
	pods, err := listWhere(ctx, c, kube.Pods, metav1.ListOptions{FieldSelector: "spec.nodeName=" + node})
	if err != nil {
		return err
	}
	var refusal error
	leaving := slices.DeleteFunc(pods, staysWithNode)
	for _, pod := range leaving {
		if pod.DeletionTimestamp != nil {
			continue
		}
		err := c.post(ctx, kube.Pods.In(pod.Namespace).Named(pod.Name).Path()+"/eviction", policyv1.Eviction{
			TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
			ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		})
		if err != nil && !apierrors.IsNotFound(err) {
			refusal = fmt.Errorf("pod %s/%s stays: %w", pod.Namespace, pod.Name, err)
		}
	}
	if refusal == nil && len(leaving) > 0 {
		return errors.New("its pods are stopping")
	}
	return refusal
}

func staysWithNode(pod corev1.Pod) bool {
	_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
	owner := metav1.GetControllerOf(&pod)
	return static || owner != nil && owner.Kind == "DaemonSet" ||
		pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
