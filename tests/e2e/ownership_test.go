package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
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

	assert.Empty(t, stamp.WritesDuring(func() {
		second := stamp.NewStack("second", config)
		assert.Contains(t, second.Fail("up"), "belongs to another stack")
		second.Edit(`preflight: {skip: [names, quota]}`)
		assert.Contains(t, second.Fail("up", "--skip-preview"), "this stack did not make it", "even without the check")
		second.Destroy()

		assert.Contains(t, first.Fail("destroy", "--skip-preview"), "protect")
	}))
	assert.Equal(t, installed, stamp.Inventory())

	first.Edit(`cluster: {protect: false}`)
	first.Up()
	stamp.SeedAccount(group, "somebodysbackups")
	assert.Contains(t, first.Fail("destroy", "--skip-preview"), "storageaccounts somebodysbackups")
	guest := rig.ID(group, arm.TypeAccount, "somebodysbackups")
	assert.ElementsMatch(t, append([]string{rig.GroupID(group), guest}, asItWas...), stamp.Inventory(), "all else is gone")

	stamp.Remove(guest)
	first.Destroy("--run-program")
	assert.Equal(t, asItWas, stamp.Inventory())
}
