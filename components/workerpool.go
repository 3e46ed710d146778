package components

import (
	"fmt"
	"reflect"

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
}

// WorkerPool is VMs that are Ready nodes once it is created, and are drained before they are deleted.
type WorkerPool struct {
	pulumi.ResourceState

	Machines []Machine
}

type nodeInputs struct {
	API         apiInputs
	Machine     machineInputs
	Incarnation pulumi.StringInput
	Labels      map[string]string
	Taints      []Taint
	Timeout     string
}

func (nodeInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.Node]() }

type node struct {
	pulumi.CustomResourceState
}

// NewWorkerPool declares a WorkerPool. Make it depend on BootstrapComplete.
func NewWorkerPool(ctx *pulumi.Context, name string, args WorkerPoolArgs, opts ...pulumi.ResourceOption) (*WorkerPool, error) {
	w := &WorkerPool{}
	child, err := begin(ctx, "openshift-azurestack:index:WorkerPool", name, w, opts)
	if err != nil {
		return nil, err
	}
	for i := range args.Pool.Replicas {
		logical := fmt.Sprintf("%s-%d", name, i)
		machine, err := newMachine(ctx, logical, args.cloud().Machine(args.Pool.Name, i), names.Worker, args.MachineArgs, args.Pool, child)
		if err != nil {
			return nil, err
		}
		_, err = register[node](ctx, spec.TypeNode, logical, nodeInputs{
			API:         args.API.inputs(),
			Machine:     inputsOf(machine)[0],
			Incarnation: machine.incarnation,
			Labels:      args.Labels,
			Taints:      args.Taints,
			Timeout:     args.Timeout,
		}, child, pulumi.DeletedWith(args.Cluster))
		if err != nil {
			return nil, err
		}
		w.Machines = append(w.Machines, machine)
	}
	return w, ctx.RegisterResourceOutputs(w, pulumi.Map{"machines": machineNames(w.Machines)})
}
