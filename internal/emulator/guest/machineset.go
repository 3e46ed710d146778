package guest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

const machineSetLabel = "machine.openshift.io/cluster-api-machineset"

func (c *Cluster) machine(name string) *machinev1.Machine {
	return load[machinev1.Machine](c, "machines", machineAPI+"/"+name)
}

// runMachineAPI makes Machines for every MachineSet, whoever left it there, and a VM for each of those.
func (c controllers) runMachineAPI(_ *Guest, grants []arm.Grant) (err error) {
	for _, set := range list[machinev1.MachineSet](c.Cluster, "machinesets") {
		c.boundSet(set)
		c.scaleSet(set)
	}
	for _, machine := range list[machinev1.Machine](c.Cluster, "machines") {
		set := machine.Labels[machineSetLabel]
		switch {
		case set == "":
		case machine.DeletionTimestamp != nil:
			err = errors.Join(err, c.deleteMachine(machine))
		case load[named](c.Cluster, "machinesets", machineAPI+"/"+set) == nil:
			c.beginDeletion(machine)
		default:
			if failure := c.ensureVM(grants, machine); failure != nil {
				err = cmp.Or(err, fmt.Errorf("MachineSet %s: %w", set, failure))
				machine.Status.ErrorMessage = new(failure.Error())
			} else {
				machine.Status.ErrorMessage = nil
			}
			if c.Objects[objectKey("nodes", machine.Name)] != nil {
				machine.Status.NodeRef = &corev1.ObjectReference{Kind: "Node", Name: machine.Name}
			}
			c.save("machines", machineAPI+"/"+machine.Name, machine)
		}
	}
	return err
}

// scaleSet stops counting a Machine as soon as its deletion begins (machine-api-operator, pkg/controller/machineset/controller.go).
func (c controllers) scaleSet(set *machinev1.MachineSet) {
	machines := slices.DeleteFunc(list[machinev1.Machine](c.Cluster, "machines"), func(m *machinev1.Machine) bool {
		return m.Labels[machineSetLabel] != set.Name || m.DeletionTimestamp != nil
	})
	wanted := int(*cmp.Or(set.Spec.Replicas, new(int32(1))))
	for len(machines) > wanted {
		c.beginDeletion(machines[len(machines)-1])
		machines = machines[:len(machines)-1]
	}
	for i := 0; len(machines) < wanted; i++ {
		if name := fmt.Sprintf("%s-x%04d", set.Name, i); c.machine(name) == nil {
			machines = append(machines, c.addMachine(set, name))
		}
	}
	status := machinev1.MachineSetStatus{Replicas: int32(len(machines))}
	for _, g := range c.readyNodes(worker) {
		if slices.ContainsFunc(machines, func(m *machinev1.Machine) bool { return m.Name == g.Name }) {
			status.ReadyReplicas++
		}
	}
	c.setStatus("machinesets", machineAPI+"/"+set.Name, status)
}

func (c *Cluster) addMachine(set *machinev1.MachineSet, name string) *machinev1.Machine {
	machine := &machinev1.Machine{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: set.Spec.Template.Labels}, Spec: set.Spec.Template.Spec}
	metav1.SetMetaDataLabel(&machine.ObjectMeta, machineSetLabel, set.Name)
	c.save("machines", machineAPI+"/"+name, machine)
	return machine
}

func (c *Cluster) beginDeletion(machine *machinev1.Machine) {
	machine.DeletionTimestamp = new(metav1.Now())
	c.save("machines", machineAPI+"/"+machine.Name, machine)
}

// deleteMachine drains the node first, for as long as that takes.
func (c controllers) deleteMachine(machine *machinev1.Machine) error {
	if blocked := c.mayDrain(machine.Name); blocked != nil {
		machine.Status.Conditions = []machinev1.Condition{{Type: machinev1.MachineDrained, Status: "False", Message: blocked.Error()}}
		c.save("machines", machineAPI+"/"+machine.Name, machine)
		return nil //nolint:nilerr // a drain that waits does not degrade the operator
	}
	if !c.waited("drain " + machine.Name) {
		return nil
	}
	c.remove("nodes", machine.Name)
	c.remove("machines", machineAPI+"/"+machine.Name)
	return c.removeVM(machine)
}
