package vhd

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestAProbeRefusesAnImageThatIsCutOff(t *testing.T) {
	whole := fullDisk(2 * mib)
	zipped := compress("", whole)
	const noFooter, cutGzip = "does not end in a VHD footer, so it is cut off", "is a gzip that is cut off"
	for _, tc := range []struct {
		name string
		data []byte
		// What a probe says of the file, and of a URL with ranges. Nothing means that it passes.
		local, remote string
	}{
		{name: "a whole VHD", data: whole},
		{name: "a whole gzip", data: zipped},
		{name: "a whole gzip of two members", data: slices.Concat(compress("", whole[:mib+1]), compress("", whole[mib+1:]))},
		{name: "a page and a byte of zeros", data: make([]byte, pageSize+1), local: noFooter, remote: noFooter},
		{name: "less than a footer", data: []byte{1}, local: noFooter, remote: noFooter},
		{name: "half a VHD", data: whole[:mib], local: noFooter, remote: noFooter},
		{name: "a VHD less a byte", data: whole[:len(whole)-1], local: noFooter, remote: noFooter},
		{name: "a VHD less its middle", data: slices.Concat(whole[:mib], whole[2*mib:]), local: "but its footer says", remote: "but its footer says"},
		// To be sure of these would take the whole download, so the upload refuses them.
		{name: "half a gzip", data: zipped[:mib], local: cutGzip},
		{name: "a gzip of half a VHD", data: compress("", whole[:mib]), local: noFooter},
	} {
		t.Run(tc.name, func(t *testing.T) {
			server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(tc.data))
			}))
			defer server.Close()
			for location, want := range map[string]string{rig.WriteFile(t, "rhcos-azurestack.x86_64.vhd", tc.data): tc.local, server.URL: tc.remote} {
				err := Image{Location: location, Client: server.Client()}.Probe(t.Context())
				if want == "" {
					require.NoError(t, err)
				} else {
					require.ErrorContains(t, err, want)
				}
			}
		})
	}
}

func TestAProbePassesAVHDOnAServerWithoutRanges(t *testing.T) {
	whole := fullDisk(2 * mib)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(whole))
	}))
	defer server.Close()
	require.NoError(t, Image{Location: server.URL, Client: server.Client()}.Probe(t.Context()))
}
