package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// RegistryStorageArgs tells the image registry of a container.
type RegistryStorageArgs struct {
	Account, Container, Key pulumi.StringInput
}

// ElementType implements pulumi.Input.
func (RegistryStorageArgs) ElementType() reflect.Type {
	return reflect.TypeFor[schema.RegistryStorage]()
}

// RegistryStorage is a storage account of the image registry's own, with a private container.
type RegistryStorage struct {
	pulumi.CustomResourceState

	Account   pulumi.StringOutput `pulumi:"account"`
	Container pulumi.StringOutput `pulumi:"container"`
	Key       pulumi.StringOutput `pulumi:"key"`
}

type blobContainerArgs struct {
	StorageAccountID pulumi.StringInput
	Name             string
}

// NewRegistryStorage declares RegistryStorage.
func NewRegistryStorage(ctx *pulumi.Context, name string, args Placement, opts ...pulumi.ResourceOption) (*RegistryStorage, error) {
	account, err := newStorageAccount(ctx, names.Cluster(name).RegistryAccount(), args.cloud().RegistryAccount(), args, opts)
	if err != nil {
		return nil, err
	}
	storage := &RegistryStorage{}
	container := blobContainerArgs{StorageAccountID: idOf(account), Name: "registry"}
	return storage, declare[schema.BlobContainer](ctx, schema.TypeBlobContainer, name+"-registry", container, storage, opts...)
}
