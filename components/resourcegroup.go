package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ResourceGroup is azure-native's, under the SDK's own token and field names.
type ResourceGroup struct {
	pulumi.CustomResourceState

	Name pulumi.StringOutput `pulumi:"name"`
}

type resourceGroupInputs struct {
	Name pulumi.StringInput
	Tags pulumi.StringMapInput
}

func (resourceGroupInputs) ElementType() reflect.Type {
	return reflect.TypeFor[struct {
		Name string            `pulumi:"resourceGroupName"`
		Tags map[string]string `pulumi:"tags"`
	}]()
}

// NewResourceGroup declares the group that a Placement names.
func NewResourceGroup(ctx *pulumi.Context, name string, args Placement, opts ...pulumi.ResourceOption) (*ResourceGroup, error) {
	inputs := resourceGroupInputs{Name: args.ResourceGroup, Tags: args.tags()}
	return register[ResourceGroup](ctx, "azure-native:resources:ResourceGroup", name, inputs, deleteFirst, pulumi.Composite(opts...))
}
