package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// StorageAccount is azure-native's, under the SDK's own token and field names.
type StorageAccount struct {
	pulumi.CustomResourceState

	Name             pulumi.StringOutput    `pulumi:"name"`
	PrimaryEndpoints pulumi.StringMapOutput `pulumi:"primaryEndpoints"`
}

// BlobEndpoint is the URL of the account's blob service.
func (a *StorageAccount) BlobEndpoint() pulumi.StringOutput {
	return a.PrimaryEndpoints.MapIndex(pulumi.String("blob"))
}

// NewStorageAccount declares the account for a cluster's image, bootstrap config and serial logs.
func NewStorageAccount(ctx *pulumi.Context, name string, args Placement, opts ...pulumi.ResourceOption) (*StorageAccount, error) {
	return newStorageAccount(ctx, name, args.cloud().StorageAccount(), args, opts)
}

func newStorageAccount(ctx *pulumi.Context, name, account string, p Placement, opts []pulumi.ResourceOption) (*StorageAccount, error) {
	if err := checkPlacement(p); err != nil {
		return nil, err
	}
	created := &StorageAccount{}
	return created, declareARM(ctx, armtype.StorageAccount, name, pulumi.Map{
		"accountName":       pulumi.String(account),
		"resourceGroupName": p.ResourceGroup,
		// This is a stamp's only kind of account, and boot diagnostics take no premium one.
		"kind":                   pulumi.String("Storage"),
		"sku":                    pulumi.Map{"name": pulumi.String(spec.StandardDisk)},
		"enableHttpsTrafficOnly": pulumi.Bool(true),
		"tags":                   p.tags(),
	}, created, opts...)
}
