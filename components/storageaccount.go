package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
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

type storageSKU struct {
	Name string `pulumi:"name"`
}

type storageAccountInputs struct {
	Name, Kind    string
	ResourceGroup pulumi.StringInput
	SKU           storageSKU
	HTTPSOnly     bool
	Tags          pulumi.StringMapInput
}

func (storageAccountInputs) ElementType() reflect.Type {
	return reflect.TypeFor[struct {
		Name          string            `pulumi:"accountName"`
		Kind          string            `pulumi:"kind"`
		ResourceGroup string            `pulumi:"resourceGroupName"`
		SKU           storageSKU        `pulumi:"sku"`
		HTTPSOnly     bool              `pulumi:"enableHttpsTrafficOnly"`
		Tags          map[string]string `pulumi:"tags"`
	}]()
}

// NewStorageAccount declares the account for a cluster's image, bootstrap config and serial logs.
func NewStorageAccount(ctx *pulumi.Context, name string, args Placement, opts ...pulumi.ResourceOption) (*StorageAccount, error) {
	return newStorageAccount(ctx, name, args.cloud().StorageAccount(), args, opts)
}

func newStorageAccount(ctx *pulumi.Context, name, account string, p Placement, opts []pulumi.ResourceOption) (*StorageAccount, error) {
	return register[StorageAccount](ctx, "azure-native:storage:StorageAccount", name, storageAccountInputs{
		Name:          account,
		Kind:          "Storage", // a stamp's only kind
		ResourceGroup: p.ResourceGroup,
		SKU:           storageSKU{spec.StandardDisk}, // boot diagnostics take no premium account
		HTTPSOnly:     true,
		Tags:          p.tags(),
	}, deleteFirst, pulumi.Composite(opts...))
}
