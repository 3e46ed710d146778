package safety

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// scenarios are the ways to lose something that take more than one command, or a change to the stack file.
var scenarios = map[string]func(*testing.T, *trial){
	"the masters are guarded after a script has replaced every tag":   replaceEveryTag,
	"a disk that is attached between our read and our write stays":    attachDuringUpdate,
	"a delete spares a successor with the same name":                  succeedAWorker,
	"a renamed pool keeps its old nodes while a new one fails":        renameWithAFailure,
	"a replacement whose drain gives up ends, and can be tried again": giveUpADrain,
	"a destroy that cannot sign in forgets nothing":                   destroyWithoutSignIn,
	"a destroy that could delete nothing is taken back":               takeBackADestroy,
}

var group = names.Cluster(rig.Infra).ResourceGroup()

func (tr *trial) vm(name string) *arm.VM { return rig.Named[*arm.VM](tr.Stamp, rig.Infra+"-"+name) }

// requireRefusal runs a command that must fail for the given reason, and delete nothing.
func (tr *trial) requireRefusal(reason string, args ...string) {
	tr.t.Helper()
	first := len(tr.Requests())
	require.Contains(tr.t, tr.Fail(append(args, "--skip-preview")...), reason)
	require.Empty(tr.t, deletions(tr.Requests()[first:]))
}

func replaceEveryTag(t *testing.T, tr *trial) {
	master := tr.vm("master-0")
	for _, r := range rig.All[arm.Resource](tr.Stamp) {
		if r.Meta().Tags[names.OwnerTag] == master.Tags[names.OwnerTag] {
			r.Meta().Tags = map[string]string{"costCentre": "4711"}
			tr.Seed(r.Meta().ID, r)
		}
	}
	tr.requireRefusal("the masters have lost the tag", "destroy")
	tr.Run("refresh", "--skip-preview")

	tr.Edit(`controlPlane: {diskSizeGB: 512}`)
	tr.requireRefusal("controlPlane.diskSizeGB", "up")
	tr.requireRefusal("a master of a live cluster", "up", "--target", "**VirtualMachine::*-master-*", "--target-dependents")
	tr.Edit(`{controlPlane: null, stamp: {faultDomains: 3}}`)
	tr.requireRefusal("a live cluster", "up", "--target", "**AvailabilitySet::*", "--target-dependents")

	tr.Edit(`stamp: {faultDomains: null}`)
	tr.Up()
	master.Tags["costCentre"] = "4711"
	assert.Equal(t, master.Tags, tr.vm("master-0").Tags, "our tags are back, beside the script's")
	assert.Equal(t, master.Properties.VMID, tr.vm("master-0").Properties.VMID)
}

func attachDuringUpdate(t *testing.T, tr *trial) {
	disk := &arm.Disk{SKU: arm.SKU{Name: "Premium_LRS"}}
	disk.Properties.DiskSizeGB = 1
	disk.Properties.CreationData.CreateOption = "Empty"
	tr.Seed(rig.ID(group, arm.TypeDisk, "late"), disk)
	attached := arm.AttachedDisk{LUN: new(7), Name: disk.Name, CreateOption: "Attach"}
	attached.Managed.ID = disk.ID

	attach := sync.OnceFunc(func() {
		vm := tr.vm("master-1")
		vm.Properties.StorageProfile.DataDisks = append(vm.Properties.StorageProfile.DataDisks, attached)
		tr.Seed(vm.ID, vm)
	})
	tr.refuseWrites(func(r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/virtualMachines/"+rig.Infra+"-master-1") {
			attach()
		}
		return false
	})
	tr.Edit(`cluster: {tags: {team: blue}}`)
	for _, write := range tr.WritesDuring(func() { tr.Up() }) {
		if strings.Contains(write, tr.Endpoint()) && !strings.Contains(strings.ToLower(write), "/dnszones/") {
			assert.True(t, strings.HasPrefix(write, http.MethodPatch), write)
		}
	}
	vm := tr.vm("master-1")
	assert.Equal(t, "blue", vm.Tags["team"])
	assert.True(t, slices.ContainsFunc(vm.Properties.StorageProfile.DataDisks, func(d arm.AttachedDisk) bool { return d.Name == disk.Name }))
}

func succeedAWorker(t *testing.T, tr *trial) {
	vm := tr.vm("worker-1")
	tr.Remove(vm.ID)
	nic := rig.Named[*arm.NIC](tr.Stamp, names.NIC(vm.Name))
	tr.Remove(nic.ID)
	// Only its resourceGuid tells it from the NIC that the state recorded.
	tr.Seed(nic.ID, nic)

	tr.Edit(smallerPool)
	assert.Contains(t, tr.Fail("up", "--skip-preview"), "made anew since the state recorded it")
	assert.Contains(t, tr.Inventory(), nic.ID)

	nic.Tags = nil
	tr.Seed(nic.ID, nic)
	assert.Contains(t, tr.Up(), "may be somebody else's")
	assert.Contains(t, tr.Inventory(), nic.ID)
}

func renameWithAFailure(t *testing.T, tr *trial) {
	tr.refuseWrites(func(r *http.Request) bool {
		return strings.HasSuffix(r.URL.Path, "/virtualMachines/"+rig.Infra+"-new-1")
	})
	tr.Edit(strings.Replace(pools, "name: worker", "name: new", 1))
	first := len(tr.Requests())
	assert.Contains(t, tr.Fail("up", "--skip-preview", "--continue-on-error"), "Refused by the test")
	assert.Empty(t, deletions(tr.Requests()[first:]))
	tr.State()

	tr.acceptWrites()
	tr.Up()
	assert.Contains(t, tr.ReadyNodes(), rig.Infra+"-new-1")
	assert.NotContains(t, tr.ReadyNodes(), rig.Infra+"-worker-0")
}

func giveUpADrain(t *testing.T, tr *trial) {
	const budget = "poddisruptionbudgets/default/database"
	tr.SetObject(budget, policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "database"},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "database"}}},
	})
	tr.Edit(`timeouts: {node: 8s}`)
	tr.Edit(strings.Replace(pools, "name: worker", "name: worker, vmSize: Standard_DS12_v2", 1))
	assert.Contains(t, tr.Fail("up", "--skip-preview", "--continue-on-error"), "gave up waiting")
	// The second cluster has such a pod too, on a master.
	pods := rig.Objects[corev1.Pod](tr.Stamp, "pods/default/database")
	held := pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool { return strings.Contains(pod.Spec.NodeName, "-worker-") })]
	assert.NotEqual(t, "Standard_DS12_v2", tr.vm(strings.TrimPrefix(held.Spec.NodeName, rig.Infra+"-")).Properties.HardwareProfile.VMSize)
	tr.State()

	tr.SetObject(budget, nil)
	tr.Edit(`timeouts: {node: 3m}`)
	tr.Edit(pools)
	tr.Up()
	tr.requireConverged(len(tr.ReadyNodes()))
}

func destroyWithoutSignIn(_ *testing.T, tr *trial) {
	env := tr.Env
	tr.Env = append(slices.Clone(env), "ARM_CLIENT_SECRET=expired")
	tr.requireRefusal("--run-program", "destroy")
	tr.Env = env
	tr.requireRefusal("a part of a live cluster", "destroy", "--exclude", "**Preflight::*")
	nodes := len(tr.ReadyNodes())
	tr.Up()
	tr.requireConverged(nodes)
}

// takeBackADestroy follows the manual's steps for the file backend.
func takeBackADestroy(t *testing.T, tr *trial) {
	nodes := len(tr.ReadyNodes())
	tr.refuseWrites(func(r *http.Request) bool { return r.Method == http.MethodDelete })
	tr.requireRefusal("Refused by the test", "destroy")
	tr.acceptWrites()
	tr.requireRefusal("Take back a destroy", "up")

	backend := filepath.Join(filepath.Dir(tr.CAFile()), "backend", ".pulumi")
	backups, err := filepath.Glob(filepath.Join(backend, "backups", "openshift-azurestack", "dev", "dev.*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, backups)
	// The oldest is from the install.
	state, err := os.ReadFile(backups[0])
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(backend, "stacks", "openshift-azurestack", "dev.json"), state, 0o600))
	tr.Up("--refresh")
	tr.requireConverged(nodes)
}
