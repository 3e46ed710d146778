package stamp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

var (
	complaint    = regexp.MustCompile(`(?i)\berror\b|\bfailed\b|\bemergency\b`)
	terminalCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f]`)
)

// Console is a VM's serial output. It may hold secrets.
type Console string

// LastComplaint returns the last line that reports an error, or "".
func (log Console) LastComplaint() string {
	const longest = 600
	for _, line := range slices.Backward(strings.Split(string(log), "\n")) {
		if complaint.MatchString(line) {
			line = strings.TrimSpace(terminalCode.ReplaceAllString(line, ""))
			return line[:min(len(line), longest)]
		}
	}
	return ""
}

// SerialLog returns the end of a VM's serial console, which a stamp keeps in
// the storage account that the VM's boot diagnostics name.
func (c *Client) SerialLog(ctx context.Context, vmID string) (Console, error) {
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
	return Console(log[max(0, len(log)-tail):]), err
}
