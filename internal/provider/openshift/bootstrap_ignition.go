package openshift

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

const (
	ignitionContainer = "ignition"
	ignitionBlob      = "bootstrap.ign"
	// sasLifetime covers a stamp's slow first copy of the image.
	sasLifetime = 2 * time.Hour
)

// publishIgnition returns the shim that leads to the config.
func publishIgnition(ctx context.Context, c *stamp.Client, account *stamp.Account, config string) ([]byte, error) {
	container, err := account.EnsureContainer(ctx, ignitionContainer)
	if err != nil {
		return nil, err
	}
	blob := container.NewBlockBlobClient(ignitionBlob)
	if _, err := blob.Upload(ctx, streaming.NopCloser(strings.NewReader(config)), nil); err != nil {
		return nil, stamp.BlobError("writing", blob.URL(), err)
	}
	return ignition.Shim(account.ReadOnlyURL(ignitionContainer, ignitionBlob, c.Now().Add(sasLifetime)), c.Config.CABundle)
}

// publishedIgnition is the bootstrap config as the stamp holds it.
type publishedIgnition struct {
	config string
	// linkExpires is when the bootstrap VM's link stops working, by the stamp's clock. It is zero if the stamp does not date the blob.
	linkExpires time.Time
}

// readIgnition returns nil if there is no config.
func readIgnition(ctx context.Context, c *stamp.Client, accountID string) (*publishedIgnition, error) {
	account, err := c.OpenAccount(ctx, accountID)
	if err != nil {
		return nil, err
	}
	blob := account.Container(ignitionContainer).NewBlobClient(ignitionBlob)
	download, err := blob.DownloadStream(ctx, nil)
	err = stamp.BlobError("reading", blob.URL(), err)
	if stamp.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	body := download.NewRetryReader(ctx, nil)
	defer body.Close()
	config, err := io.ReadAll(body)
	if err != nil {
		return nil, stamp.BlobError("reading", blob.URL(), err)
	}
	published := &publishedIgnition{config: string(config)}
	if download.LastModified != nil {
		published.linkExpires = download.LastModified.Add(sasLifetime)
	}
	return published, nil
}
