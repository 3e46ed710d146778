// Package safety runs each of Pulumi's dangerous commands against each type of resource in a live stack.
// `make test` runs a sample of the cells, and `make safety` all of them.
package safety

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const (
	// stackFile has the program declare every type that it can.
	stackFile = `
dns: {mode: node, publishRecords: true}
registry: {storage: blob}
image: {followCluster: true}
cluster: {secrets: [{namespace: default, name: site, data: {a: b}}]}
timeouts: {node: 3m, cluster: 3m}
` + pools
	pools       = `workers: [{name: worker, replicas: 2, dataDisks: [{lun: 0, sizeGB: 8}]}, {name: infra, role: infra, autoscale: {min: 2, max: 3}, managedBy: machine-api, taints: [{key: infra, effect: NoSchedule}]}]`
	smallerPool = `workers: [{name: worker, replicas: 1, dataDisks: [{lun: 0, sizeGB: 8}]}, {name: infra, role: infra, autoscale: {min: 2, max: 3}, managedBy: machine-api, taints: [{key: infra, effect: NoSchedule}]}]`
)

var profile = arm.Profile{Quotas: map[string]int{arm.QuotaCores: 200}}

// site is a stamp at rest in a folder, with the stack under test, a second cluster and decoys.
type site struct {
	dir       string
	resources []apitype.ResourceV3
	// others holds the IDs of all that is not the stack's.
	others []string
}

func buildSite(t *testing.T) *site {
	s := &site{dir: t.TempDir()}
	// The stamp is saved when this subtest ends.
	require.True(t, t.Run("install", func(t *testing.T) {
		stamp := rig.Start(t, emulator.Options{Dir: s.dir, Profile: profile})
		stamp.NewStack("second", `{workers: null, cluster: {name: other, infraId: `+rig.Infra+`-b}}`).Up()
		second := stamp.Inventory()
		stack := stamp.NewStack("dev", stackFile)
		stack.Up()
		s.resources = stack.State()
		zone := rig.ID(group, arm.TypeZone, "demo.example.test")
		s.others = slices.Concat(second, stamp.SeedDecoys(group, rig.Infra, zone))
	}))
	return s
}

// trial is one test's own copy of the site.
type trial struct {
	*rig.Stack
	t    *testing.T
	site *site
	// refuses, if set, sees each write first, and picks those that the stamp or the cluster refuses.
	refuses atomic.Pointer[func(*http.Request) bool]
}

func (s *site) open(t *testing.T) *trial {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(s.dir)))
	tr := &trial{t: t, site: s}
	tr.Stack = rig.Start(t, emulator.Options{Dir: dir, Profile: profile, Middleware: tr.intercept}).OpenStack("dev", stackFile)
	tr.Checkpoints = true
	return tr
}

func (tr *trial) refuseWrites(pick func(*http.Request) bool) { tr.refuses.Store(&pick) }

func (tr *trial) acceptWrites() { tr.refuses.Store(nil) }

func (tr *trial) intercept(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, refuses := rig.Request{Method: r.Method, URL: r.URL.Path}, tr.refuses.Load()
		if refuses == nil || !request.Writes() || !(*refuses)(r) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		if strings.HasPrefix(r.URL.Path, "/subscriptions") {
			_, _ = w.Write([]byte(`{"error":{"code":"Frozen","message":"Refused by the test."}}`))
			return
		}
		_, _ = w.Write([]byte(`{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"BadRequest","code":400,"message":"Refused by the test."}`))
	})
}
