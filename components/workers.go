package components

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// addMachines has each node that is to be replaced wait for the one that is MaxUnavailable places before it. The first of
// them wait for all that stay. One of those may be what a failed roll has left, and each new try would take another node.
func (w *WorkerPool) addMachines(ctx *pulumi.Context, name string, args WorkerPoolArgs, live *schema.VMComparison, child pulumi.ResourceOption) (err error) {
	if live == nil {
		live, err = args.compareVMs(ctx, w)
		if err != nil {
			return err
		}
	}
	vms := vmNames(args.Placement, args.Pool)
	w.Machines = make([]Machine, len(vms))
	add := func(i int, waitsFor ...pulumi.Resource) (node *step, err error) {
		plan := machinePlan{
			description:     args.description(),
			logical:         fmt.Sprintf("%s-%d", name, i),
			name:            vms[i],
			extraTags:       map[string]string{names.RoleTag: names.Worker},
			followsIgnition: slices.Contains(live.Outdated, vms[i]) || slices.Contains(live.Missing, vms[i]),
		}
		w.Machines[i], node, err = newWorker(ctx, plan, args, child, after(waitsFor...))
		w.steps = append(w.steps, node)
		return node, err
	}
	var outdated []int
	for i, vm := range vms {
		if slices.Contains(live.Outdated, vm) {
			outdated = append(outdated, i)
		} else if _, err := add(i); err != nil {
			return err
		}
	}
	if len(live.Outdated) > 0 {
		w.LastRolled = slices.Concat(args.RollAfter, w.steps)
	}
	first, atOnce := w.LastRolled, args.Pool.AtOnce()
	var rolled []pulumi.Resource
	for place, i := range outdated {
		waitsFor := first
		if place >= atOnce {
			waitsFor = []pulumi.Resource{rolled[place-atOnce]}
		}
		node, err := add(i, waitsFor...)
		if err != nil {
			return err
		}
		rolled = append(rolled, node)
		w.LastRolled = rolled[max(0, len(rolled)-atOnce):]
	}
	return nil
}

func newWorker(ctx *pulumi.Context, plan machinePlan, args WorkerPoolArgs, child, turn pulumi.ResourceOption) (machine Machine, node *step, err error) {
	plan.disks, err = plan.newDataDisks(ctx, child)
	if err != nil {
		return machine, nil, err
	}
	// A NIC for another subnet takes its VM along. So does one that is deleted, if a killed run has left that VM, which would hold the disks.
	nic, err := plan.newNIC(ctx, child, turn, after(plan.disks...))
	if err != nil {
		return machine, nil, err
	}
	machine, err = plan.newVM(ctx, nic, child, turn)
	if err != nil {
		return machine, nil, err
	}
	node, err = newNode(ctx, plan.logical, nodeArgs{API: args.API, Machine: machine, Labels: args.Labels, Taints: args.Taints, Timeout: args.Timeout},
		child, pulumi.DeletedWith(args.Cluster))
	return machine, node, err
}
