package manifest

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// A MachineSet's annotations say what we last asked of it. They are written with the change, so they are right after any failure.
const (
	appliedAnnotation  = "openshift-azurestack/applied"
	replicasAnnotation = "openshift-azurestack/replicas"
	// rollingAnnotation stays until no Machine has the former hardware. Without it none is deleted, however it differs from the template.
	rollingAnnotation = "openshift-azurestack/rolling"
)

// autoscaled stands in replicasAnnotation while we ask for no count.
const autoscaled = -1

// ReplicasField is where a MachineSet has its count.
const ReplicasField = "spec.replicas"

// SetChange takes a live MachineSet to the wanted one, and leaves whatever others have set in it.
type SetChange struct {
	Wanted Object
	// Former is the set as Pulumi's state has us write it last. It counts only if the live set does not say.
	Former Object
	Live   json.RawMessage
	// KeepCount leaves a count that somebody else has set, unless we now want another than before.
	KeepCount bool
	// Autoscale, if it has a Max, leaves every count that is not below its Min. Capacity is then what a node would have.
	Autoscale spec.Autoscale
	Capacity  map[string]string
	// Resized says that the pool's hardware has changed, although Former may be too old to show that.
	Resized bool
}

// SetPatch is what a SetChange comes to.
type SetPatch struct {
	Object
	// Fields are those that it changes, and Replicas is the count after it.
	Fields   []string
	Replicas int
	// Rescaled says that the live set has another count than we gave it.
	Rescaled bool
	// Rolls says that Machines with other hardware are to be replaced, and Shrinks that the live set has more.
	Rolls, Shrinks bool
}

// Patch works the change out.
func (c SetChange) Patch() (SetPatch, error) {
	var live, wanted, former machinev1.MachineSet
	if c.Live != nil && json.Unmarshal(c.Live, &live) != nil {
		return SetPatch{}, errors.New("the live MachineSet is unreadable")
	}
	formerJSON := c.Former.JSON
	if applied := live.Annotations[appliedAnnotation]; json.Valid([]byte(applied)) {
		formerJSON = json.RawMessage(applied)
	}
	if err := errors.Join(json.Unmarshal(c.Wanted.JSON, &wanted), json.Unmarshal(formerJSON, &former)); err != nil {
		return SetPatch{}, err
	}
	asked, err := strconv.Atoi(live.Annotations[replicasAnnotation])
	if err != nil {
		asked = replicasOf(former)
	}
	patch := c.count(live, asked, replicasOf(wanted))
	resized := c.Resized || !SameHardware(former.Spec.Template.Spec, wanted.Spec.Template.Spec)
	patch.Rolls = c.Live != nil && resized || IsRolling(live)
	patch.Shrinks = c.Live != nil && patch.Replicas < replicasOf(live)
	var adjusted machinev1.MachineSet
	adjusted.Spec.Replicas = new(int32(patch.Replicas))
	adjusted.Spec.Template.Spec.Taints = mergeTaints(live.Spec.Template.Spec.Taints, former.Spec.Template.Spec.Taints, wanted.Spec.Template.Spec.Taints)
	adjustments, err := newObject(kube.MachineSets.Named(wanted.Name), adjusted, orNull("spec", "template", "spec", "taints"))
	if err != nil {
		return SetPatch{}, err
	}
	record, err := c.record(replicasOf(wanted), patch.Rolls)
	if err != nil {
		return SetPatch{}, err
	}
	removals, err := jsonpatch.CreateMergePatch(formerJSON, c.Wanted.JSON)
	if err != nil {
		return SetPatch{}, err
	}
	contents, err := combine(removals, c.Wanted.JSON, adjustments.JSON)
	if err != nil {
		return SetPatch{}, err
	}
	if c.Live != nil {
		patch.Fields, err = Differences(c.Live, contents)
		if err != nil {
			return SetPatch{}, err
		}
	}
	patch.Key = c.Wanted.Key
	patch.JSON, err = combine(contents, record.JSON)
	return patch, err
}

// mergeTaints keeps the live order if it has just these taints, since another order would pass for a difference.
func mergeTaints(live, former, wanted []corev1.Taint) []corev1.Taint {
	merged := ReplaceTaints(live, slices.Concat(former, wanted), wanted)
	isNew := func(taint corev1.Taint) bool { return !slices.Contains(live, taint) }
	if len(merged) == len(live) && !slices.ContainsFunc(merged, isNew) {
		return live
	}
	return merged
}

// replicasOf applies the CRD's default.
func replicasOf(set machinev1.MachineSet) int {
	if set.Spec.Replicas == nil {
		return 1
	}
	return int(*set.Spec.Replicas)
}

// count decides the replicas, given what we last asked for.
func (c SetChange) count(live machinev1.MachineSet, asked, wanted int) SetPatch {
	switch rescaled := replicasOf(live) != asked; {
	case c.Live == nil:
		return SetPatch{Replicas: wanted}
	case c.Autoscale.Max > 0:
		// The autoscaler itself would not grow an idle pool to its minimum.
		return SetPatch{Replicas: max(replicasOf(live), c.Autoscale.Min)}
	case rescaled && c.KeepCount && asked == wanted:
		return SetPatch{Replicas: replicasOf(live), Rescaled: true}
	default:
		return SetPatch{Replicas: wanted, Rescaled: rescaled && asked != autoscaled}
	}
}

// record returns the annotations that go with the change.
func (c SetChange) record(replicas int, rolls bool) (Object, error) {
	if c.Autoscale.Max > 0 {
		replicas = autoscaled
	}
	var set machinev1.MachineSet
	set.Annotations = map[string]string{replicasAnnotation: strconv.Itoa(replicas), appliedAnnotation: string(c.Wanted.JSON)}
	if rolls {
		set.Annotations[rollingAnnotation] = "true"
	}
	maps.Copy(set.Annotations, c.Capacity)
	return newObject(kube.MachineSets.Named(c.Wanted.Name), set)
}

// IsRolling reports whether a live set has a roll that is not over.
func IsRolling(set machinev1.MachineSet) bool { return set.Annotations[rollingAnnotation] != "" }

// EndRoll returns the patch that says that it is.
func EndRoll(ref kube.Ref[machinev1.MachineSet]) (Object, error) {
	return newObject(ref, machinev1.MachineSet{}, orNull("metadata", "annotations", rollingAnnotation))
}

// combine returns the merge patch that does what each of several does, in turn.
func combine(first json.RawMessage, rest ...json.RawMessage) (_ json.RawMessage, err error) {
	for _, next := range rest {
		first, err = jsonpatch.MergeMergePatches(first, next)
		if err != nil {
			return nil, err
		}
	}
	return first, nil
}

// EmptyMachineSet returns the patch that takes all of a set's machines away.
func EmptyMachineSet(ref kube.Ref[machinev1.MachineSet]) (Object, error) {
	empty := machinev1.MachineSet{Spec: machinev1.MachineSetSpec{Replicas: new(int32(0))}}
	empty.Annotations = map[string]string{replicasAnnotation: "0"}
	return newObject(ref, empty)
}

// IsOurMachineSet reports whether a live set has had a write of ours that left a record.
func IsOurMachineSet(set machinev1.MachineSet) bool { return set.Annotations[replicasAnnotation] != "" }
