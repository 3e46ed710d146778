package sweep_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestOurGroupGoesWithAllThatTheClusterMade(t *testing.T) {
	t.Parallel()
	s := newScene(t, emulator.Options{})
	asItWas := s.Inventory()
	s.ownGroup(ours)
	s.cluster(ours)
	s.zone(id(arm.TypeZone, "prod.example.test"), ours, true)
	assert.Empty(t, s.destroy(ours))
	assert.Equal(t, asItWas, s.Inventory())
}

func TestDecoysStayAndAreListedAndTheirGroupAndZoneAreLetGo(t *testing.T) {
	t.Parallel()
	s := newScene(t, emulator.Options{})
	s.ownGroup(ours)
	s.cluster(ours)
	zone := id(arm.TypeZone, "prod.example.test")
	s.zone(zone, ours, true)
	decoys := s.SeedDecoys(group, "prod", zone)
	s.attach("prod-master-0", "prod-etcd-backup")
	before := s.contents()

	report := s.destroy(ours).String()
	after := s.contents()
	assert.ElementsMatch(t, append(decoys, zone), s.left())
	for _, decoy := range decoys {
		assert.Equal(t, before[decoy], after[decoy], decoy)
		assert.Contains(t, report, "/"+armid.Name(decoy)+": ")
	}
	assert.Contains(t, report, "\n  group rg: it is not empty")
	assert.Empty(t, after[zone])
	assert.Empty(t, rig.Named[*arm.Group](s.Stamp, group).Tags)
}

func TestTwoClustersWithOnePrefixShareAGroupAndAZone(t *testing.T) {
	t.Parallel()
	for name, neighbour := range map[string]sweep.Claim{
		"another stack's":     {Owner: "them", Cluster: "prod-2"},
		"openshift-install's": {Cluster: "prod-2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, emulator.Options{})
			zone := s.SeedZone(group, "example.test")
			s.cluster(neighbour)
			s.zone(zone, neighbour, false)
			asItWas := s.contents()
			s.cluster(ours)
			s.zone(zone, ours, false)

			s.destroy(ours)
			report, err := sweep.Zone(t.Context(), s.client, zone, ours)
			require.NoError(t, err)
			assert.Empty(t, report)
			assert.Equal(t, asItWas, s.contents())
		})
	}
}

func TestAStackThatWasPointedAtAnotherClusterDeletesOnlyWhatItMade(t *testing.T) {
	t.Parallel()
	for name, other := range map[string]sweep.Claim{
		"another stack's":     {Owner: "them", Cluster: "prod"},
		"openshift-install's": {Cluster: "prod"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, emulator.Options{})
			zone := s.SeedZone(group, "example.test")
			s.cluster(other)
			s.zone(zone, other, false)
			asItWas := s.contents()
			s.Seed(id(arm.TypeAccount, "madebeforetheclash"), rig.Account(tagsOf(ours)))

			writes := s.WritesDuring(func() {
				require.NoError(t, sweep.Machines(t.Context(), s.client, groupID, ours))
				s.destroy(ours)
				_, err := sweep.Zone(t.Context(), s.client, zone, ours)
				require.NoError(t, err)
				require.ErrorContains(t, sweep.VM(t.Context(), s.client, id(arm.TypeVM, "prod-master-0"), ours), "refusing to delete")
			})
			assert.Len(t, writes, 1)
			assert.Equal(t, asItWas, s.contents())
		})
	}
}

// In a shared group, the VMs are at first the only proof of all that the cluster made.
func TestADestroyThatIsCutOffAfterEachWriteStillEnds(t *testing.T) {
	t.Parallel()
	var writesLeft atomic.Int32
	s := newScene(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if (r.Method == http.MethodPatch || r.Method == http.MethodDelete) && writesLeft.Add(-1) < 0 {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	s.cluster(ours)
	runs := 0
	for finished := false; !finished; runs++ {
		writesLeft.Store(1)
		_, err := sweep.Group(t.Context(), s.client, groupID, ours)
		finished = err == nil
		require.Less(t, runs, 50, err)
	}
	assert.Empty(t, s.left())
	assert.Greater(t, runs, 15)
}

func TestAStampThatRefusesOurTagsDoesNotBlockADestroy(t *testing.T) {
	t.Parallel()
	s := newScene(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/disks/") {
				w.WriteHeader(http.StatusConflict)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	s.cluster(ours)
	assert.Empty(t, s.destroy(ours))
	assert.Empty(t, s.left())
}

func TestANetworkThatAStrangerUsesStays(t *testing.T) {
	t.Parallel()
	for _, strangersGroup := range []string{group, "elsewhere"} {
		s := newScene(t, emulator.Options{})
		s.ownGroup(ours)
		s.cluster(ours)
		vnet := id(arm.TypeVNet, "prod-vnet")
		s.Seed(rig.ID(strangersGroup, arm.TypeNIC, "prod-jumpbox-nic"), rig.NIC(vnet+"/subnets/default", nil))

		assert.Contains(t, s.destroy(ours).String(), "prod-vnet: prod-jumpbox-nic stays, and uses it")
		assert.Contains(t, s.contents(), vnet)
		assert.Empty(t, s.contents()[vnet])
		assert.Equal(t, []string{"prod-jumpbox-nic"}, rig.Names[*arm.NIC](s.Stamp))
	}
}

func TestDeletingMachinesLeavesEveryVolumeWithItsProof(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(scene) error{
		"one": func(s scene) error { return sweep.VM(s.t.Context(), s.client, id(arm.TypeVM, "prod-master-0"), ours) },
		"all": func(s scene) error { return sweep.Machines(s.t.Context(), s.client, groupID, ours) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, emulator.Options{})
			s.cluster(ours)
			require.NoError(t, remove(s))
			require.NoError(t, remove(s), "what is gone is no error")
			assert.NotContains(t, s.left(), id(arm.TypeVM, "prod-master-0"))
			assert.NotContains(t, s.left(), id(arm.TypeDisk, "prod-master-0_OSDisk"))
			assert.Equal(t, "us", s.contents()[id(arm.TypeDisk, "pvc-prod")].Owner())
		})
	}
}

func TestAnOSDiskThatOutlivedItsVMGoesOnlyIfItWasLabelled(t *testing.T) {
	t.Parallel()
	for _, labelled := range []bool{true, false} {
		s := newScene(t, emulator.Options{})
		s.cluster(ours)
		vm := id(arm.TypeVM, "prod-master-0")
		if labelled {
			require.NoError(t, sweep.LabelParts(t.Context(), s.client, vm, ours))
		}
		s.Remove(vm)
		require.NoError(t, sweep.VM(t.Context(), s.client, vm, ours))
		_, stays := s.contents()[id(arm.TypeDisk, "prod-master-0_OSDisk")]
		assert.Equal(t, !labelled, stays)
	}
}
