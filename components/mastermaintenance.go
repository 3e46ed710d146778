package components

import (
	"cmp"

	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type masterMaintenanceArgs struct {
	Placement
	API                   ClusterAPI
	VMSize, InstalledSize string
	Rebuild               []int
	VMs                   map[string]compute.VirtualMachineArgs
	Host, Installed       pulumi.StringInput
	Fallback              string
	Timeout               string
}

// newMasterMaintenance declares the step that resizes and rebuilds masters. It returns nil without an API.
func newMasterMaintenance(ctx *pulumi.Context, name string, a ControlPlaneArgs, nics []*network.NetworkInterface, child pulumi.ResourceOption) (*step, error) {
	if !a.reachesCluster() {
		return nil, nil
	}
	args := masterMaintenanceArgs{
		Placement:     a.Placement,
		API:           a.API,
		VMSize:        a.Pool.VMSize,
		InstalledSize: a.InstalledSize,
		Rebuild:       a.Rebuild,
		Fallback:      a.Fallback,
		Timeout:       a.Timeout,
	}
	if len(a.Rebuild) > 0 {
		args.Host = cmp.Or[pulumi.StringInput](a.ConfigServer, pulumi.String("api-int."+a.API.Domain))
		args.Installed = a.Ignition
		args.VMs = map[string]compute.VirtualMachineArgs{}
	}
	for _, index := range a.Rebuild {
		master := a.master(name, index)
		args.VMs[master.name] = master.vmArgs(nics[index], nil)
	}

	maintenance := &step{}
	return maintenance, declare[schema.MasterMaintenance](ctx, schema.TypeMasterMaintenance, name, args, maintenance, child, after(nics...))
}
