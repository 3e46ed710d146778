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
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/screen"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// atOnce, as the stamp's limit, fails the create of any VM that cannot boot straight away.
const atOnce = time.Nanosecond

func screenOf(s *rig.Stack, vm string) string {
	return strings.Join(s.Guest(infra+"-"+vm).Console, "\n")
}

func diagnosticsFolder(t *testing.T, report string) string {
	t.Helper()
	folder := regexp.MustCompile(`The logs are in (\S+)`).FindStringSubmatch(report)
	require.NotNil(t, folder, report)
	return folder[1]
}

func savedFile(t *testing.T, report, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(diagnosticsFolder(t, report), name))
	require.NoError(t, err)
	return string(data)
}

func TestAStalledInstallExplainsItselfAndStaleAssetsAreRenewed(t *testing.T) {
	t.Parallel()
	var s *rig.Stack
	// Only the first bootstrap VM is too slow for its SAS.
	endDelay := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "-master-") {
				s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.SetSite(guest.Site{}) })
			}
			next.ServeHTTP(w, r)
		})
	}
	s = rig.NewStack(t, emulator.Options{
		Profile:    arm.Profile{CheckInTimeout: atOnce},
		Site:       guest.Site{BootDelay: 3 * time.Hour},
		Middleware: endDelay,
	}, `{workers: null, timeouts: {bootstrap: 1s}}`)
	report := s.Fail("up", "--skip-preview")

	s.Step(t, "the failure names the cause, and saves the screens", func(t *testing.T) {
		assert.Contains(t, report, "Likely cause: the bootstrap VM has not fetched its config")
		assert.Contains(t, report, "The serial log is empty on "+infra+"-bootstrap, "+infra+"-master-0")
		assert.Contains(t, report, infra+"-bootstrap.screenshot.bmp may show a link to the cluster's keys, which works until")
		assert.NotContains(t, s.Transcript, "sig=")
		assert.Contains(t, screenOf(s, "bootstrap"), "the SAS has expired")
		assert.Contains(t, screenOf(s, "master-2"), "passes the probe")
		for _, vm := range []string{infra + "-bootstrap", infra + "-master-2"} {
			assert.Empty(t, strings.TrimSpace(savedFile(t, report, vm+".serial.log")))
			sameAsScreen := savedFile(t, report, vm+".screenshot.bmp") == string(screen.BMP(s.Guest(vm).Console))
			assert.True(t, sameAsScreen, "the saved picture is the screen of %s", vm)
		}
		for file, want := range map[string]string{
			"failure.txt": "Likely cause", "balancers.txt": "rule sint: port 22623", "operators.txt": "unavailable", "pending-csrs.txt": "unavailable",
		} {
			assert.Contains(t, savedFile(t, report, file), want)
		}
	})

	s.Step(t, "assets that are a day old are refused", func(t *testing.T) {
		state := regexp.MustCompile(`(?i)(createdAt": ")\d{4}`).ReplaceAllString(s.Run("stack", "export"), "${1}2001")
		s.Run("stack", "import", "--file", rig.WriteFile(t, "state.json", state))
		config := s.Blobs().Accounts[names.Cluster(infra).StorageAccount()].Containers["ignition"].Blobs["bootstrap.ign"]
		config.Modified = config.Modified.Add(-24 * time.Hour)
		report = s.Fail("up", "--skip-preview")
		assert.Contains(t, report, "their certificates last 24 hours")
		assert.Contains(t, report, "If it is still asking for bootstrap.ign, the SAS has expired, at")
		assert.NotContains(t, report, "may show a link", "the link is dead")
	})

	s.Step(t, "the suggested command begins the install again", func(t *testing.T) {
		vms := vmIDs(s)
		s.Edit(`timeouts: {bootstrap: 1m}`)
		s.Up("--replace", suggestedURN(t, report))
		s.RequireHealthy()
		assert.NotSubset(t, vms, vmIDs(s)[:1], "the masters are new")
	})
}

func TestAnInstallThatStallsOnADeadResolverFinishesWithTheSitesOwn(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{CheckInTimeout: atOnce}, Site: guest.Site{ResolverDead: true}},
		`{workers: null, dns: {mode: node}, timeouts: {bootstrap: 1s}}`)

	s.Step(t, "the failure names the setting", func(t *testing.T) {
		assert.Contains(t, s.Fail("up", "--skip-preview"), "set network.dnsServers and run `pulumi up`")
		assert.Contains(t, screenOf(s, "bootstrap"), "168.63.129.16:53: i/o timeout", "node DNS does not help Ignition")
	})

	s.Step(t, "a restart checks the installer before it deletes", func(t *testing.T) {
		// The state is made that of a release that did not record the resolvers.
		state := regexp.MustCompile(`"resolvers": "[^"]+"`).ReplaceAllString(s.Run("stack", "export"), `"resolvers": ""`)
		s.Run("stack", "import", "--file", rig.WriteFile(t, "state.json", state))
		s.Edit(`{network: {dnsServers: [192.0.2.53]}, timeouts: {bootstrap: 1m}, cluster: {installer: /no/such/program}}`)
		assert.Empty(t, s.WritesDuring(func() { assert.Contains(t, s.Fail("up", "--skip-preview"), "cluster.installer: cannot run") }),
			"nothing is deleted for assets that could not be made")
	})

	s.Step(t, "the install begins again with the new resolver", func(*testing.T) {
		s.Edit(`cluster: {installer: null}`)
		s.Up()
		s.RequireHealthy()
	})

	s.Step(t, "later resolvers replace nothing", func(t *testing.T) {
		vms := vmIDs(s)
		s.Edit(`network: {dnsServers: [192.0.2.54]}`)
		s.Up()
		assert.Equal(t, vms, vmIDs(s), "once bootstrap is over, new servers replace nothing")
	})
}

func TestAnInstallThatStallsOnItsZoneFinishesWithNodeDNS(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Site: guest.Site{ZonesHidden: true}}, `{workers: null, timeouts: {bootstrap: 1s}}`)

	s.Step(t, "the failure names both ways out", func(t *testing.T) {
		report := s.Fail("up", "--skip-preview")
		assert.Contains(t, report, "VmProvisioningTimeout", "the stamp holds a create by default")
		assert.Contains(t, report, "the zone is not delegated: add NS records for demo.example.test that point at azs-ns01")
		assert.Contains(t, report, "or set dns.mode to node")
		assert.Contains(t, screenOf(s, "master-0"), "no such host")
	})

	s.Step(t, "the install begins again", func(t *testing.T) {
		// One master is in no state, as after a kill while the stamp held its create.
		s.Run("state", "delete", "--yes", s.URN("azure-native:compute:VirtualMachine", infra+"-master-1"))
		s.Edit(`{dns: {mode: node}, timeouts: {bootstrap: 1m}}`)
		assert.Contains(t, s.Run("up"), "the install begins again")
		s.RequireHealthy()
		assert.Empty(t, rig.All[*arm.Zone](s.Stamp))
		assert.Contains(t, dnsmasqOf(s, "master-0"), "address=/apps.demo.example.test/"+s.Outputs().IngressAddress)
	})

	s.Step(t, "the serial log shows the node, and not its Ignition", func(t *testing.T) {
		master := s.Guest(infra + "-master-0")
		assert.Equal(t, []string{"console=tty0", "console=ttyS0,115200n8"}, master.KernelArguments)
		assert.Contains(t, master.Serial, "kubelet: node is Ready")
		assert.NotContains(t, strings.Join(master.Serial, "\n"), "ignition")
	})
}
