package components

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// vmNames lists the VMs that we make for a pool.
func vmNames(p Placement, pool Pool) (vms []string) {
	if pool.MachineAPI {
		return nil
	}
	for i := range pool.Replicas {
		vms = append(vms, p.cloud().Machine(pool.Name, i))
	}
	return vms
}

// compareVMs asks which of the pools' VMs this run will create or replace. The engine would replace
// them all at once, so the program must know ahead, to make each wait for the one before it.
// The subnet is that of a pool that names none. It is empty where no pool can name one.
func compareVMs(ctx *pulumi.Context, p Placement, pools []Workers, subnet string, provider pulumi.InvokeOption) (*schema.VMComparison, error) {
	var group string
	if err := await(ctx.Context(), p.ResourceGroup.ToStringOutput(), &group); err != nil {
		return nil, err
	}
	comparison := &schema.VMComparison{}
	var templates pulumi.Array
	for _, w := range pools {
		vms := vmNames(p, w.Pool)
		var luns pulumi.IntArray
		for _, disk := range w.DataDisks {
			luns = append(luns, pulumi.Int(disk.LUN))
		}
		comparison.Missing = append(comparison.Missing, vms...)
		templates = append(templates, pulumi.Map{
			"names":  pulumi.ToStringArray(vms),
			"inputs": description{pool: w.Pool}.hardware(nil, nil),
			"luns":   luns,
			"subnet": pulumi.String(cmp.Or(w.Pool.Subnet, subnet)),
		})
	}
	// A group whose name is still unknown does not exist yet.
	if group == "" || len(comparison.Missing) == 0 {
		return comparison, nil
	}
	var query map[string]any
	if err := await(ctx.Context(), pulumi.ToOutput(pulumi.Map{"resourceGroup": pulumi.String(group), "pools": templates}), &query); err != nil {
		return nil, err
	}
	comparison = &schema.VMComparison{}
	return comparison, ctx.Invoke(schema.FunctionCompareVMs, query, comparison, provider)
}

func (a WorkerPoolArgs) compareVMs(ctx *pulumi.Context, pool *WorkerPool) (*schema.VMComparison, error) {
	if len(a.Site.Machines) > 0 && len(a.DataDisks) == 0 && a.Pool.Subnet == "" {
		return a.compareWithSite(), nil
	}
	var subnetID string
	if err := await(ctx.Context(), a.SubnetID.ToStringOutput(), &subnetID); err != nil {
		return nil, err
	}
	return compareVMs(ctx, a.Placement, []Workers{{Pool: a.Pool, DataDisks: a.DataDisks}}, armid.Name(subnetID), pulumi.Parent(pool))
}

// Joining names the VMs that a run with these Args creates, new or in place of others, as far as Site tells.
//
// Deprecated: A JoinConfig follows the cluster's pointer without being told.
func (a WorkerPoolArgs) Joining() []string {
	comparison := a.compareWithSite()
	return slices.DeleteFunc(vmNames(a.Placement, a.Pool), func(vm string) bool {
		return !slices.Contains(comparison.Missing, vm) && !slices.Contains(comparison.Outdated, vm)
	})
}

func (a WorkerPoolArgs) compareWithSite() *schema.VMComparison {
	comparison := &schema.VMComparison{}
	for _, vm := range vmNames(a.Placement, a.Pool) {
		i := slices.IndexFunc(a.Site.Machines, func(m Pool) bool { return m.Name == vm })
		switch {
		case i < 0:
			comparison.Missing = append(comparison.Missing, vm)
		case !sameHardware(a.Site.Machines[i], a.Pool):
			comparison.Outdated = append(comparison.Outdated, vm)
		}
	}
	return comparison
}

// sameHardware takes what the stamp left out of its reply as unchanged.
func sameHardware(found, wanted Pool) bool {
	return strings.EqualFold(cmp.Or(found.VMSize, wanted.VMSize), wanted.VMSize) &&
		strings.EqualFold(cmp.Or(found.DiskType, wanted.DiskType), wanted.DiskType) &&
		cmp.Or(found.DiskSizeGB, wanted.DiskSizeGB) == wanted.DiskSizeGB
}
