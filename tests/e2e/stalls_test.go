package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestAStalledInstallExplainsItselfAndStaleAssetsAreRenewed(t *testing.T) {
	t.Parallel()
	var s *rig.Stack
	// Only the first bootstrap VM is too slow for its SAS.
	mend := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "-master-") {
				s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.SetSite(guest.Site{}) })
			}
			next.ServeHTTP(w, r)
		})
	}
	s = rig.NewStack(t, emulator.Options{Site: guest.Site{BootDelay: 3 * time.Hour}, Middleware: mend}, `{workers: null, timeouts: {bootstrap: 1s}}`)
	report := s.Fail("up", "--skip-preview")
	folder := regexp.MustCompile(`The logs are in (\S+)`).FindStringSubmatch(report)
	require.NotNil(t, folder, report)
	for file, want := range map[string]string{
		infra + "-bootstrap.serial.log": "sig=[secret]", infra + "-master-2.serial.log": "passes the probe",
		"balancers.txt": "rule sint: port 22623", "operators.txt": "unavailable", "pending-csrs.txt": "unavailable",
	} {
		data, err := os.ReadFile(filepath.Join(folder[1], file))
		require.NoError(t, err)
		assert.Contains(t, string(data), want)
	}

	// A day passes.
	state := regexp.MustCompile(`(?i)(createdAt": ")\d{4}`).ReplaceAllString(s.Run("stack", "export"), "${1}2001")
	s.Run("stack", "import", "--file", rig.WriteFile(t, "state.json", state))
	report = s.Fail("up", "--skip-preview")
	assert.Contains(t, report, "their certificates last 24 hours")

	vms := vmIDs(s)
	s.Edit(`timeouts: {bootstrap: 1m}`)
	s.Up("--replace", suggestedURN(t, report))
	s.RequireHealthy()
	assert.NotSubset(t, vms, vmIDs(s)[:1], "the masters are new")
}

func TestADeadResolverStallsBothModes(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"zone", "node"} {
		s := rig.NewStack(t, emulator.Options{Site: guest.Site{ResolverDead: true}}, `{dns: {mode: `+mode+`}, timeouts: {bootstrap: 1s}}`)
		assert.Contains(t, s.Fail("up", "--skip-preview"), "168.63.129.16:53: i/o timeout")
	}
}

func TestAStampThatHoldsAVMUntilItBoots(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{CheckInTimeout: time.Second}, Site: guest.Site{ZonesHidden: true}}, "")
	report := s.Fail("up", "--skip-preview")
	assert.Contains(t, report, "OSProvisioningTimedOut")
	assert.Contains(t, report, "lookup api-int.demo.example.test", "the serial log tells why")

	s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.SetSite(guest.Site{}) })
	s.Up()
	s.RequireHealthy("worker-0", "worker-1")
}
