package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/bootimage"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
)

const vhdContainer = bootimage.Container

var vhdBlob = bootimage.Blob(0)

type uploadStep = provider.Step[schema.VhdUpload, schema.VhdUploadState]

// vhdUpload exists only while its blob is marked complete, so no image is made from any other.
func vhdUpload() provider.Resource {
	return provider.Typed[schema.VhdUpload, schema.VhdUploadState]{
		OnCreate: upload,
		OnUpdate: uploadIfChanged,
		OnRead: func(ctx context.Context, s uploadStep) (bool, error) {
			return isUploaded(ctx, s.Call, s.In.StorageAccountID)
		},
		OnDelete: func(ctx context.Context, s uploadStep) error {
			return deleteBlob(ctx, s.Call, s.In.StorageAccountID, vhdContainer, vhdBlob)
		},
	}
}

func isUploaded(ctx context.Context, call *provider.Call, accountID string) (bool, error) {
	account, err := findAccount(ctx, call, accountID)
	if err != nil || account == nil {
		return false, err
	}
	mark, err := vhd.ReadMark(ctx, account.Container(vhdContainer).NewPageBlobClient(vhdBlob))
	return mark.SHA256 != "", err
}

// uploadIfChanged does not so much as contact the source for a renewed SAS.
func uploadIfChanged(ctx context.Context, s uploadStep) (schema.VhdUploadState, error) {
	if vhd.SameFile(s.Old.Source, s.In.Source) && s.Old.SHA256 == s.In.SHA256 {
		return s.Out, nil
	}
	return upload(ctx, s)
}

func upload(ctx context.Context, s uploadStep) (state schema.VhdUploadState, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return state, err
	}
	account, err := c.OpenAccount(ctx, s.In.StorageAccountID)
	if err != nil {
		return state, err
	}
	blob, err := bootimage.Upload(ctx, account, vhdBlob, vhd.Image{Location: s.In.Source, SHA256: s.In.SHA256, Client: c.HTTP}, s.Status)
	if err != nil {
		return state, err
	}
	return schema.VhdUploadState{BlobURL: blob.URL()}, nil
}

type containerStep = provider.Step[schema.BlobContainer, schema.RegistryStorage]

// blobContainer goes with its account, so it has no Delete.
func blobContainer() provider.Resource {
	return provider.Typed[schema.BlobContainer, schema.RegistryStorage]{
		OnCreate: makeContainer,
		OnRead: func(ctx context.Context, s containerStep) (bool, error) {
			account, err := findAccount(ctx, s.Call, s.In.StorageAccountID)
			if err != nil || account == nil {
				return false, err
			}
			return account.HasContainer(ctx, s.In.Name)
		},
	}
}

func makeContainer(ctx context.Context, s containerStep) (state schema.RegistryStorage, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return state, err
	}
	account, err := c.OpenAccount(ctx, s.In.StorageAccountID)
	if err != nil {
		return state, err
	}
	_, err = account.EnsureContainer(ctx, s.In.Name)
	return schema.RegistryStorage{Account: armid.Name(s.In.StorageAccountID), Container: s.In.Name, Key: account.Key()}, err
}

// findAccount returns nil if the account is gone.
func findAccount(ctx context.Context, call *provider.Call, id string) (*stamp.Account, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	account, err := c.OpenAccount(ctx, id)
	if stamp.IsNotFound(err) {
		return nil, nil
	}
	return account, err
}

func deleteBlob(ctx context.Context, call *provider.Call, accountID, container, blob string) error {
	account, err := findAccount(ctx, call, accountID)
	if err != nil || account == nil {
		return err
	}
	return account.DeleteBlob(ctx, container, blob)
}
