package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// GuardArgs says which cluster a Guard stands before.
type GuardArgs struct {
	ResourceGroup string
	InfraID       string
	// Foundation and MachineSets hold the IDs of resources that may not be replaced while the cluster is live.
	Foundation  pulumi.StringArray
	MachineSets pulumi.StringArray
}

// ElementType implements pulumi.Input.
func (GuardArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Guard]() }

// Guard refuses to be deleted while its cluster is live. The engine deletes dependents
// first, so a destroy of any part of the cluster ends there, before it has deleted anything.
type Guard struct {
	pulumi.CustomResourceState
}

// NewGuard declares a Guard. Make it depend on the whole cluster, and DeletedWith the stack itself.
func NewGuard(ctx *pulumi.Context, name string, args GuardArgs, opts ...pulumi.ResourceOption) (*Guard, error) {
	return register[Guard](ctx, spec.TypeGuard, name, args, opts...)
}
