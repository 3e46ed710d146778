package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// WorkerPoolArgs describes one pool of workers.
type WorkerPoolArgs struct {
	// MachineArgs.Ignition is JoinConfig.Ignition.
	MachineArgs
	// Pool needs a Name. Its size and disk have defaults.
	Pool   Pool
	Labels map[string]string
	Taints []Taint
	// DataDisks outlive the VM of a node that is replaced, unless the pool is the Machine API's.
	DataDisks []DataDisk
	API       ClusterAPI
	// Timeout, a Go duration, bounds each node's joining and its drain.
	Timeout string
	// Cluster, if set, is a resource that is deleted only with the whole cluster. When it goes, no node is drained.
	Cluster pulumi.Resource
	// RollAfter is the LastRolled of the pool before, so that one pool rolls at a time.
	RollAfter []pulumi.Resource
	// Site tells which VMs exist with another size or disk.
	//
	// Deprecated: Leave it empty, and the pool reads the stamp itself.
	Site Site
}

func (a *WorkerPoolArgs) complete() error {
	var check checker
	if a.Pool.MachineAPI {
		check.placement(a.Placement)
		check.require("ImageID", a.ImageID)
		check.require("SubnetID", a.SubnetID)
	} else {
		check.machine(a.MachineArgs)
	}
	check.require("Pool.Name", a.Pool.Name)
	check.pool("Pool", &a.Pool, spec.DefaultWorkerSize)
	check.taints("Taints", a.Taints)
	a.DataDisks = check.dataDisks("DataDisks", a.DataDisks)
	check.api(a.API)
	check.duration("Timeout", &a.Timeout, spec.DefaultNodeTimeout)
	return check.Err("in WorkerPoolArgs")
}

// WorkerPool is VMs that are Ready nodes once it is created, and are drained before they are deleted.
// A change to their size, disks or subnet replaces them in turn.
type WorkerPool struct {
	pulumi.ResourceState
	family

	// Machines is empty for a pool of the Machine API's.
	Machines []Machine
	// LastRolled holds the nodes that a roll of the next pool must wait for, in this pool or one before it.
	LastRolled []pulumi.Resource

	// steps holds the nodes, or the MachineSet.
	steps []pulumi.Resource
}

// NewWorkerPool declares a WorkerPool. To add one to a Cluster, use [Cluster.NewWorkerPool], which fills in the Args.
func NewWorkerPool(ctx *pulumi.Context, name string, args WorkerPoolArgs, opts ...pulumi.ResourceOption) (*WorkerPool, error) {
	w, err := newWorkerPool(ctx, name, args, nil, opts...)
	if err != nil {
		return nil, err
	}
	return w, w.finish(ctx, machineNames(w.Machines))
}

func (w *WorkerPool) finish(ctx *pulumi.Context, machines pulumi.Input) error {
	return ctx.RegisterResourceOutputs(w, pulumi.Map{"machines": machines})
}

// newWorkerPool reads the stamp unless the caller has, for all its pools at once. The caller must finish the pool.
func newWorkerPool(ctx *pulumi.Context, name string, args WorkerPoolArgs, live *schema.VMComparison, opts ...pulumi.ResourceOption) (*WorkerPool, error) {
	if err := args.complete(); err != nil {
		return nil, err
	}
	w := &WorkerPool{LastRolled: args.RollAfter}
	child, err := begin(ctx, "openshift-azurestack:index:WorkerPool", name, w, pulumi.Composite(opts...), after(args.API.After))
	if err != nil {
		return nil, err
	}
	if args.Pool.MachineAPI {
		return w, w.addMachineSet(ctx, name, args, child)
	}
	return w, w.addMachines(ctx, name, args, live, child)
}

func (a WorkerPoolArgs) description() description {
	return description{MachineArgs: a.MachineArgs, pool: a.Pool, dataDisks: a.DataDisks}
}

type machineSetArgs struct {
	WorkerPoolArgs
	ProviderSpec pulumi.StringOutput
}

func (w *WorkerPool) addMachineSet(ctx *pulumi.Context, name string, args WorkerPoolArgs, child pulumi.ResourceOption) error {
	set := machineSetArgs{WorkerPoolArgs: args, ProviderSpec: args.description().providerSpec()}
	declared := &step{}
	w.steps = append(w.steps, declared)
	return declare[schema.MachineSet](ctx, schema.TypeMachineSet, name, set, declared, child, after(args.RollAfter...), pulumi.DeletedWith(args.Cluster))
}
