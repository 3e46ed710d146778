package vhd

import (
	"context"
	"errors"
	"io"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// CheckBlob fails unless an image can be made from a blob that somebody else uploaded.
func CheckBlob(ctx context.Context, client *pageblob.Client) error {
	mark, err := ReadMark(ctx, client)
	switch {
	case err != nil:
		return err
	case !mark.Exists:
		return errors.New("does not exist")
	case !mark.PageBlob || mark.Size < FooterSize:
		return errors.New("is not a page blob with a VHD in it; upload the unpacked file with --type page")
	case mark.Unfinished():
		return errors.New("is another stack's upload, which has not finished")
	}
	if err := checkName(client.URL()); err != nil {
		return err
	}
	download, err := client.DownloadStream(ctx, &blob.DownloadStreamOptions{Range: blob.HTTPRange{Offset: mark.Size - FooterSize, Count: FooterSize}})
	if err != nil {
		return stamp.BlobError("reading", client.URL(), err)
	}
	defer download.Body.Close()
	footer, err := io.ReadAll(download.Body)
	if err != nil {
		return err
	}
	return CheckFooter(footer, mark.Size)
}
