package components

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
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
	// Rebuild lists, by index, masters of a live cluster that are to be made anew if they are dead or gone.
	Rebuild []int
	// API is needed for that, and to resize the masters of a live cluster. Timeout, a Go duration, bounds each step on one master.
	API     ClusterAPI
	Timeout string
	// ConfigServer is where a rebuilt master gets its config, and api-int by default.
	// Fallback, if set, is used if the server's certificate lacks that.
	ConfigServer pulumi.StringInput
	Fallback     string
	// InstalledSize is Facts.InstalledMasterSize.
	InstalledSize string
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
	for i, index := range args.Rebuild {
		if index < 0 || index >= args.Pool.Replicas {
			check.Addf(fmt.Sprintf("Rebuild[%d]", i), "is %d; the masters are 0 to %d", index, args.Pool.Replicas-1)
		}
	}
	if err := check.Err("in ControlPlaneArgs"); err != nil {
		return nil, err
	}
	c := &ControlPlane{}
	child, err := begin(ctx, "openshift-azurestack:index:ControlPlane", name, c, pulumi.Composite(opts...), after(args.Bootstrap))
	if err != nil {
		return nil, err
	}
	nics := make([]*network.NetworkInterface, args.Pool.Replicas)
	for i := range nics {
		nics[i], err = args.master(name, i).newNIC(ctx, child)
		if err != nil {
			return nil, err
		}
	}
	maintenance, err := newMasterMaintenance(ctx, name, args, nics, child)
	if err != nil {
		return nil, err
	}
	for i, nic := range nics {
		machine, err := args.master(name, i).newVM(ctx, nic, child, after(maintenance))
		if err != nil {
			return nil, err
		}
		c.Machines = append(c.Machines, machine)
	}
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"machines": machineNames(c.Machines)})
}

func (a ControlPlaneArgs) master(name string, index int) machinePlan {
	plan := machinePlan{
		description:     description{MachineArgs: a.MachineArgs, pool: a.Pool},
		logical:         names.Cluster(name).Machine(names.Master, index),
		name:            a.cloud().Machine(names.Master, index),
		extraTags:       map[string]string{names.RoleTag: names.Master},
		followsIgnition: a.Installing,
		resizedInPlace:  a.reachesCluster() && !a.Installing,
	}
	if a.Restarts > 0 {
		plan.extraTags[names.RestartsTag] = strconv.Itoa(a.Restarts)
	}
	if slices.Contains(a.Rebuild, index) && !a.Installing {
		plan.extraTags[names.RebuildTag] = "requested"
	}
	return plan
}

func (a ControlPlaneArgs) reachesCluster() bool { return !isZero(a.API.Kubeconfig) }
