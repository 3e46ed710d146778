package stamp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// SerialLog returns the end of a VM's serial console, which a stamp keeps in
// the storage account that the VM's boot diagnostics name.
func (c *Client) SerialLog(ctx context.Context, vmID string) (string, error) {
	const tail = 1 << 20
	type instanceView struct {
		BootDiagnostics struct{ SerialConsoleLogBlobURI string }
	}
	view, err := Get[instanceView](ctx, c, vmID+"/instanceView")
	if err != nil {
		return "", err
	}
	parts, err := blob.ParseURL(view.BootDiagnostics.SerialConsoleLogBlobURI)
	if err != nil || parts.BlobName == "" {
		return "", fmt.Errorf("%s has no serial log", names.Last(vmID))
	}
	name, _, _ := strings.Cut(parts.Host, ".")
	account, err := c.OpenAccount(ctx, names.GroupOf(vmID).Resource(names.TypeStorageAccount, name))
	if err != nil {
		return "", err
	}
	client := account.Container(parts.ContainerName).NewBlobClient(parts.BlobName)
	download, err := client.DownloadStream(ctx, nil)
	if err != nil {
		return "", describe(http.MethodGet, client.URL(), err)
	}
	defer download.Body.Close()
	data, err := io.ReadAll(io.LimitReader(download.Body, 64*tail))
	// A page blob is padded with zeros.
	log := strings.ToValidUTF8(strings.ReplaceAll(string(data), "\x00", ""), "")
	return log[max(0, len(log)-tail):], err
}
