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

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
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

// SerialLog returns the end of a VM's serial console. A log that the stamp has not begun is empty.
func (c *Client) SerialLog(ctx context.Context, vmID string) (Console, error) {
	const tail = 1 << 20
	view, err := c.View(ctx, vmID)
	if err != nil {
		return "", err
	}
	data, err := c.bootDiagnostic(ctx, vmID, view.BootDiagnostics.SerialConsoleLogBlobURI, tail)
	// A page blob is padded with zeros.
	log := strings.ToValidUTF8(strings.ReplaceAll(string(data), "\x00", ""), "")
	return Console(log[max(0, len(log)-tail):]), err
}

// Screenshot returns a BMP of a VM's screen, or nil if the stamp has taken none. It may show secrets.
func (c *Client) Screenshot(ctx context.Context, vmID string, view InstanceView) ([]byte, error) {
	return c.bootDiagnostic(ctx, vmID, view.BootDiagnostics.ConsoleScreenshotBlobURI, 0)
}

// bootDiagnostic reads a blob that an instance view names. The link is unsigned, so that takes the account's key.
// Unless tail is zero, it may leave out all but that many of the last bytes.
func (c *Client) bootDiagnostic(ctx context.Context, vmID, link string, tail int64) ([]byte, error) {
	const largest = 64 << 20
	parts, err := blob.ParseURL(link)
	if err != nil || parts.BlobName == "" {
		return nil, fmt.Errorf("the stamp names none for %s", armid.Name(vmID))
	}
	name, _, _ := strings.Cut(parts.Host, ".")
	account, err := c.OpenAccount(ctx, armid.GroupOf(vmID).Resource(armtype.StorageAccount, name))
	if err != nil {
		return nil, err
	}
	client := account.Container(parts.ContainerName).NewPageBlobClient(parts.BlobName)
	var options blob.DownloadStreamOptions
	if tail > 0 {
		options.Range = lastWritten(ctx, client, tail)
	}
	download, err := client.DownloadStream(ctx, &options)
	err = describe(http.MethodGet, client.URL(), err)
	if IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer download.Body.Close()
	return io.ReadAll(io.LimitReader(download.Body, largest))
}
