package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"runtime"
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
	// puts holds the last ARM PUT for each name.
	puts map[string]put
}

type put struct {
	ifMatch string
	body    []byte
}

func (tr *traffic) middleware(next http.Handler) http.Handler {
	tr.blobVersions, tr.puts = map[string]bool{}, map[string]put{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tr.mu.Lock()
		if strings.Contains(r.Host, ".blob.") {
			tr.blobVersions[r.Header.Get("x-ms-version")] = true
		} else if _, name, ok := strings.Cut(r.URL.Path, "/providers/"); ok && r.Method == http.MethodPut {
			tr.puts[name] = put{r.Header.Get("If-Match"), peek(r)}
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

func (tr *traffic) lastPut(resourceType, name string) put {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.puts[resourceType+"/"+name]
}

// bootstrapLink returns the URL in the bootstrap VM's shim.
func (tr *traffic) bootstrapLink(t *testing.T) *url.URL {
	var vm arm.VM
	require.NoError(t, json.Unmarshal(tr.lastPut(arm.TypeVM, infra+"-bootstrap").body, &vm))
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

// checkUpdatesKeptTheClustersEntries reads what was sent, since the emulated cluster would mend any loss.
func (tr *traffic) checkUpdatesKeptTheClustersEntries(t *testing.T) {
	for _, kept := range []struct{ resourceType, name, entry string }{
		{arm.TypeBalancer, infra, "-TCP-443"},
		{arm.TypeNSG, infra + "-nsg", `"destinationPortRanges":["443","80"]`},
		{arm.TypeNIC, infra + "-worker-0-nic", "/backendAddressPools/" + infra + `"`},
		{arm.TypeVNet, infra + "-vnet", "-worker-subnet"},
	} {
		sent := tr.lastPut(kept.resourceType, kept.name)
		assert.Contains(t, string(sent.body), kept.entry)
		assert.NotEmpty(t, sent.ifMatch, kept.name)
	}
	disks := string(tr.lastPut(arm.TypeVM, infra+"-worker-0").body) + string(tr.lastPut(arm.TypeVM, infra+"-worker-1").body)
	assert.Contains(t, disks, "pvc-", "an attached volume stays attached")
	assert.Contains(t, string(tr.lastPut(arm.TypeSet, infra+"_control-plane-as").body), `"openshift-azurestack-bootstrap":"complete"`)
}

// pinned is the design's table, by what a path holds. The first match counts.
var pinned = []struct{ path, version string }{
	{"/providers/microsoft.compute/skus", "2021-07-01"}, // the installer's own
	{"/providers/microsoft.resources", "2018-02-01"},    // likewise
	{"/metadata/endpoints", "1.0"},
	{"/microsoft.authorization/", "2015-07-01"},
	{"/dnszones", "2016-04-01"},
	{"/microsoft.compute/disks", "2019-07-01"},
	{"/microsoft.compute/", "2020-06-01"},
	{"/microsoft.network/", "2018-11-01"},
	{"/microsoft.storage/", "2019-06-01"},
	{"/providers/", "2019-10-01"},
	{"/resourcegroups", "2019-10-01"},
	{"", "2016-06-01"},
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
