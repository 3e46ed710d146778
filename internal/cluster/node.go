package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const uninitializedTaint = "node.cloudprovider.kubernetes.io/uninitialized"

// Marks are the labels and taints that a pool gives its nodes.
type Marks struct {
	Labels map[string]string
	Taints []spec.Taint
}

// nodePatch is a JSON merge patch, in which a nil label is removed.
type nodePatch struct {
	Metadata struct {
		ResourceVersion string             `json:"resourceVersion,omitempty"`
		Labels          map[string]*string `json:"labels,omitempty"`
	} `json:"metadata"`
	Spec struct {
		Taints        *[]corev1.Taint `json:"taints,omitempty"`
		Unschedulable bool            `json:"unschedulable,omitempty"`
	} `json:"spec"`
}

// Mark replaces the marks that we set before with the wanted ones, and leaves all others.
// It must be called until it returns nil: a new node gets its NoExecute taints last.
func (c *Client) Mark(ctx context.Context, name string, before, wanted Marks) error {
	if len(before.Labels)+len(before.Taints)+len(wanted.Labels)+len(wanted.Taints) == 0 {
		return nil
	}
	node, err := get(ctx, c, kube.Nodes.Named(name))
	if err != nil {
		return err
	}
	var patch nodePatch
	patch.Metadata.ResourceVersion = node.ResourceVersion // the list of taints is replaced whole
	patch.Metadata.Labels = map[string]*string{}
	for key := range before.Labels {
		patch.Metadata.Labels[key] = nil
	}
	for key, value := range wanted.Labels {
		patch.Metadata.Labels[key] = &value
	}
	// The pod that initializes a node tolerates NoSchedule, but hardly any NoExecute.
	held, next := withoutEviction(wanted.Taints), wanted.Taints
	uninitialized := slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == uninitializedTaint })
	if uninitialized {
		next = held
	}
	ours := slices.Concat(before.Taints, wanted.Taints, held)
	taints := slices.DeleteFunc(node.Spec.Taints, func(live corev1.Taint) bool {
		return slices.ContainsFunc(ours, func(t spec.Taint) bool { return t.Key == live.Key && t.Effect == string(live.Effect) })
	})
	taints = append(taints, manifest.Taints(next)...)
	patch.Spec.Taints = &taints
	if err := c.patch(ctx, kube.Nodes.Named(name).Key, patch); err != nil || slices.Equal(next, wanted.Taints) {
		return err
	}
	return fmt.Errorf("%s is not initialized, so its NoExecute taints must wait", name)
}

// withoutEviction turns each NoExecute taint into a NoSchedule one, unless its key has that already.
func withoutEviction(taints []spec.Taint) (held []spec.Taint) {
	for _, taint := range taints {
		if taint.Effect == string(corev1.TaintEffectNoExecute) {
			taint.Effect = string(corev1.TaintEffectNoSchedule)
		}
		if !slices.ContainsFunc(held, func(t spec.Taint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }) {
			held = append(held, taint)
		}
	}
	return held
}

// IsReady reports whether a Node exists, and is Ready.
func (c *Client) IsReady(ctx context.Context, name string) (bool, error) {
	node, err := get(ctx, c, kube.Nodes.Named(name))
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return isReady(&node), err
}

// Retire takes one step towards removing a node: cordon, evict, wait for its
// volumes, delete. It returns what still holds the node, or nil once it is gone.
func (c *Client) Retire(ctx context.Context, name string) error {
	ref := kube.Nodes.Named(name)
	node, err := get(ctx, c, ref)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if !node.Spec.Unschedulable {
		var cordon nodePatch
		cordon.Spec.Unschedulable = true
		if err := c.patch(ctx, ref.Key, cordon); err != nil {
			return err
		}
	}
	// A dead kubelet never confirms that a pod or a volume has left.
	if isReady(&node) {
		if err := c.evictPods(ctx, name); err != nil {
			return err
		}
		if attached := len(node.Status.VolumesAttached); attached > 0 {
			return fmt.Errorf("%d volumes are still attached", attached)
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
