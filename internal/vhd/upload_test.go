package vhd

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// disk returns a VHD with random data in the given spans.
func disk(seed byte, size int64, extents ...span) []byte {
	data := make([]byte, size)
	for _, e := range extents {
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(data[e.start:e.end])
	}
	return append(data, rhcos.Footer(size)...)
}

func compress(name string, data []byte) []byte {
	var out bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	writer.Name = name
	_, _ = writer.Write(data)
	_ = writer.Close()
	return out.Bytes()
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// target is a blob on an emulated stamp, with a record of the pages written to it.
type target struct {
	t    *testing.T
	blob *pageblob.Client

	mu     sync.Mutex
	writes []span
	// onWrite may refuse a write, by returning false.
	onWrite func(span) bool
}

func newTarget(t *testing.T, capacity int64) *target {
	tg := &target{t: t}
	s := rig.Start(t, emulator.Options{BlobCapacity: capacity, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var write span
			if _, err := fmt.Sscanf(r.Header.Get("x-ms-range"), "bytes=%d-%d", &write.start, &write.end); err == nil && r.Method == http.MethodPut {
				write.end++
				tg.mu.Lock()
				defer tg.mu.Unlock()
				if tg.onWrite != nil && !tg.onWrite(write) {
					http.Error(w, "refused", http.StatusBadRequest)
					return
				}
				tg.writes = append(tg.writes, write)
			}
			next.ServeHTTP(w, r)
		})
	}})
	container, err := s.SeedAccount("g", "account").EnsureContainer(t.Context(), "vhd")
	require.NoError(t, err)
	tg.blob = container.NewPageBlobClient("rhcos.vhd")
	return tg
}

// upload returns the writes that it took, in the disk's order.
func (tg *target) upload(im Image) ([]span, error) {
	err := im.Upload(tg.t.Context(), tg.blob)
	tg.mu.Lock()
	defer tg.mu.Unlock()
	writes := slices.SortedFunc(slices.Values(tg.writes), func(a, b span) int { return int(a.start - b.start) })
	tg.writes, tg.onWrite = nil, nil
	return writes, err
}

func (tg *target) mark() Mark {
	mark, err := ReadMark(tg.t.Context(), tg.blob)
	require.NoError(tg.t, err)
	return mark
}

func (tg *target) requireHolds(want []byte) {
	tg.t.Helper()
	download, err := tg.blob.DownloadStream(tg.t.Context(), nil)
	require.NoError(tg.t, err)
	defer download.Body.Close()
	got, err := io.ReadAll(download.Body)
	require.NoError(tg.t, err)
	require.Equal(tg.t, sum(want), sum(got))
	require.NotEmpty(tg.t, tg.mark().SHA256)
	require.NoError(tg.t, CheckBlob(tg.t.Context(), tg.blob))
}

func TestZeroPagesAreDroppedAndShortGapsBridged(t *testing.T) {
	data := disk(1, 32*mib, span{start: 100, end: 5000}, span{start: 200 << 10, end: 201 << 10}, span{start: 10 * mib, end: 19*mib + 1}, span{start: 32*mib - 1, end: 32 * mib})
	for name, stored := range map[string][]byte{"rhcos.vhd": data, "rhcos.vhd.gz": compress("", data), "gzip-by-another-name": compress("", data)} {
		tg := newTarget(t, 0)
		writes, err := tg.upload(Image{Location: rig.WriteFile(t, name, stored), SHA256: sum(stored)})
		require.NoError(t, err)
		assert.Equal(t, []span{
			{start: 0, end: 204 << 10}, {start: 10 * mib, end: 14 * mib}, {start: 14 * mib, end: 18 * mib}, {start: 18 * mib, end: 19*mib + pageSize},
			{start: 32*mib - pageSize, end: 32 * mib}, {start: 32 * mib, end: 32*mib + FooterSize},
		}, writes)
		tg.requireHolds(data)
	}
}

func TestAnyLayoutArrivesByteForByte(t *testing.T) {
	random, tg := rand.New(rand.NewPCG(7, 8)), newTarget(t, 0)
	for seed := range byte(8) {
		// More runs than buffers, so that bridged gaps fall on bytes of earlier runs.
		var extents []span
		for offset := int64(0); offset < 39*mib; offset += random.Int64N(600 << 10) {
			extents = append(extents, span{start: offset, end: offset + random.Int64N(64<<10)})
		}
		data := disk(seed, 40*mib, extents...)
		_, err := tg.upload(Image{Location: rig.WriteFile(t, "disk.vhd", data)})
		require.NoError(t, err)
		tg.requireHolds(data)
	}
}

func TestTheBlobGrowsWithinTheQuota(t *testing.T) {
	const size = 2*growth + 3*mib
	path := rig.WriteFile(t, "sparse.vhd", "")
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	for offset, data := range map[int64][]byte{0: {1}, growth: {1}, size: rhcos.Footer(size)} {
		_, err = file.WriteAt(data, offset)
		require.NoError(t, err)
	}
	require.NoError(t, file.Close())

	tg := newTarget(t, size+FooterSize)
	writes, err := tg.upload(Image{Location: path})
	require.NoError(t, err)
	assert.Len(t, writes, 3)
	assert.EqualValues(t, size+FooterSize, tg.mark().Size)
}

func TestWhatIsNotAStampsImageIsRefused(t *testing.T) {
	good := disk(1, 2*mib, span{start: 0, end: mib})
	zipped := compress("", good)
	withFooter := func(edit func(footer []byte)) []byte {
		data := slices.Clone(good)
		edit(data[2*mib:])
		return data
	}
	for want, tc := range map[string]struct {
		name  string
		data  []byte
		image Image
	}{
		"has the SHA-256 " + sum(zipped):   {data: zipped, image: Image{SHA256: sum(good)}},
		"is a gzip that is cut off":        {data: zipped[:len(zipped)-100]},
		"is a damaged gzip":                {data: slices.Concat(zipped[:len(zipped)-8], make([]byte, 8))},
		"is a dynamic VHD; a stamp takes":  {data: compress("", append(rhcos.Footer(mib), good...))},
		"is a dynamic VHD":                 {data: withFooter(func(f []byte) { f[63] = 3; rhcos.Seal(f) })},
		"has a damaged VHD footer":         {data: withFooter(func(f []byte) { f[100]++ })},
		"but its footer says":              {data: slices.Concat(make([]byte, mib), good)},
		"does not end in a VHD footer":     {data: good[:mib]},
		"is a VHDX":                        {data: []byte("vhdxfile....")},
		"is a qcow2 image":                 {data: compress("", []byte("QFI\xfb...."))},
		"not a whole number of MiB":        {data: disk(1, mib+pageSize, span{start: 0, end: 10})},
		"is an HTML or XML page":           {data: []byte("\r\n<!DOCTYPE html><title>Sign in</title>")},
		"is empty":                         {},
		"is RHCOS for public Azure":        {data: zipped, name: "rhcos-9.6-azure.x86_64.vhd.gz"},
		"which does not boot on a stamp":   {data: compress("rhcos-9.6-azure.x86_64.vhd", good)},
		"inflates past 1023 GiB, the larg": {data: zipped, image: Image{limit: mib}},
	} {
		t.Run(want, func(t *testing.T) {
			tg := newTarget(t, 0)
			tc.image.Location = rig.WriteFile(t, "image"+tc.name, tc.data)
			_, err := tg.upload(tc.image)
			require.ErrorContains(t, err, want)
			assert.Empty(t, tg.mark().SHA256)
		})
	}
}

func TestAfterAKillOnlyWhatIsMissingIsSent(t *testing.T) {
	extents := []span{{start: 0, end: mib}, {start: 4 * mib, end: 5 * mib}, {start: 8 * mib, end: 9 * mib}}
	data := disk(1, 16*mib, extents...)
	image, tg := Image{Location: rig.WriteFile(t, "rhcos.vhd.gz", compress("", data))}, newTarget(t, 0)
	interrupt := func() []span {
		tg.onWrite = func(span) bool { return len(tg.writes) < 2 }
		sent, err := tg.upload(image)
		require.Error(t, err)
		require.True(t, tg.mark().Unfinished())
		require.ErrorContains(t, CheckBlob(t.Context(), tg.blob), "has not finished")
		return sent
	}
	first := interrupt()
	second, err := tg.upload(image)
	require.NoError(t, err)
	assert.Len(t, first, 2)
	assert.Subset(t, append(first, second...), extents)
	assert.Less(t, len(second), len(extents)+1)
	tg.requireHolds(data)

	third, err := tg.upload(image)
	require.NoError(t, err)
	assert.Empty(t, third, "a complete blob is left alone")

	t.Run("but no page from another source is kept, whatever its name, size and date", func(t *testing.T) {
		_, err := tg.blob.Delete(t.Context(), nil)
		require.NoError(t, err)
		interrupt()
		before, err := os.Stat(image.Location)
		require.NoError(t, err)
		other := disk(2, 16*mib, extents[1:]...)
		require.NoError(t, os.WriteFile(image.Location, compress("", other), 0o600))
		require.NoError(t, os.Chtimes(image.Location, before.ModTime(), before.ModTime()))
		_, err = tg.upload(image)
		require.NoError(t, err)
		tg.requireHolds(other)
	})
}

// dropAfter ends the connection once it has sent some bytes.
type dropAfter struct {
	http.ResponseWriter
	left int
}

func (d *dropAfter) Write(p []byte) (int, error) {
	d.left -= len(p)
	if d.left < 0 {
		_ = http.NewResponseController(d.ResponseWriter).Flush()
		panic(http.ErrAbortHandler)
	}
	return d.ResponseWriter.Write(p)
}

func TestADroppedDownloadContinues(t *testing.T) {
	data := disk(1, 4*mib, span{start: 0, end: 3 * mib})
	stored := compress("", data)
	for name, tc := range map[string]struct {
		// serve may change the nth request, and returns its ETag and how many bytes get through.
		serve func(n int, r *http.Request) (etag string, bytes int)
		want  string
	}{
		"by range, as often as it takes": {serve: func(int, *http.Request) (string, int) { return `"1"`, 300 << 10 }},
		"from a server without ranges": {serve: func(n int, r *http.Request) (string, int) {
			r.Header.Del("Range")
			return `"1"`, n * 2 * mib
		}},
		"unless the file has changed": {serve: func(n int, _ *http.Request) (string, int) { return fmt.Sprintf(`"%d"`, n), mib }, want: "changed on the server"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/latest" {
					http.Redirect(w, r, "/rhcos.vhd.gz", http.StatusFound)
					return
				}
				etag, limit := tc.serve(int(requests.Add(1)), r)
				w.Header().Set("ETag", etag)
				http.ServeContent(&dropAfter{ResponseWriter: w, left: limit}, r, "", time.Time{}, bytes.NewReader(stored))
			}))
			defer server.Close()
			tg := newTarget(t, 0)
			_, err := tg.upload(Image{Location: server.URL + "/latest?token=hunter2", SHA256: sum(stored), Client: server.Client()})
			if tc.want != "" {
				require.ErrorContains(t, err, tc.want)
				assert.NotContains(t, err.Error(), "hunter2")
				return
			}
			require.NoError(t, err)
			assert.Greater(t, requests.Load(), int32(1))
			tg.requireHolds(data)
		})
	}
}

func TestAServerThatCannotBeTrustedIsRefused(t *testing.T) {
	server := httptest.NewUnstartedServer(http.RedirectHandler("http://127.0.0.1:1/rhcos.vhd.gz", http.StatusFound))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	require.ErrorContains(t, Image{Location: server.URL, Client: &http.Client{}}.Probe(t.Context()), "add its CA to stamp.caBundle")
	require.ErrorContains(t, Image{Location: server.URL, Client: server.Client()}.Probe(t.Context()), "plain http")
}

func TestCancellingStopsTheUpload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tg := newTarget(t, 0)
	tg.onWrite = func(span) bool { cancel(); return true }
	err := Image{Location: rig.WriteFile(t, "disk.vhd", disk(1, 16*mib, span{start: 0, end: 16 * mib}))}.Upload(ctx, tg.blob)
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, tg.mark().SHA256)
}

func TestTheProgressLine(t *testing.T) {
	assert.Equal(t, "250 of 1000 MiB at 25.0 MiB/s, 30s left", Progress{Read: 250 * mib, Total: 1000 * mib, Elapsed: 10 * time.Second}.String())
	assert.Equal(t, "250 MiB at 25.0 MiB/s", Progress{Read: 250 * mib, Total: -1, Elapsed: 10 * time.Second}.String())
}

func FuzzCheckFooter(f *testing.F) {
	f.Add(rhcos.Footer(mib), int64(mib+FooterSize))
	f.Fuzz(func(t *testing.T, footer []byte, size int64) {
		if CheckFooter(footer, size) == nil {
			assert.EqualValues(t, FooterSize, size%mib)
			assert.True(t, strings.HasPrefix(string(footer), "conectix"))
		}
	})
}
