package components

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// ControlPlaneArgs describes the masters.
type ControlPlaneArgs struct {
	MachineArgs
	// Pool sizes them. Its Name is not used, and all else has a default.
	Pool Pool
	// Bootstrap serves their config, so they wait for it.
	Bootstrap *Bootstrap
	// Installing says that bootstrap is not over, so that new install assets replace the masters.
	Installing bool
	// Restarts is Facts.Restarts. A master that a killed run left from before the last restart is made anew.
	Restarts int
	// Rebuild lists, by index, masters that may be made again although the cluster is live.
	Rebuild []int
	// API and Timeout serve to admit those.
	API     ClusterAPI
	Timeout string
}

// ControlPlane is the masters.
type ControlPlane struct {
	pulumi.ResourceState
	family

	Machines []Machine
}

// NewControlPlane declares a ControlPlane.
func NewControlPlane(ctx *pulumi.Context, name string, args ControlPlaneArgs, opts ...pulumi.ResourceOption) (*ControlPlane, error) {
	var check checker
	check.machine(args.MachineArgs)
	args.Pool.Replicas = cmp.Or(args.Pool.Replicas, spec.MasterCount)
	check.pool("Pool", &args.Pool, spec.DefaultMasterSize)
	check.duration("Timeout", &args.Timeout, spec.DefaultNodeTimeout)
	if len(args.Rebuild) > 0 {
		check.api(args.API)
	}
	if err := check.Err("in ControlPlaneArgs"); err != nil {
		return nil, err
	}
	c := &ControlPlane{}
	child, err := begin(ctx, "openshift-azurestack:index:ControlPlane", name, c, pulumi.Composite(opts...), after(args.Bootstrap))
	if err != nil {
		return nil, err
	}
	for i := range args.Pool.Replicas {
		machine, err := newMaster(ctx, name, i, args, child)
		if err != nil {
			return nil, err
		}
		c.Machines = append(c.Machines, machine)
	}
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"machines": machineNames(c.Machines)})
}

func newMaster(ctx *pulumi.Context, name string, index int, args ControlPlaneArgs, child pulumi.ResourceOption) (Machine, error) {
	plan := machinePlan{
		description:     description{MachineArgs: args.MachineArgs, pool: args.Pool},
		logical:         names.Cluster(name).Machine(names.Master, index),
		name:            args.cloud().Machine(names.Master, index),
		extraTags:       map[string]string{names.RoleTag: names.Master},
		followsIgnition: args.Installing,
	}
	if args.Restarts > 0 {
		plan.extraTags[names.RestartsTag] = strconv.Itoa(args.Restarts)
	}
	rebuild := slices.Contains(args.Rebuild, index) && !args.Installing
	if rebuild {
		plan.extraTags[names.RebuildTag] = "requested"
	}
	machine, err := newMachine(ctx, plan, child)
	if err != nil || !rebuild {
		return machine, err
	}
	// The Node is retained, since taking the index off the list must not drain the master.
	node := nodeArgs{API: args.API, Machine: machine, Timeout: args.Timeout}
	_, err = newNode(ctx, plan.logical, node, child, pulumi.RetainOnDelete(true), pulumi.Protect(false))
	return machine, err
}
