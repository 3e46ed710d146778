// Package soak installs and destroys under injected faults and kills. `make test`
// runs one of each, and `make soak` sets the variables for the full counts.
package soak

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func count(variable string, fallback int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return fallback
}

// persist runs pulumi until it succeeds, and returns how many more runs that took.
func persist(t *testing.T, s *rig.Stack, command string) int {
	const tries = 5
	for rerun := range tries - 1 {
		output, err := s.Try(command, "--skip-preview")
		if err == nil {
			return rerun
		}
		t.Logf("%s failed:\n%s", command, output[max(0, len(output)-1200):])
	}
	s.Run(command, "--skip-preview")
	return tries - 1
}

// requireOneCluster asserts that nothing is missing, doubled or left over, and that the credentials open it.
func requireOneCluster(t *testing.T, s *rig.Stack) {
	s.RequireHealthy("worker-0", "worker-1")
	assert.Len(t, s.Inventory(), 33)
	for _, r := range rig.All[*arm.VM](s.Stamp) {
		assert.Equal(t, arm.Succeeded, r.Properties.ProvisioningState, r.Name)
	}
	assert.Contains(t, s.Outputs().Kubeconfig, "client-key-data")
}

func TestInstallAndDestroyUnderFaults(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	faults, reruns, requests := map[string]int{}, 0, 0
	t.Cleanup(func() { t.Logf("%d requests, %d reruns, faults: %v", requests, reruns, faults) })
	for seed := range count("SOAK_SEEDS", 1) {
		t.Run(fmt.Sprint("seed ", seed+1), func(t *testing.T) {
			t.Parallel()
			s := rig.NewStack(t, emulator.Options{Faults: uint64(seed + 1)}, "timeouts: {bootstrap: 5m, node: 5m, cluster: 5m}")
			again := persist(t, s, "up")
			requireOneCluster(t, s)
			again += persist(t, s, "destroy")
			assert.Empty(t, s.Inventory())

			mu.Lock()
			defer mu.Unlock()
			reruns, requests = reruns+again, requests+len(s.Requests())
			for kind, n := range s.Faults() {
				faults[kind] += n
			}
		})
	}
}

func TestARuleWhoseDeleteFailsLeavesItsGroupUsable(t *testing.T) {
	t.Parallel()
	t.Run("and says so", func(t *testing.T) { dropAFailingRule(t, false) })
	t.Run("unheard", func(t *testing.T) { dropAFailingRule(t, true) })
}

func dropAFailingRule(t *testing.T, loseReplies bool) {
	t.Parallel()
	var deleting atomic.Bool
	s := rig.NewStack(t, emulator.Options{
		Middleware: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet && strings.Contains(r.URL.Path, "/networkSecurityGroups/") {
					deleting.Store(r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/securityRules/"))
					if deleting.Load() && loseReplies {
						next.ServeHTTP(httptest.NewRecorder(), r) // so that the reply is that to a second try
					}
				}
				next.ServeHTTP(w, r)
			})
		},
		FailOperation: func(id string) bool { return strings.HasSuffix(id, "-nsg") && deleting.Load() },
	}, "{workers: null, network: {sshAllowedCidrs: [192.0.2.0/24]}}")
	s.Up()
	s.Edit("network: {sshAllowedCidrs: null}")
	s.Up()
	nsg := rig.All[*arm.NSG](s.Stamp)[0]
	assert.Equal(t, arm.Succeeded, nsg.Properties.ProvisioningState)
	s.Destroy()
	assert.Empty(t, s.Inventory())
}
