package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// marksAnnotation holds a node's Marks as JSON. It is written with them, so it is right after any failure.
const marksAnnotation = "openshift-azurestack/marks"

// Marks are the labels and taints that a pool gives its nodes.
type Marks struct {
	Labels map[string]string `json:"labels,omitempty"`
	Taints []spec.Taint      `json:"taints,omitempty"`
}

func (m Marks) isEmpty() bool { return len(m.Labels)+len(m.Taints) == 0 }

// nodePatch is a JSON merge patch, in which nil removes.
type nodePatch struct {
	Metadata struct {
		metadataPatch
		Labels map[string]*string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		Taints        []corev1.Taint `json:"taints"`
		Unschedulable *bool          `json:"unschedulable"`
	} `json:"spec"`
}

// NodeDrift is how a Node differs from what we want of it.
type NodeDrift struct {
	Missing bool
	// Cordoned says that a drain of ours has left it so.
	Cordoned bool
	// Marks names the labels and taints that differ.
	Marks []string
}

// CompareNode changes nothing. Before holds the marks that Pulumi's state has us set last.
func (c *Client) CompareNode(ctx context.Context, name string, before, wanted Marks) (NodeDrift, error) {
	node, err := find(ctx, c, kube.Nodes.Named(name))
	if err != nil || node.Name == "" {
		return NodeDrift{Missing: true}, err
	}
	return driftOf(node, before, wanted), nil
}

func driftOf(node corev1.Node, before, wanted Marks) NodeDrift {
	drift := NodeDrift{Cordoned: cordonedByUs(node)}
	labels, taints := marked(node, before, wanted, wanted.Taints)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if value, has := node.Labels[key]; has != (labels[key] != nil) || has && value != *labels[key] {
			drift.Marks = append(drift.Marks, "label "+key)
		}
	}
	for _, taint := range slices.Concat(taints, node.Spec.Taints) {
		same := func(t corev1.Taint) bool { return t.MatchTaint(&taint) && t.Value == taint.Value }
		if !slices.ContainsFunc(taints, same) || !slices.ContainsFunc(node.Spec.Taints, same) {
			drift.Marks = append(drift.Marks, "taint "+taint.Key)
		}
	}
	drift.Marks = slices.Compact(drift.Marks)
	return drift
}

// cordonedByUs asks the server who set the field. That stays right if an administrator releases the node and cordons it again.
func cordonedByUs(node corev1.Node) bool {
	return node.Spec.Unschedulable && slices.ContainsFunc(node.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		fields, err := fieldsOf(entry)
		return entry.Manager == fieldManager && err == nil && fields.Has(fieldpath.MakePathOrDie("spec", "unschedulable"))
	})
}

// marked returns the labels to set and to remove, and all of the node's taints with the next ones in place of ours.
func marked(node corev1.Node, before, wanted Marks, next []spec.Taint) (map[string]*string, []corev1.Taint) {
	var recorded Marks
	if json.Unmarshal([]byte(node.Annotations[marksAnnotation]), &recorded) == nil {
		before = recorded
	}
	labels := map[string]*string{}
	for key := range before.Labels {
		labels[key] = nil
	}
	for key, value := range wanted.Labels {
		labels[key] = &value
	}
	ours := slices.Concat(before.Taints, wanted.Taints, withoutEviction(before.Taints), withoutEviction(wanted.Taints))
	return labels, manifest.ReplaceTaints(node.Spec.Taints, manifest.Taints(ours), manifest.Taints(next))
}

// Mark replaces the marks that we set before with the wanted ones, and leaves all others. It also releases a node that we cordoned.
// It must be called until it returns nil: a new node gets its NoExecute taints last.
func (c *Client) Mark(ctx context.Context, name string, before, wanted Marks) error {
	node, err := get(ctx, c, kube.Nodes.Named(name))
	if err != nil {
		return err
	}
	_, recorded := node.Annotations[marksAnnotation]
	if before.isEmpty() && wanted.isEmpty() && !recorded && !cordonedByUs(node) {
		return nil
	}
	// The pod that initializes a node tolerates NoSchedule, but hardly any NoExecute.
	next := wanted.Taints
	if slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == uninitializedTaint }) {
		next = withoutEviction(wanted.Taints)
	}
	var patch nodePatch
	patch.Metadata.ResourceVersion = node.ResourceVersion // the list of taints is replaced whole
	patch.Metadata.Labels, patch.Spec.Taints = marked(node, before, wanted, next)
	patch.Metadata.Annotations = map[string]*string{marksAnnotation: nil}
	if !wanted.isEmpty() {
		record, _ := json.Marshal(wanted) // plain values always encode
		patch.Metadata.Annotations[marksAnnotation] = new(string(record))
	}
	if node.Spec.Unschedulable && !cordonedByUs(node) {
		patch.Spec.Unschedulable = new(true)
	}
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
