package e2e

import (
	"encoding/json"
	"math"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// availability watches, at every request, how many nodes of each pool are Ready.
type availability struct {
	mu    sync.Mutex
	stack *rig.Stack
	least map[string]int
}

func (a *availability) middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		a.mu.Lock()
		defer a.mu.Unlock()
		if len(a.least) == 0 || r.Method != http.MethodDelete {
			return
		}
		working := a.stack.ReadyNodes()
		for _, machine := range rig.Objects[machinev1.Machine](a.stack.Stamp, "machines/") {
			if machine.DeletionTimestamp != nil {
				working = slices.DeleteFunc(working, func(name string) bool { return name == machine.Name })
			}
		}
		for pool, least := range a.least {
			others := func(name string) bool { return !strings.HasPrefix(name, infra+"-"+pool+"-") }
			a.least[pool] = min(least, len(slices.DeleteFunc(slices.Clone(working), others)))
		}
	})
}

// during returns the fewest nodes that each pool had at work after any deletion.
func (a *availability) during(f func(), pools ...string) map[string]int {
	watch := func(least map[string]int) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.least = least
	}
	least := map[string]int{}
	for _, pool := range pools {
		least[pool] = math.MaxInt
	}
	watch(least)
	defer watch(nil)
	f()
	return least
}

// dataDisks maps the name of each pool's data disk to the VM that has it, and to its identity.
func dataDisks(s *rig.Stack) (holders, identities map[string]string) {
	holders, identities = map[string]string{}, map[string]string{}
	for _, disk := range rig.All[*arm.Disk](s.Stamp) {
		if name := strings.TrimPrefix(disk.Name, infra+"-"); names.VMOfDataDisk(name) != "" {
			holders[name], identities[name] = "", disk.Properties.UniqueID
		}
	}
	for _, vm := range rig.All[*arm.VM](s.Stamp) {
		for _, disk := range vm.Properties.StorageProfile.DataDisks {
			if names.VMOfDataDisk(disk.Name) != "" {
				holders[strings.TrimPrefix(disk.Name, infra+"-")] = strings.TrimPrefix(vm.Name, infra+"-")
			}
		}
	}
	return holders, identities
}

func TestPoolsForRealWork(t *testing.T) {
	t.Parallel()
	var watcher availability
	quotas := map[string]int{arm.QuotaCores: 100, arm.QuotaPremiumDisks: 4096}
	stamp := rig.Start(t, emulator.Options{Release: "4.21.0", Profile: arm.Profile{Quotas: quotas}, Middleware: watcher.middleware})
	stamp.SeedNetwork()
	s := stamp.NewStack("dev", `
network: {machineCidr: 10.7.0.0/16, existing: {resourceGroup: net, virtualNetwork: site, masterSubnet: masters, workerSubnet: workers}}
image: {followCluster: true}`)
	watcher.stack = s
	pools := func(ours, theirs string) {
		s.Edit(`workers: [{name: auto, managedBy: machine-api, ` + theirs + `}, {name: store, ` + ours + `}]`)
	}
	const (
		set      = "machinesets/openshift-machine-api/"
		oneDisk  = "dataDisks: [{lun: 0, sizeGB: 64}]"
		twoDisks = "dataDisks: [{lun: 5, sizeGB: 32, type: Standard_LRS}, {lun: 0, sizeGB: 64}]"
		gpu      = "vmSize: Standard_NC4as_T4_v3, subnet: storage, " + oneDisk
	)
	replicas := func() int { return int(*rig.Object[machinev1.MachineSet](s.Stamp, set).Spec.Replicas) }
	pools("replicas: 3, "+oneDisk, "autoscale: {min: 0, max: 3}")
	s.Up()
	_, first := dataDisks(s)

	s.Step(t, "the autoscaler has the bounds, and its count is left alone", func(t *testing.T) {
		require.Zero(t, replicas())
		assert.Contains(t, object(s, set), `node-group-max-size":"3"`)
		assert.Contains(t, object(s, set), `kubernetes.io/memory":"14336Mi"`)
		assert.Contains(t, object(s, "clusterautoscalers/default"), `"scaleDown":{"enabled":true}`)
		rig.EditObject(s.Stamp, set+infra+"-auto", func(live *machinev1.MachineSet) { live.Spec.Replicas = new(int32(3)) })
		require.Eventually(t, func() bool { return len(s.ReadyNodes()) == 9 }, time.Minute, 50*time.Millisecond)
		s.RequireNoDrift()
	})

	s.Step(t, "a roll takes maxUnavailable nodes at once, and our disks go to the successors", func(t *testing.T) {
		pools("replicas: 3, subnet: storage, maxUnavailable: 2, "+twoDisks, "autoscale: {min: 1, max: 3}, "+gpu)
		least := watcher.during(func() { s.Run("up") }, "store", "auto")
		assert.Equal(t, map[string]int{"store": 1, "auto": 2}, least)
		assert.Contains(t, s.Transcript, schema.DeletionNotice+"the Machines of MachineSet")
		holders, identities := dataDisks(s)
		assert.Subset(t, identities, first)
		assert.Len(t, holders, 3*2+3)
		for disk, vm := range holders {
			assert.Equal(t, names.VMOfDataDisk(disk), vm)
			assert.True(t, rig.Named[*arm.NIC](s.Stamp, names.NIC(infra+"-"+vm)).Primary().Subnet.Is(rig.ID("net", arm.TypeVNet, "site/subnets/storage")), vm)
		}
		assert.Equal(t, 3, replicas())
		assert.Contains(t, object(s, set), `kubernetes.io/gpu-count":"1"`)
		assert.Contains(t, object(s, set), `"cluster-api/accelerator":"nvidia"`)
	})

	s.Step(t, "nothing gives a disk that has data another size", func(t *testing.T) {
		defer s.SetBack()()
		pools("replicas: 3, subnet: storage, "+strings.Replace(twoDisks, "64", "128", 1), "autoscale: {min: 1, max: 3}, "+gpu)
		assert.Empty(t, s.WritesDuring(func() { assert.Contains(t, s.Fail("up", "--skip-preview"), "keeps its size and type") }))
	})

	s.Step(t, "an upgrade brings a new image, and changes no VM", func(t *testing.T) {
		vms := vmIDs(s)
		s.Edit(`cluster: {version: 4.22.0, channel: stable-4.22}`)
		s.Run("up")
		assert.Equal(t, []string{infra, infra + "-rhcos-1"}, rig.Names[*arm.Image](s.Stamp))
		assert.Contains(t, object(s, set), "/images/"+infra+`-rhcos-1"`)
		assert.Contains(t, object(s, "machineconfigurations/cluster"), `"rhcosVersion":"`+rhcos.ArtifactOf("9.8").Release)
		assert.Equal(t, vms, vmIDs(s))
		s.Run("preview", "--refresh", "--expect-no-changes")
	})

	unpacked := rig.WriteFile(t, "rhcos.vhd", rhcos.Of("9.8").VHD())
	s.Step(t, "a new source is taken, and an image that nothing names goes with its blob", func(t *testing.T) {
		s.Edit("image: {source: " + unpacked + "}")
		writes := strings.Join(s.WritesDuring(func() { s.Up() }), "\n")
		assert.Equal(t, []string{infra, infra + "-rhcos-2"}, rig.Names[*arm.Image](s.Stamp))
		assert.Regexp(t, `DELETE \S+/vhd/rhcos-1.vhd`, writes)
	})

	s.Step(t, "a disk that leaves is announced, a successor has the new image, and a fixed count returns", func(t *testing.T) {
		pools("replicas: 2, subnet: storage, "+oneDisk, "replicas: 1, "+gpu)
		output := s.Run("up")
		assert.Contains(t, output, "the data disk "+infra+"-store-2_lun0 will be deleted")
		assert.Contains(t, output, "shrinks, and the data disks of the nodes that leave will be deleted")
		holders, identities := dataDisks(s)
		assert.Len(t, holders, 2+1)
		assert.Equal(t, first["store-1_lun0"], identities["store-1_lun0"])
		assert.Equal(t, infra+"-rhcos-2", path.Base(rig.Named[*arm.VM](s.Stamp, infra+"-store-1").Properties.StorageProfile.Image.ID))
		assert.Equal(t, 1, replicas())
		assert.Empty(t, rig.Objects[json.RawMessage](s.Stamp, "machineautoscalers/"))
		assert.Empty(t, rig.Objects[json.RawMessage](s.Stamp, "clusterautoscalers/"))
		s.RequireNoDrift()
	})

	s.Step(t, "the new bodies are those of Microsoft's documents", func(t *testing.T) { checkBodies(t, s.Requests()) })

	s.Destroy()
	assert.Empty(t, slices.DeleteFunc(s.Inventory(), func(id string) bool { return strings.HasPrefix(id, rig.GroupID("net")) }))
}
