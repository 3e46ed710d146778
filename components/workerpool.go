package components

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// WorkerPoolArgs describes one pool of workers.
type WorkerPoolArgs struct {
	MachineArgs
	Pool   Pool
	Labels map[string]string
	Taints []Taint
	API    ClusterAPI
	// Timeout, a Go duration, bounds each node's joining and its drain.
	Timeout string
	// Cluster is a resource that is deleted only with the whole cluster. When it goes, no node is drained.
	Cluster pulumi.Resource
	// Site tells which VMs exist with another size or disk. They are replaced one at a time.
	Site Site
	// RollAfter is the LastRolled of the pool before, so that the cluster as a whole loses one node at a time.
	RollAfter []pulumi.Resource
}

// Joining names the VMs that a run with these Args creates, new or in place of others.
func (a WorkerPoolArgs) Joining() (vms []string) {
	for i := 0; i < a.Pool.Replicas && !a.Pool.MachineAPI; i++ {
		name := a.cloud().Machine(a.Pool.Name, i)
		if exists, outdated := a.lookUp(name); !exists || outdated {
			vms = append(vms, name)
		}
	}
	return vms
}

func (a WorkerPoolArgs) lookUp(vm string) (exists, outdated bool) {
	i := slices.IndexFunc(a.Site.Machines, func(m Pool) bool { return m.Name == vm })
	if i < 0 {
		return false, false
	}
	// What the stamp leaves out of its reply is taken as unchanged.
	found, wanted := a.Site.Machines[i], a.Pool
	return true, !strings.EqualFold(cmp.Or(found.VMSize, wanted.VMSize), wanted.VMSize) ||
		!strings.EqualFold(cmp.Or(found.DiskType, wanted.DiskType), wanted.DiskType) ||
		cmp.Or(found.DiskSizeGB, wanted.DiskSizeGB) != wanted.DiskSizeGB
}

// WorkerPool is VMs that are Ready nodes once it is created, and are drained before they are deleted.
type WorkerPool struct {
	pulumi.ResourceState

	// Machines is empty for a pool of the machine API's.
	Machines []Machine
	// LastRolled holds the last node that this run replaces, in this pool or one before it.
	LastRolled []pulumi.Resource
}

// NewWorkerPool declares a WorkerPool. Make it depend on BootstrapComplete.
func NewWorkerPool(ctx *pulumi.Context, name string, args WorkerPoolArgs, opts ...pulumi.ResourceOption) (*WorkerPool, error) {
	w := &WorkerPool{LastRolled: args.RollAfter}
	child, err := begin(ctx, "openshift-azurestack:index:WorkerPool", name, w, opts)
	if err != nil {
		return nil, err
	}
	if args.Pool.MachineAPI {
		err = addMachineSet(ctx, name, args, child)
	} else {
		err = w.addMachines(ctx, name, args, child)
	}
	if err != nil {
		return nil, err
	}
	return w, ctx.RegisterResourceOutputs(w, pulumi.Map{"machines": machineNames(w.Machines)})
}

func (w *WorkerPool) addMachines(ctx *pulumi.Context, name string, args WorkerPoolArgs, child pulumi.ResourceOption) error {
	for i := range args.Pool.Replicas {
		plan := machinePlan{
			logical: fmt.Sprintf("%s-%d", name, i),
			name:    args.cloud().Machine(args.Pool.Name, i),
			size:    args.Pool,
			tags:    map[string]string{names.RoleTag: names.Worker},
		}
		exists, outdated := args.lookUp(plan.name)
		if plan.fresh = !exists || outdated; outdated {
			plan.after = w.LastRolled
		}
		machine, err := newMachine(ctx, plan, args.MachineArgs, child)
		if err != nil {
			return err
		}
		joined, err := newNode(ctx, plan.logical, machine,
			nodeInputs{API: args.API.inputs(), Labels: args.Labels, Taints: args.Taints, Timeout: args.Timeout},
			child, pulumi.DeletedWith(args.Cluster))
		if err != nil {
			return err
		}
		if w.Machines = append(w.Machines, machine); outdated {
			w.LastRolled = []pulumi.Resource{joined}
		}
	}
	return nil
}

type machineSetInputs struct {
	API                                                                  apiInputs
	InfraID, Timeout                                                     string
	ResourceGroup, ImageID, SubnetID, AvailabilitySetID, SecurityGroupID pulumi.StringInput
	PoolIDs                                                              pulumi.StringArray
	Pool                                                                 Pool
	Labels                                                               map[string]string
	Taints                                                               []Taint
}

func (machineSetInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.MachineSet]() }

func addMachineSet(ctx *pulumi.Context, name string, args WorkerPoolArgs, child pulumi.ResourceOption) error {
	_, err := register[step](ctx, spec.TypeMachineSet, name, machineSetInputs{
		API:               args.API.inputs(),
		InfraID:           args.InfraID,
		Timeout:           args.Timeout,
		ResourceGroup:     args.ResourceGroup,
		ImageID:           args.ImageID,
		SubnetID:          args.SubnetID,
		AvailabilitySetID: args.AvailabilitySetID,
		SecurityGroupID:   args.SecurityGroupID,
		PoolIDs:           args.PoolIDs,
		Pool:              args.Pool,
		Labels:            args.Labels,
		Taints:            args.Taints,
	}, child, pulumi.DeletedWith(args.Cluster))
	return err
}
