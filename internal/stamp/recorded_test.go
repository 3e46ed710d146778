package stamp_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

type reply struct {
	Status  int
	Headers map[string]string
	Body    json.RawMessage
}

// replay has a stamp answer the next ARM requests as a real one once did.
type replay struct {
	t       *testing.T
	pending chan reply
	read    map[string]bool
}

func (r *replay) middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !strings.HasPrefix(request.Host, "management.") || len(r.pending) == 0 {
			next.ServeHTTP(w, request)
			return
		}
		recorded := <-r.pending
		for name, value := range recorded.Headers {
			if name != "Retry-After" {
				w.Header().Set(name, strings.Replace(value, "adminmanagement.redmond.stamp.example", request.Host, 1))
			}
		}
		w.WriteHeader(recorded.Status)
		_, _ = w.Write(recorded.Body)
	})
}

// queue takes the given exchanges of a recording, or its only one.
func (r *replay) queue(name string, indices ...int) {
	data, err := os.ReadFile(corpus.Path(r.t, "DATA_DIR", "recorded", name))
	require.NoError(r.t, err)
	r.read[name] = true
	if indices == nil {
		indices = []int{0}
	}
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	var exchanges []struct{ Response *reply }
	require.NoError(r.t, json.Unmarshal(data, &exchanges))
	for _, i := range indices {
		r.pending <- *cmp.Or(exchanges[i].Response, &reply{Status: http.StatusOK, Body: data[1 : len(data)-1]})
	}
}

func TestTheClientReadsEveryRecordedReply(t *testing.T) {
	r := &replay{t: t, pending: make(chan reply, 10), read: map[string]bool{}}
	s := rig.Start(t, emulator.Options{Identity: emulator.Entra, Middleware: r.middleware})
	ctx, id := t.Context(), rig.ID("g", armtype.VM, "any")

	r.queue("tenant/metadata-entra.json")
	config := s.Config()
	config.Endpoints.Audience = "https://management.entra.stamp.test/" + emulator.Tenant
	c, err := stamp.Connect(ctx, config, s.Getenv)
	require.NoError(t, err)
	assert.Equal(t, []string{"https://login.microsoftonline.com/", "https://graph.windows.net/"}, []string{c.Login, c.Graph})

	for file, name := range map[string]string{
		"nic": "demoNic0", "nsg": "demoSecurityGroup", "vnet": "demoNetwork", "vm": "demoVm", "resource-group": "demo-resource-group",
	} {
		r.queue("tenant/" + file + ".json")
		resource, err := stamp.Get[stamp.Resource](ctx, c, id)
		require.NoError(t, err)
		assert.Equal(t, []string{name, "Succeeded"}, []string{resource.Name, resource.Properties.ProvisioningState})
	}
	for file, count := range map[string]int{"tenant/vm-sizes.json": 70, "admin/storage-account.json": 1, "admin/disks.json": 1, "providers-2019.json": 1} {
		r.queue(file)
		list, err := stamp.List[stamp.Resource](ctx, c, id)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, len(list), count, file)
	}
	for _, file := range []string{"tenant/error-resource-group-not-found.json", "admin/error-resource-not-found.json"} {
		r.queue(file)
		_, err := stamp.Get[stamp.Resource](ctx, c, id)
		assert.True(t, stamp.IsNotFound(err), "%s: %v", file, err)
	}

	r.queue("tenant/resource-group-resources.json")
	resources, err := c.Resources(ctx, c.Group("g"))
	require.NoError(t, err)
	assert.True(t, resources[4].Is(armtype.StorageAccount), "in whatever letter case")

	r.queue("tenant/provider-compute.json")
	provider, err := stamp.Get[struct {
		ResourceTypes []struct{ APIVersions []string }
	}](ctx, c, id)
	require.NoError(t, err)
	assert.Contains(t, provider.ResourceTypes[0].APIVersions, "2017-03-30")

	r.queue("tenant/vm-instance-view.json")
	_, err = c.SerialLog(ctx, id)
	require.ErrorContains(t, err, "storageAccounts/demostorageaccount", "it goes for the account that the reply names")

	const operations = "admin/network-lro-put-delete.json"
	r.queue(operations, 1, 1) // which has succeeded already, and is read once more
	require.NoError(t, c.Put(ctx, id, struct{}{}, stamp.Precondition{}))
	r.queue(operations, 2, 3)
	require.NoError(t, c.Delete(ctx, id))
	assert.Empty(t, r.pending, "each operation was polled to its end")

	root := corpus.Path(t, "DATA_DIR", "recorded")
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		assert.True(t, err != nil || entry.IsDir() || r.read[name], "%s is not read by this test", name)
		return err
	}))
}
