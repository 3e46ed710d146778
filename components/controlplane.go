package components

import (
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// ControlPlaneArgs describes the masters.
type ControlPlaneArgs struct {
	MachineArgs
	// Pool sizes them. Its Name is not used.
	Pool Pool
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

// ControlPlane is the masters. Make it depend on Bootstrap, which serves their config.
type ControlPlane struct {
	pulumi.ResourceState

	Machines []Machine
}

// NewControlPlane declares a ControlPlane.
func NewControlPlane(ctx *pulumi.Context, name string, args ControlPlaneArgs, opts ...pulumi.ResourceOption) (*ControlPlane, error) {
	c := &ControlPlane{}
	child, err := begin(ctx, "openshift-azurestack:index:ControlPlane", name, c, opts)
	if err != nil {
		return nil, err
	}
	for i := range args.Pool.Replicas {
		plan := machinePlan{
			logical: names.Cluster(name).Machine(names.Master, i),
			name:    args.cloud().Machine(names.Master, i),
			size:    args.Pool,
			tags:    map[string]string{names.RoleTag: names.Master},
			fresh:   args.Installing,
		}
		if args.Restarts > 0 {
			plan.tags[names.RestartsTag] = strconv.Itoa(args.Restarts)
		}
		rebuild := slices.Contains(args.Rebuild, i) && !args.Installing
		if rebuild {
			plan.tags[names.RebuildTag] = "requested"
		}
		machine, err := newMachine(ctx, plan, args.MachineArgs, child)
		if err == nil && rebuild {
			// Retained, since taking the index off the list must not drain the master.
			_, err = newNode(ctx, plan.logical, machine, nodeInputs{API: args.API.inputs(), Timeout: args.Timeout},
				child, pulumi.RetainOnDelete(true), pulumi.Protect(false))
		}
		if err != nil {
			return nil, err
		}
		c.Machines = append(c.Machines, machine)
	}
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"machines": machineNames(c.Machines)})
}
