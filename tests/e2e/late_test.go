package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestLateVMsJoinAndAreKeptThoughTheyStayFailed(t *testing.T) {
	t.Parallel()
	var s *rig.Stack
	// A VM's pulls end only once the stamp has given up on it, however slow the test's machine is.
	endPulls := func(cloud *arm.Cloud, world *guest.World) {
		for _, vm := range arm.All[*arm.VM](cloud) {
			if g := world.Guests[vm.Properties.VMID]; vm.Properties.ProvisioningState == arm.Failed && !g.Booted {
				g.IgnitedAt = time.Time{}
				cloud.Revision++
			}
		}
	}
	beforeEachRequest := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.Inspect(endPulls)
			next.ServeHTTP(w, r)
		})
	}
	s = rig.NewStack(t, emulator.Options{
		Profile:    arm.Profile{CheckInTimeout: atOnce, LateVMsStayFailed: true},
		Site:       guest.Site{PullTime: time.Hour},
		Middleware: beforeEachRequest,
	}, oneWorker)
	output := s.Up()

	s.Step(t, "each late VM draws a warning, and joins", func(t *testing.T) {
		s.RequireHealthy("worker-0")
		for _, vm := range []string{"bootstrap", "master-0", "worker-0"} {
			assert.Contains(t, output, infra+"-"+vm+" did not check in within the stamp's time limit")
		}
	})

	s.Step(t, "an update keeps the failed VMs", func(t *testing.T) {
		vms := vmIDs(s)
		s.Edit(`cluster: {tags: {team: blue}}`)
		s.Up("--refresh")
		assert.Equal(t, vms, vmIDs(s))
		for _, vm := range rig.All[*arm.VM](s.Stamp) {
			assert.Equal(t, "blue", vm.Tags["team"])
			assert.Equal(t, arm.Failed, vm.Properties.ProvisioningState)
		}
	})

	s.Step(t, "a destroy removes them", func(t *testing.T) {
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}

func TestLateVMsThatAKilledRunLeftAreTakenOver(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{CheckInTimeout: atOnce}, Site: guest.Site{PullTime: time.Hour}},
		`{workers: null, timeouts: {bootstrap: 1s}}`)
	assert.Contains(t, s.Fail("up", "--skip-preview"), "If it is pulling images, run `pulumi up` again")
	vms := vmIDs(s)

	// Pulumi forgets the bootstrap VM and the masters, and meanwhile their pulls end.
	urn := s.URN(schema.TypeBootstrap, infra+"-bootstrap")
	s.Run("state", "delete", urn, "--target-dependents", "--yes")
	s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.SetSite(guest.Site{}) })
	s.Edit(`timeouts: {bootstrap: 1m}`)
	writes := s.WritesDuring(func() { s.Up() })
	s.RequireHealthy()
	assert.Subset(t, vms, vmIDs(s), "the masters are the same")
	for _, write := range writes {
		remade := strings.HasPrefix(write, http.MethodPut) && strings.Contains(write, infra+"-bootstrap")
		assert.False(t, remade, write)
	}
	for _, vm := range rig.All[*arm.VM](s.Stamp) {
		assert.Equal(t, arm.Succeeded, vm.Properties.ProvisioningState, "on this stamp a second write clears the state")
	}
}
