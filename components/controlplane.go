package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// ControlPlaneArgs describes the masters.
type ControlPlaneArgs struct {
	MachineArgs
	// Pool sizes them. Its Name is not used.
	Pool Pool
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
		logical, cloud := names.Cluster(name).Machine(names.Master, i), args.cloud().Machine(names.Master, i)
		machine, err := newMachine(ctx, logical, cloud, names.Master, args.MachineArgs, args.Pool, child)
		if err != nil {
			return nil, err
		}
		c.Machines = append(c.Machines, machine)
	}
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"machines": machineNames(c.Machines)})
}
