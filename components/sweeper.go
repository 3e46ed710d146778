package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// SweeperArgs says what a Sweeper may delete.
type SweeperArgs struct {
	ResourceGroup string
	InfraID       string
	OwnerID       pulumi.StringInput
	// ZoneID is a zone that may hold the cluster's records.
	ZoneID string
	// MachinesOnly stops at VMs, their NICs and disks, and records, the cluster's own too.
	MachinesOnly bool
	// Network and DNS are what those would pin. The Sweeper is deleted before them.
	Network *Network
	DNS     *PublicDns
}

// ElementType implements pulumi.Input.
func (SweeperArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.Sweeper]() }

// Sweeper does nothing until it is deleted. Then it removes what the cluster
// made for itself, and what a killed run left outside the state.
type Sweeper struct {
	pulumi.CustomResourceState
}

// NewSweeper declares a Sweeper.
func NewSweeper(ctx *pulumi.Context, name string, args SweeperArgs, opts ...pulumi.ResourceOption) (*Sweeper, error) {
	var check checker
	check.require("ResourceGroup", args.ResourceGroup)
	check.require("InfraID", args.InfraID)
	check.require("OwnerID", args.OwnerID)
	if err := check.Err("in SweeperArgs"); err != nil {
		return nil, err
	}
	sweeper := &Sweeper{}
	return sweeper, declare[schema.Sweeper](ctx, schema.TypeSweeper, name, args, sweeper, pulumi.Composite(opts...), after(args.Network), after(args.DNS))
}
