package cluster

import (
	"context"
	"fmt"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// CompareMachineSet fills in the live set, and returns the patch. The set is missing if the change's Live stays nil.
func (c *Client) CompareMachineSet(ctx context.Context, change *manifest.SetChange) (_ manifest.SetPatch, err error) {
	change.Live, err = c.Read(ctx, change.Wanted.Key)
	if err != nil {
		return manifest.SetPatch{}, err
	}
	return change.Patch()
}

// WriteMachineSet makes a change, and returns what that came to.
func (c *Client) WriteMachineSet(ctx context.Context, change manifest.SetChange) (manifest.SetPatch, error) {
	patch, err := c.CompareMachineSet(ctx, &change)
	if err != nil {
		return patch, err
	}
	_, err = c.ApplyOver(ctx, patch.Object, change.Live)
	return patch, err
}

// ScaleMachineSet makes a change, and returns nil once the set has just the machines that it asks for, all Ready.
// If the autoscaler decides, its minimum is enough.
func (c *Client) ScaleMachineSet(ctx context.Context, change manifest.SetChange) error {
	patch, err := c.WriteMachineSet(ctx, change)
	if err != nil {
		return err
	}
	set := kube.MachineSets.Named(patch.Name)
	incomplete := c.hasMachines(ctx, set, patch.Replicas)
	if incomplete == nil || change.Autoscale.Max == 0 {
		return incomplete
	}
	if live, err := get(ctx, c, set); err != nil || int(live.Status.ReadyReplicas) >= change.Autoscale.Min {
		return err
	}
	return incomplete
}

// MachinesOf lists a set's Machines, those that are being deleted too.
func (c *Client) MachinesOf(ctx context.Context, set kube.Ref[machinev1.MachineSet]) ([]machinev1.Machine, error) {
	return listWhere(ctx, c, kube.Machines, metav1.ListOptions{LabelSelector: manifest.MachineSetLabel + "=" + set.Name})
}

// HasOurMachineSet reports whether a set exists, and is one that we have written.
func (c *Client) HasOurMachineSet(ctx context.Context, set kube.Ref[machinev1.MachineSet]) (bool, error) {
	live, err := find(ctx, c, set)
	return manifest.IsOurMachineSet(live), err
}

// RemoveMachineSet empties a set, and deletes it once the cluster has drained its nodes. Until then it returns what is left.
func (c *Client) RemoveMachineSet(ctx context.Context, set kube.Ref[machinev1.MachineSet]) error {
	if err := c.Autoscale(ctx, set, spec.Autoscale{}); err != nil {
		return err
	}
	empty, err := manifest.EmptyMachineSet(set)
	if err != nil {
		return err
	}
	if err := c.Patch(ctx, empty); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	if err := c.hasMachines(ctx, set, 0); err != nil {
		return err
	}
	return c.Delete(ctx, set.Key)
}

func (c *Client) hasMachines(ctx context.Context, set kube.Ref[machinev1.MachineSet], replicas int) error {
	// The set stops counting a Machine when its deletion begins, which is before its node is drained.
	machines, err := c.MachinesOf(ctx, set)
	if err != nil {
		return err
	}
	for _, machine := range machines {
		if err := machineTrouble(machine); err != nil {
			return err
		}
	}
	live, err := find(ctx, c, set)
	if err == nil && (len(machines) != replicas || int(live.Status.ReadyReplicas) != replicas) {
		return fmt.Errorf("%d of its %d machines are Ready, and %d are wanted", live.Status.ReadyReplicas, len(machines), replicas)
	}
	return err
}

func machineTrouble(machine machinev1.Machine) error {
	if machine.DeletionTimestamp == nil {
		if failure := machine.Status.ErrorMessage; failure != nil {
			return fmt.Errorf("machine %s has failed: %s", machine.Name, oneLine(*failure))
		}
		return nil
	}
	for _, condition := range machine.Status.Conditions {
		if condition.Type == machinev1.MachineDrained && condition.Status == corev1.ConditionFalse {
			return fmt.Errorf("machine %s is draining: %s", machine.Name, oneLine(condition.Message))
		}
	}
	return fmt.Errorf("machine %s is being deleted", machine.Name)
}
