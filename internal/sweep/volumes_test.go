package sweep_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func (s scene) label(listings ...sweep.Listing) sweep.Storage {
	s.t.Helper()
	storage, err := sweep.FindStorage(s.t.Context(), s.client, groupID, ours, sweep.Answer{Listings: listings})
	require.NoError(s.t, err)
	require.NoError(s.t, storage.Label(s.t.Context()))
	return storage
}

func TestTheClustersWordDecidesWhichVolumesGo(t *testing.T) {
	t.Parallel()
	s := newScene(t, emulator.Options{})
	s.cluster(ours)
	volume := func(name string, retain bool) sweep.Listing {
		s.Seed(id(arm.TypeDisk, name), guest.DriverDisk(name, 10))
		return sweep.Listing{ID: strings.ToLower(id(arm.TypeDisk, name)), Provisioned: true, Retain: retain}
	}
	detached, changed, retained := volume("detached", false), volume("changed", true), volume("retained", true)
	volume("unlisted", false)
	s.Seed(id(arm.TypeSnapshot, "snapshot-1"), rig.Snapshot(detached.ID))
	s.Seed(id(arm.TypeSnapshot, "by-hand"), rig.Snapshot(detached.ID))
	snapshot := sweep.Listing{ID: id(arm.TypeSnapshot, "snapshot-1"), Provisioned: true}

	count, sizeGB := s.label(detached, changed, retained, snapshot).Volumes()
	assert.Equal(t, []int{4, 35}, []int{count, sizeGB}, "three that it lists, and one that is attached")
	assert.Equal(t, "us", s.contents()[id(arm.TypeDisk, "prod-master-0_OSDisk")].Owner())
	assert.Empty(t, s.WritesDuring(func() { s.label(detached, changed, retained, snapshot) }))

	// One policy changes back, and the other's PersistentVolume is deleted.
	changed.Retain = false
	s.label(changed)
	assert.Contains(t, s.destroy(ours).String(), "disks/retained: its policy is Retain")
	assert.ElementsMatch(t, []string{id(arm.TypeDisk, "retained"), id(arm.TypeDisk, "unlisted"), id(arm.TypeSnapshot, "by-hand")}, s.left())
}

func TestAVolumeThatHasOutlivedItsPersistentVolumeStays(t *testing.T) {
	t.Parallel()
	s := newScene(t, emulator.Options{})
	s.cluster(ours)
	released := id(arm.TypeDisk, "released")
	s.Seed(released, guest.DriverDisk("released", 10))
	s.label(sweep.Listing{ID: released, Provisioned: true})

	// Between two runs, somebody sets the policy to Retain and deletes the PersistentVolume.
	answer := sweep.Answer{Listings: []sweep.Listing{{ID: id(arm.TypeDisk, "pvc-prod"), Provisioned: true}}, Complete: true}
	storage, err := sweep.FindStorage(t.Context(), s.client, groupID, ours, answer)
	require.NoError(t, err)
	require.NoError(t, storage.Label(t.Context()))
	assert.Contains(t, s.destroy(ours).String(), "disks/released: its policy is Retain")
	assert.Equal(t, []string{released}, s.left())
}

func TestKeptVolumesOutliveTheNextClusterOfThatNameToo(t *testing.T) {
	t.Parallel()
	s := newScene(t, emulator.Options{})
	s.ownGroup(ours)
	s.cluster(ours)
	s.Seed(id(arm.TypeAccount, "prodir"), rig.Account(tagsOf(ours)))
	snapshot := rig.Snapshot(id(arm.TypeDisk, "pvc-prod"))
	snapshot.Tags = tagsOf(sweep.Claim{Cluster: "prod"})
	s.Seed(id(arm.TypeSnapshot, "snapshot-1"), snapshot)
	data := []string{id(arm.TypeDisk, "pvc-prod"), snapshot.ID, id(arm.TypeAccount, "prodir"), id(arm.TypeAccount, "imageregistry4")}

	keeping := ours
	keeping.KeepVolumes = true
	report := s.destroy(keeping).String()
	assert.ElementsMatch(t, data, s.left())
	assert.Equal(t, len(data), strings.Count(report, "cluster.keepVolumes is set"), report)

	next := sweep.Claim{Owner: "next", Cluster: "prod"}
	vnet := rig.VNet("10.0.0.0/24")
	vnet.Tags = tagsOf(next)
	s.Seed(id(arm.TypeVNet, "prod-vnet"), vnet)
	s.vm(next, "prod-master-0", tagsOf(next), tagsOf(next))
	s.attach("prod-master-0", "pvc-prod")
	assert.Contains(t, s.destroy(next).String(), "prodir: it was kept when the cluster prod was destroyed")
	assert.ElementsMatch(t, data, s.left())
}
