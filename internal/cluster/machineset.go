package cluster

import (
	"context"
	"fmt"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

const machinesPath = "/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machines"

// ScaleMachineSet applies a set, and returns nil once it has just that many machines, all Ready.
func (c *Client) ScaleMachineSet(ctx context.Context, set manifest.Object, replicas int) error {
	if _, err := c.Apply(ctx, set); err != nil {
		return err
	}
	// The set stops counting a Machine when its deletion begins, which is before its node is drained.
	selector := "machine.openshift.io/cluster-api-machineset=" + set.Name
	machines, err := read[machinev1.MachineList](ctx, c.rest.Get().AbsPath(machinesPath).Param("labelSelector", selector))
	if err != nil {
		return err
	}
	for _, machine := range machines.Items {
		if err := machineTrouble(machine); err != nil {
			return err
		}
	}
	live, err := get[machinev1.MachineSet](ctx, c, set.Path())
	if err == nil && (len(machines.Items) != replicas || int(live.Status.ReadyReplicas) != replicas) {
		return fmt.Errorf("%d of its %d machines are Ready, and %d are wanted", live.Status.ReadyReplicas, len(machines.Items), replicas)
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
