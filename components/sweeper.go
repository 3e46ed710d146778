package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// SweeperArgs says what a Sweeper may delete.
type SweeperArgs struct {
	ResourceGroup string
	InfraID       string
	OwnerID       pulumi.StringInput
	// ZoneID is a zone that may hold the cluster's records.
	ZoneID string
	// MachinesOnly stops at VMs, their NICs and disks, and records, the cluster's own too.
	// Such a Sweeper must depend on the network and on the api records.
	MachinesOnly bool
}

// ElementType implements pulumi.Input.
func (SweeperArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Sweeper]() }

// Sweeper does nothing until it is deleted. Then it removes what the cluster
// made for itself, and what a killed run left outside the state.
type Sweeper struct {
	pulumi.CustomResourceState
}

// NewSweeper declares a Sweeper.
func NewSweeper(ctx *pulumi.Context, name string, args SweeperArgs, opts ...pulumi.ResourceOption) (*Sweeper, error) {
	return register[Sweeper](ctx, spec.TypeSweeper, name, args, opts...)
}
