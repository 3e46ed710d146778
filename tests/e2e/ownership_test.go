package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestDestroyTouchesOnlyWhatTheStackOwns(t *testing.T) {
	t.Parallel()
	stamp := rig.Start(t, emulator.Options{})
	zone := stamp.SeedZone("dns", "example.test")
	stamp.Seed(zone+"/A/*.apps.other", rig.Record("192.0.2.1", map[string]string{"kubernetes.io_cluster.other-abcde": "owned"}))
	asItWas := stamp.Inventory()
	const config = `dns: {zoneResourceGroup: dns}`
	first := stamp.NewStack("first", config)
	first.Edit(`cluster: {protect: true}`)
	first.Up()
	installed := stamp.Inventory()
	assert.Contains(t, installed, zone+"/A/*.apps.demo")

	stamp.Step(t, "a stack that was refused deletes nothing", func(t *testing.T) {
		second := stamp.NewStack("second", config)
		assert.Empty(t, stamp.WritesDuring(func() {
			assert.Contains(t, second.Fail("up"), "belongs to another stack")
			second.Edit(`preflight: {skip: [names, quota]}`)
			assert.Contains(t, second.Fail("up", "--skip-preview"), "this stack did not make it", "even without the check")
			second.Destroy()
		}))
	})

	stamp.Step(t, "a protected cluster is not destroyed", func(t *testing.T) {
		assert.Empty(t, stamp.WritesDuring(func() { assert.Contains(t, first.Fail("destroy", "--skip-preview"), "protect") }))
		assert.Equal(t, installed, stamp.Inventory())
	})

	first.Edit(`cluster: {protect: false}`)
	retainedBeforeUp := seedVolume(stamp, "pvc-early", 10, corev1.PersistentVolumeReclaimRetain)
	seedVolume(stamp, "pvc-changed", 20, corev1.PersistentVolumeReclaimRetain)
	first.Up()
	assert.Equal(t, struct{ Count, SizeGB int }{Count: 3, SizeGB: 31}, first.Outputs().Volumes)

	// All this happens after the last `up`.
	stamp.SetObject("persistentvolumes/pvc-early", nil)
	setPolicy(stamp, "pvc-changed", corev1.PersistentVolumeReclaimDelete)
	retainedAfterUp := seedVolume(stamp, "pvc-late", 40, corev1.PersistentVolumeReclaimRetain)
	seedSnapshot(stamp, "snapshot-1", seedVolume(stamp, "pvc-detached", 80, corev1.PersistentVolumeReclaimDelete))
	kept := append(stamp.SeedDecoys(group, rig.Infra, zone), retainedBeforeUp, retainedAfterUp)

	stamp.Step(t, "new volumes are no drift, and the preview of a destroy counts the old ones", func(t *testing.T) {
		assert.Empty(t, stamp.WritesDuring(func() {
			first.Run("preview", "--refresh", "--expect-no-changes")
			first.Unset("PULUMI_SKIP_CONFIRMATIONS")
			assert.Regexp(t, `(?s)volumes\s*: \{.*count\s*: 3\b.*sizeGB\s*: 31\b`, first.Run("destroy", "--preview-only"))
		}))
	})

	stamp.Step(t, "a destroy keeps and lists what is retained or not ours", func(t *testing.T) {
		output := first.Run("destroy", "--skip-preview", "--yes")
		assert.ElementsMatch(t, slices.Concat(asItWas, kept, []string{rig.GroupID(group)}), stamp.Inventory(), "all else is gone")
		assert.Contains(t, output, rig.Infra+"-etcd-backup: nothing proves")
		assert.Contains(t, output, "pvc-late: its policy is Retain")
	})
}

func TestDataOutlivesAnUpdateAMoveOfDNSAndADestroyThatKeepsVolumes(t *testing.T) {
	t.Parallel()
	// The disk driver attaches a disk just as our first write to a VM arrives, and so after our read.
	var beforeWrite atomic.Pointer[func()]
	const master = "-master-0"
	s := rig.NewStack(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet && strings.HasSuffix(r.URL.Path, "/virtualMachines/"+rig.Infra+master) {
				if race := beforeWrite.Swap(nil); race != nil {
					(*race)()
				}
			}
			next.ServeHTTP(w, r)
		})
	}}, "")
	s.Up()
	raced := seedVolume(s.Stamp, "pvc-raced", 1, corev1.PersistentVolumeReclaimDelete)
	beforeWrite.Store(new(func() {
		vm := rig.Named[*arm.VM](s.Stamp, rig.Infra+master)
		disk := arm.AttachedDisk{LUN: new(0), Name: "pvc-raced", CreateOption: "Attach"}
		disk.Managed.ID = raced
		vm.Properties.StorageProfile.DataDisks = []arm.AttachedDisk{disk}
		s.Seed(vm.ID, vm)
	}))
	zone := rig.ID(group, arm.TypeZone, "demo.example.test")
	s.Seed(zone+"/A/wiki", rig.Record("192.0.2.1", nil))

	s.Step(t, "an update keeps a disk that was attached meanwhile, and others' records", func(t *testing.T) {
		s.Edit(`{cluster: {tags: {costCentre: "42"}}, dns: {mode: node}}`)
		assert.Contains(t, s.Up(), "demo.example.test: it holds records that are not this cluster's")
		vm := rig.Named[*arm.VM](s.Stamp, rig.Infra+master)
		assert.Equal(t, "42", vm.Tags["costCentre"])
		assert.Len(t, vm.Properties.StorageProfile.DataDisks, 1, "the disk that was attached between our read and our write")
		assert.Equal(t, []string{"wiki"}, rig.Names[*arm.Record](s.Stamp))
	})

	s.Step(t, "a destroy keeps the data, and lists it", func(t *testing.T) {
		data := slices.DeleteFunc(s.Inventory(), func(id string) bool {
			return !strings.Contains(id, "/disks/pvc-") && !strings.Contains(id, "/storageAccounts/imageregistry")
		})
		require.Len(t, data, 3)
		data = append(data, seedSnapshot(s.Stamp, "snapshot-1", raced))
		s.Edit(`cluster: {keepVolumes: true}`)
		output := s.Run("destroy", "--skip-preview", "--run-program")
		assert.ElementsMatch(t, append(data, rig.GroupID(group), zone, zone+"/A/wiki"), s.Inventory())
		for _, id := range data {
			assert.Contains(t, output, armid.Name(id)+": cluster.keepVolumes is set")
		}
	})
}

// seedVolume provisions a volume that no pod uses, and returns its disk's ID.
func seedVolume(stamp *rig.Stamp, name string, sizeGB int, policy corev1.PersistentVolumeReclaimPolicy) string {
	id := rig.ID(group, arm.TypeDisk, name)
	stamp.Seed(id, guest.DriverDisk(name, sizeGB))
	setPolicy(stamp, name, policy)
	return id
}

func setPolicy(stamp *rig.Stamp, name string, policy corev1.PersistentVolumeReclaimPolicy) {
	stamp.SetObject("persistentvolumes/"+name, guest.ProvisionedVolume(rig.Named[*arm.Disk](stamp, name), policy))
}

// seedSnapshot has the cluster take a snapshot, and returns its ID.
func seedSnapshot(stamp *rig.Stamp, name, diskID string) string {
	id := rig.ID(group, arm.TypeSnapshot, name)
	stamp.Seed(id, rig.Snapshot(diskID))
	var content guest.VolumeSnapshotContent
	content.Name = name
	content.Spec.Driver = "disk.csi.azure.com"
	content.Spec.DeletionPolicy = "Delete"
	content.Spec.Source.VolumeHandle = diskID
	content.Status.SnapshotHandle = id
	stamp.SetObject("volumesnapshotcontents/"+name, content)
	return id
}
