package bootimage

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Make uploads a Plan's image. It carries on where an earlier run stopped.
func (f Follower) Make(ctx context.Context, plan Plan) error {
	id := f.group().Resource(armtype.Image, f.names().BootImage(plan.Serial))
	switch left, err := stamp.Find[stamp.Resource](ctx, f.Stamp, id); {
	case err != nil:
		return err
	case left != nil && left.Tags.Owner() != stamp.Tags(f.Tags).Owner():
		return fmt.Errorf("%s already exists, and this stack did not make it; delete it", id)
	case left != nil:
		// It has failed or was never finished, or the Plan would have a later serial.
		if err := f.Stamp.Delete(ctx, id); err != nil {
			return err
		}
	}
	made, blobURL := originOf(*plan.Upload), plan.Upload.BlobURL
	if blobURL == "" {
		var err error
		blobURL, made.sum, err = f.upload(ctx, *plan.Upload, Blob(plan.Serial))
		if err != nil {
			return err
		}
	}
	tags := property.Map{sourceTag: made.source}
	if made.sum != "" {
		tags[sumTag] = made.sum
	}
	for key, value := range f.Tags {
		tags[key] = value
	}
	body, _ := armtype.Named(armtype.Image).Body(property.Map{
		"tags":             tags,
		"hyperVGeneration": "V1",
		"storageProfile": property.Map{"osDisk": property.Map{
			"osType": "Linux", "osState": "Generalized", "blobUri": blobURL, "storageAccountType": spec.StandardDisk,
		}},
	}, f.Stamp.Config.Region)
	f.Status("making the image " + armid.Name(id))
	return stamp.Reconcile(ctx, func() error { return f.Stamp.Put(ctx, id, body, stamp.Precondition{}) })
}

func (f Follower) upload(ctx context.Context, image spec.Image, name string) (blobURL, sum string, _ error) {
	account, err := f.account(ctx)
	if err != nil {
		return "", "", err
	}
	blob, err := Upload(ctx, account, name, vhd.Image{Location: image.Source, SHA256: image.SHA256, Client: f.Stamp.HTTP}, f.Status)
	if err != nil {
		return "", "", err
	}
	mark, err := vhd.ReadMark(ctx, blob)
	return blob.URL(), mark.SHA256, err
}

// Upload copies RHCOS into a blob of the Container, and tells status how far it has come.
func Upload(ctx context.Context, account *stamp.Account, name string, source vhd.Image, status func(string)) (*pageblob.Client, error) {
	container, err := account.EnsureContainer(ctx, Container)
	if err != nil {
		return nil, err
	}
	blob := container.NewPageBlobClient(name)
	source.Progress = func(p vhd.Progress) { status("uploading RHCOS: " + p.String()) }
	if err := source.Upload(ctx, blob); err != nil {
		return nil, fmt.Errorf("image.source: %w", err)
	}
	return blob, nil
}

// Remove deletes an image and its blob. The blob goes first, since only the image tells the next run that there is one.
func (f Follower) Remove(ctx context.Context, image stamp.BootImage) error {
	account, err := f.account(ctx)
	if err != nil {
		return err
	}
	if err := account.DeleteBlob(ctx, Container, Blob(image.Serial)); err != nil {
		return err
	}
	return f.Stamp.Delete(ctx, image.ID)
}

// Retag gives the images after the install's the stack's tags, and takes off those that it had before.
func (f Follower) Retag(ctx context.Context, former map[string]string) error {
	images, err := f.Stamp.BootImages(ctx, f.group(), f.names(), stamp.Tags(f.Tags).Owner())
	for _, image := range images {
		if image.Serial > 0 && image.Usable() {
			err = errors.Join(err, f.Stamp.EditTags(ctx, image.ID, f.Tags, slices.Collect(maps.Keys(former))...))
		}
	}
	return err
}
