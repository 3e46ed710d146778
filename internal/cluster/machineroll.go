package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// RollMachineSet deletes, in turn, the Machines that lack the hardware of their set's template. The set makes their successors.
// Each Machine gets a wait of its own. One set rolls at a time.
func (c *Client) RollMachineSet(ctx context.Context, set kube.Ref[machinev1.MachineSet], atOnce int, newWait func() *Wait) error {
	c.rolling.Lock()
	defer c.rolling.Unlock()
	for before := math.MaxInt; before > 0; {
		err := newWait().For(ctx, "MachineSet "+set.Name+" to roll", func(ctx context.Context) error {
			left, obstacle := c.rollOnce(ctx, set, atOnce)
			if left < before {
				before = left
				return nil
			}
			return obstacle
		})
		if err != nil {
			return err
		}
	}
	end, err := manifest.EndRoll(set)
	if err != nil {
		return err
	}
	return newWait().For(ctx, "the end of the roll", func(ctx context.Context) error { return c.Patch(ctx, end) })
}

// rollOnce returns how much is left to do, which is zero once every Machine is new and Ready, and what the roll waits for.
func (c *Client) rollOnce(ctx context.Context, ref kube.Ref[machinev1.MachineSet], atOnce int) (left int, obstacle error) {
	set, setErr := get(ctx, c, ref)
	machines, machinesErr := c.MachinesOf(ctx, ref)
	nodes, nodesErr := list(ctx, c, kube.Nodes)
	if err := cmp.Or(setErr, machinesErr, nodesErr); err != nil {
		return math.MaxInt, err
	}
	r := surveyRoll(set, machines, nodes)
	for _, name := range r.next(atOnce) {
		if err := c.Delete(ctx, kube.Machines.Named(name).Key); err != nil {
			return math.MaxInt, err
		}
	}
	left = r.outdated() + r.leaving
	if left > 0 || r.missing > 0 {
		left++
	}
	for _, machine := range machines {
		if err := machineTrouble(machine); err != nil {
			return left, err
		}
	}
	return left, fmt.Errorf("%d machines have the former hardware, and %d are not Ready", r.outdated(), r.missing)
}

// roll is how far a set has got.
type roll struct {
	// These name the outdated Machines: those whose node is Ready, those whose node is not, and those that never had one.
	working, unready, failed []string
	// leaving counts the Machines that are being deleted, and missing is how many more Ready nodes the set asks for.
	leaving, missing int
}

func surveyRoll(set machinev1.MachineSet, machines []machinev1.Machine, nodes []corev1.Node) roll {
	ready := map[string]bool{}
	for i, node := range nodes {
		ready[node.Name] = isReady(&nodes[i])
	}
	r := roll{missing: int(*cmp.Or(set.Spec.Replicas, new(int32(1))))}
	for _, machine := range machines {
		works := machine.Status.NodeRef != nil && ready[machine.Status.NodeRef.Name]
		switch {
		case machine.DeletionTimestamp != nil:
			r.leaving++
			continue
		case manifest.SameHardware(machine.Spec, set.Spec.Template.Spec):
		case works:
			r.working = append(r.working, machine.Name)
		case machine.Status.NodeRef != nil:
			r.unready = append(r.unready, machine.Name)
		default:
			r.failed = append(r.failed, machine.Name)
		}
		if works {
			r.missing--
		}
	}
	return r
}

func (r roll) outdated() int { return len(r.working) + len(r.unready) + len(r.failed) }

// next names the Machines to delete now. One that is not Ready goes first, since it would hold the
// roll up for good. It still takes its turn: it may only be rebooting, and its disks may hold data.
func (r roll) next(atOnce int) []string {
	// Until the set has dropped those past a lower count, it may choose any, and they would add to ours.
	if r.missing < 0 {
		return r.failed
	}
	underWay := max(r.leaving, r.missing-len(r.unready))
	unready := r.unready[:min(len(r.unready), max(0, atOnce-underWay))]
	working := r.working[:min(len(r.working), max(0, atOnce-max(r.missing, r.leaving+len(unready))))]
	return slices.Concat(r.failed, unready, working)
}
