package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// RegistryStorageArgs tells the image registry of a container.
type RegistryStorageArgs struct {
	Account, Container, Key pulumi.StringInput
}

// ElementType implements pulumi.Input.
func (RegistryStorageArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.RegistryStorage]() }

// RegistryStorage is a storage account of the image registry's own, with a private container.
type RegistryStorage struct {
	pulumi.CustomResourceState

	Account   pulumi.StringOutput `pulumi:"account"`
	Container pulumi.StringOutput `pulumi:"container"`
	Key       pulumi.StringOutput `pulumi:"key"`
}

type blobContainerInputs struct {
	StorageAccountID pulumi.StringInput
	Name             string
}

func (blobContainerInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.BlobContainer]() }

// NewRegistryStorage declares RegistryStorage.
func NewRegistryStorage(ctx *pulumi.Context, name string, args Placement, opts ...pulumi.ResourceOption) (*RegistryStorage, error) {
	account, err := newStorageAccount(ctx, names.Cluster(name).RegistryAccount(), args.cloud().RegistryAccount(), args, opts)
	if err != nil {
		return nil, err
	}
	return register[RegistryStorage](ctx, spec.TypeBlobContainer, name+"-registry", blobContainerInputs{idOf(account), "registry"}, opts...)
}
