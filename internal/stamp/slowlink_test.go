package stamp_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	azblob "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
	"github.com/openshift-azurestack/openshift-azurestack/tests/slowlink"
)

const (
	mib = 1 << 20
	// slowLink takes close to four minutes for largeBlob, which is a bootstrap.ign with all the manifests that we allow.
	slowLink  = 400_000
	largeBlob = 11 * mib
)

func distantBlob(t *testing.T, buffer int) (*slowlink.Link, *blockblob.Client) {
	service := &blob.Service{}
	require.NoError(t, service.Attach(t.TempDir(), time.Now, 100*mib))
	link := slowlink.New(t, slowLink, buffer, service)
	key := base64.StdEncoding.EncodeToString(service.Key("account"))
	account, err := stamp.NewAccount(link.Client(t), "http://account.blob.test", "account", key, "2019-07-07")
	require.NoError(t, err)
	container, err := account.EnsureContainer(t.Context(), "ignition")
	require.NoError(t, err)
	return link, container.NewBlockBlobClient("bootstrap.ign")
}

func writeLargeBlob(t *testing.T, client *blockblob.Client) {
	_, err := client.Upload(t.Context(), streaming.NopCloser(bytes.NewReader(make([]byte, largeBlob))), nil)
	require.NoError(t, err)
}

func readBlob(ctx context.Context, client *blockblob.Client) (int64, error) {
	download, err := client.DownloadStream(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer download.Body.Close()
	return io.Copy(io.Discard, download.Body)
}

func TestALargeBlobCrossesASlowLinkOnce(t *testing.T) {
	for name, buffer := range map[string]int{"directly": 64 << 10, "behind a proxy": 8 * mib} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				link, client := distantBlob(t, buffer)
				writeLargeBlob(t, client)
				assert.InEpsilon(t, largeBlob, link.Sent(), 0.01)

				size, err := readBlob(stamp.Impatient(t.Context()), client)
				require.NoError(t, err)
				assert.EqualValues(t, largeBlob, size)
			})
		})
	}
}

func TestAWriteOnADeadConnectionIsSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		link, client := distantBlob(t, 64<<10)
		time.AfterFunc(10*time.Second, link.Forget)
		began := time.Now()
		writeLargeBlob(t, client)
		assert.Less(t, time.Since(began), 7*time.Minute, "under three minutes to notice, and four to send")
	})
}

func TestAnImpatientReadNoticesADeadConnectionInSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		link, client := distantBlob(t, 64<<10)
		writeLargeBlob(t, client)
		time.AfterFunc(time.Minute, link.Forget)
		began := time.Now()
		_, err := readBlob(stamp.Impatient(t.Context()), client)
		require.ErrorIs(t, err, transport.ErrStalled)
		assert.Less(t, time.Since(began), time.Minute+30*time.Second)
	})
}

func TestOnlyTheEndOfALongSerialLogIsFetched(t *testing.T) {
	view := answering("/instanceView", http.StatusOK, `{"bootDiagnostics": {"serialConsoleLogBlobUri": "https://logs.blob.east.stamp.test/boot/vm.log"}}`)
	var listsPages atomic.Bool
	var asked atomic.Value
	s := rig.Start(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return view(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("comp") == "pagelist" && !listsPages.Load() {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			asked.Store(r.Header.Get("x-ms-range"))
			next.ServeHTTP(w, r)
		}))
	}})
	container, err := s.SeedAccount("g", "logs").EnsureContainer(t.Context(), "boot")
	require.NoError(t, err)
	pages := container.NewPageBlobClient("vm.log")
	_, err = pages.Create(t.Context(), 8*mib, nil)
	require.NoError(t, err)
	text := strings.Repeat("earlier\n", 3*mib/8-1) + "failed!\n"
	_, err = pages.UploadPages(t.Context(), streaming.NopCloser(strings.NewReader(text)), azblob.HTTPRange{Count: 3 * mib}, nil)
	require.NoError(t, err)

	for lists, wantRange := range map[bool]string{true: "bytes=2097152-3145727", false: ""} {
		listsPages.Store(lists)
		log, err := s.Client().SerialLog(t.Context(), rig.ID("g", armtype.VM, "vm"))
		require.NoError(t, err)
		assert.Equal(t, "failed!", log.LastComplaint())
		assert.Equal(t, mib, len(log)) //nolint:testifylint // Len would print it all
		assert.Equal(t, wantRange, asked.Load())
	}
}
