package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const (
	small = spec.DefaultMasterSize
	large = "Standard_DS13_v2"
)

func TestTheMastersAreResizedAndRebuilt(t *testing.T) {
	t.Parallel()
	var s *rig.Stack
	var hangAtOverride atomic.Bool
	s = rig.NewStack(t, emulator.Options{Profile: arm.Profile{ResizeNeedsDeallocation: true}, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPatch && strings.HasSuffix(r.URL.Path, "/etcds/cluster") && hangAtOverride.Swap(false) {
				s.Hang(infra + "-master-2")
			}
			next.ServeHTTP(w, r)
		})
	}}, "workers: null")
	s.Up()
	nodes, vms := s.Outputs().Nodes, vmIDs(s)

	s.Step(t, "a size past the quota is refused", func(t *testing.T) {
		s.Edit(`controlPlane: {vmSize: Standard_F32s_v2}`)
		assert.Contains(t, s.Fail("preview"), "controlPlane: this needs 72 more cores")
	})

	s.Step(t, "a master for which the stamp has no room gets its size back", func(t *testing.T) {
		s.SetMemory(3*28 + 28)
		s.Edit(`controlPlane: {vmSize: ` + large + `}`)
		report := s.Fail("up")
		assert.Contains(t, s.Transcript, schema.RebootNotice+infra+"-master-0, ")
		assert.Contains(t, report, "master-1: the stamp could not run it as "+large+", so it is "+small+" again")
		assert.Equal(t, []string{large, small, small}, s.MasterSizes())
		s.RequireMastersAtWork()
	})

	s.Step(t, "with room, the rest follow, and keep their VMs and addresses", func(t *testing.T) {
		s.SetMemory(0)
		s.Up()
		assert.Equal(t, []string{large, large, large}, s.MasterSizes())
		s.RequireMastersAtWork()
		assert.Equal(t, vms, vmIDs(s))
		assert.Equal(t, nodes[0].Address, rig.Named[*arm.NIC](s.Stamp, infra+"-master-0-nic").Primary().Address.String())
		summary, passed := s.CheckDrift()
		assert.True(t, passed, summary)
		assert.NotContains(t, summary, "drift")
	})

	s.Step(t, "no resize begins while a member is down, and nothing without a quorum", func(t *testing.T) {
		defer s.SetBack()()
		s.Hang(infra + "-master-2")
		assert.Empty(t, s.WritesDuring(func() {
			s.Edit(`controlPlane: {vmSize: ` + small + `}`)
			assert.Contains(t, s.Fail("up", "--skip-preview"), "the etcd member on "+infra+"-master-2 is unhealthy")
			s.SetPower(infra+"-master-0", arm.Stopped)
			s.Edit(`controlPlane: {vmSize: ` + large + `, rebuild: [2]}`)
			assert.Contains(t, s.Fail("up", "--skip-preview"), "Restore a lost quorum")
		}))
		assert.Len(t, s.TakeOutages(), 1)
		s.SetPower(infra+"-master-0", arm.Running)
		require.Eventually(t, func() bool { return len(s.ReadyNodes()) == 2 && !lacksQuorum(s) }, time.Minute, 20*time.Millisecond)
	})

	// Each master is rebuilt once this image is there.
	s.Edit("image: {followCluster: true, source: " + rig.WriteFile(t, "rhcos.vhd", rhcos.VHD()) + "}")

	s.Step(t, "a dead master is rebuilt from the live pointer", func(t *testing.T) {
		const secret = "secrets/openshift-etcd/etcd-peer-"
		name := infra + "-master-2"
		before := rig.Object[corev1.Secret](s.Stamp, secret+name).UID
		markPointer(t, s, names.Master, "live")
		s.Edit(`controlPlane: {rebuild: [2]}`)
		assert.Contains(t, s.Run("up"), schema.DeletionNotice+"the etcd member, Node, VM and OS disk of "+name)
		s.RequireMastersAtWork()
		assert.Equal(t, vms[:2], vmIDs(s)[:2])
		assert.Equal(t, "live", string(s.Guest(name).Files["/etc/mark"]))
		assert.Equal(t, []string{large, large, large}, s.MasterSizes())
		assert.NotEqual(t, before, rig.Object[corev1.Secret](s.Stamp, secret+name).UID)
	})

	s.Step(t, "the key rebuilds nothing a second time", func(t *testing.T) {
		s.Hang(infra + "-master-2")
		assert.Empty(t, s.WritesDuring(func() { assert.Contains(t, s.Up(), "its entry has been used") }))
	})

	s.Step(t, "a rebuild that fails clears its override, and the next run finishes it", func(t *testing.T) {
		// This is what the warning's command does.
		rig.EditObject(s.Stamp, "configmaps/kube-system/azurestack-masters", func(records *corev1.ConfigMap) { records.Data[infra+"-master-2"] = "{}" })
		s.SetObject("secrets/openshift-machine-api/master-user-data", nil)
		s.Remove(rig.ID(group, arm.TypeVM, infra+"-master-2"))
		s.Edit(`timeouts: {node: 3s}`)
		hangAtOverride.Store(true)
		assert.Contains(t, s.Fail("up", "--skip-preview", "--refresh"), "gave up waiting for its member to vote")
		assert.False(t, s.QuorumGuardLifted())

		s.SetPower(infra+"-master-2", arm.Stopped)
		s.SetPower(infra+"-master-2", arm.Running)
		s.Edit(`timeouts: {node: 1m}`)
		begun := vmIDs(s)
		assert.Contains(t, s.Up(), "`up` waits for that to join etcd")
		assert.Equal(t, begun, vmIDs(s))
		s.RequireMastersAtWork()
		s.RequireNoDrift()
	})

	s.Step(t, "after a restore from one master, the other two are rebuilt", func(t *testing.T) {
		s.Remove(rig.ID(group, arm.TypeVM, infra+"-master-0"))
		s.Remove(rig.ID(group, arm.TypeVM, infra+"-master-1"))
		s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.RestoreQuorum(infra + "-master-2") })
		s.Edit(`controlPlane: {rebuild: [0, 1]}`)
		s.Run("up")
		s.RequireMastersAtWork()
		assert.Len(t, s.ReadyNodes(), 3)
	})

	s.Step(t, "the install's image has gone with the last master that named it, and stays away", func(t *testing.T) {
		assert.Equal(t, []string{infra + "-rhcos-1"}, rig.Names[*arm.Image](s.Stamp))
		s.Up()
		assert.Equal(t, []string{infra + "-rhcos-1"}, rig.Names[*arm.Image](s.Stamp))
		assert.NotContains(t, string(s.StateOnDisk()), schema.TypeVhdUpload)
	})

	s.Step(t, "the new bodies are those of Microsoft's documents", func(t *testing.T) { checkBodies(t, s.Requests()) })

	s.Destroy()
	assert.Empty(t, s.Inventory())
}

func lacksQuorum(s *rig.Stack) (lacks bool) {
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		for _, c := range world.Clusters {
			lacks = c.Etcd.NoQuorum
		}
	})
	return lacks
}
