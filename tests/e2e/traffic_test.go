package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// publicCAWorks is where Go honours SSL_CERT_FILE.
var publicCAWorks = runtime.GOOS == "linux"

// traffic watches what the request log does not hold.
type traffic struct {
	mu           sync.Mutex
	blobVersions map[string]bool
	// writes holds the last ARM request for each method and name.
	writes map[string]write
}

type write struct {
	ifMatch string
	body    []byte
}

func (tr *traffic) middleware(next http.Handler) http.Handler {
	tr.blobVersions, tr.writes = map[string]bool{}, map[string]write{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tr.mu.Lock()
		if strings.Contains(r.Host, ".blob.") {
			tr.blobVersions[r.Header.Get("x-ms-version")] = true
		} else if _, name, ok := strings.Cut(r.URL.Path, "/providers/"); ok {
			tr.writes[r.Method+" "+name] = write{ifMatch: r.Header.Get("If-Match"), body: peek(r)}
		}
		tr.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func peek(r *http.Request) []byte {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

func (tr *traffic) lastWrite(method, resourceType, name string) write {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.writes[method+" "+resourceType+"/"+name]
}

// bootstrapLink returns the URL in the bootstrap VM's shim.
func (tr *traffic) bootstrapLink(t *testing.T) *url.URL {
	var vm arm.VM
	require.NoError(t, json.Unmarshal(tr.lastWrite(http.MethodPut, arm.TypeVM, infra+"-bootstrap").body, &vm))
	var shim struct {
		Ignition struct {
			Config struct{ Replace struct{ Source string } }
		}
	}
	require.NoError(t, json.Unmarshal(vm.Properties.OSProfile.CustomData, &shim))
	link, err := url.Parse(shim.Ignition.Config.Replace.Source)
	require.NoError(t, err)
	return link
}

// checkOnlyTagsWereSent reads what was sent, since the emulated cluster would repair any loss.
func (tr *traffic) checkOnlyTagsWereSent(t *testing.T) {
	for name, resourceType := range map[string]string{
		infra:                   arm.TypeBalancer,
		infra + "-nsg":          arm.TypeNSG,
		infra + "-worker-0-nic": arm.TypeNIC,
		infra + "-vnet":         arm.TypeVNet,
		infra + "-worker-0":     arm.TypeVM,
	} {
		sent := tr.lastWrite(http.MethodPatch, resourceType, name)
		var fields map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(sent.body, &fields), name)
		assert.Equal(t, []string{"tags"}, slices.Collect(maps.Keys(fields)), name)
		assert.Equal(t, resourceType != arm.TypeVM, sent.ifMatch != "", "%s is written under its ETag, if it has one", name)
	}
	set := tr.lastWrite(http.MethodPatch, arm.TypeSet, infra+"_control-plane-as")
	assert.Contains(t, string(set.body), `"openshift-azurestack-bootstrap":"complete"`)
}

// pinned is the design's table, by what a path holds. The first match counts.
var pinned = []struct{ path, version string }{
	{path: "/providers/microsoft.compute/skus", version: "2021-07-01"}, // the installer's own
	{path: "/providers/microsoft.resources", version: "2018-02-01"},    // likewise
	{path: "/metadata/endpoints", version: "1.0"},
	{path: "/microsoft.authorization/", version: "2015-07-01"},
	{path: "/dnszones", version: "2016-04-01"},
	{path: "/microsoft.compute/disks", version: "2019-07-01"},
	{path: "/microsoft.compute/", version: "2020-06-01"},
	{path: "/microsoft.network/", version: "2018-11-01"},
	{path: "/microsoft.storage/", version: "2019-06-01"},
	{path: "/providers/", version: "2019-10-01"},
	{path: "/resourcegroups", version: "2019-10-01"},
	{path: "", version: "2016-06-01"},
}

func checkVersions(t *testing.T, requests []rig.Request, watch *traffic) {
	assert.Equal(t, map[string]bool{"2019-07-07": true}, watch.blobVersions)
	assert.Equal(t, "2019-07-07", watch.bootstrapLink(t).Query().Get("sv"))
	for _, r := range requests {
		u, err := url.Parse(strings.ToLower(r.URL))
		if err != nil || !strings.HasPrefix(u.Host, "management.") || strings.Contains(u.Path, "/locations/westus/operation") {
			continue // polling follows the stamp's own links
		}
		for _, pin := range pinned {
			if strings.Contains(u.Path, pin.path) {
				assert.Equal(t, pin.version, u.Query().Get("api-version"), r.URL)
				break
			}
		}
	}
}
