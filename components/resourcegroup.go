package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// ResourceGroup is azure-native's, under the SDK's own token and field names.
type ResourceGroup struct {
	pulumi.CustomResourceState

	Name pulumi.StringOutput `pulumi:"name"`
}

// NewResourceGroup declares the group that a Placement names.
func NewResourceGroup(ctx *pulumi.Context, name string, args Placement, opts ...pulumi.ResourceOption) (*ResourceGroup, error) {
	if err := checkPlacement(args); err != nil {
		return nil, err
	}
	group := &ResourceGroup{}
	inputs := pulumi.Map{"resourceGroupName": args.ResourceGroup, "tags": args.tags()}
	return group, declareARM(ctx, armtype.ResourceGroup, name, inputs, group, opts...)
}
