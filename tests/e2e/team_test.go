package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestTwoStampsFromOneCheckout(t *testing.T) {
	t.Parallel()
	east := rig.NewStack(t, emulator.Options{}, "workers: null")
	west := rig.Start(t, emulator.Options{Region: "west", Identity: emulator.Entra, Release: "4.17.2", Profile: arm.Profile{
		BasicOnly: true, APIVersions: map[string][]string{arm.TypeDisk: {"2017-03-30"}, arm.TypeBalancer: {"2017-10-01"}},
	}}).NewStack("west", `{workers: null, stamp: {apiVersions: {disks: "2017-03-30", Microsoft.Network/loadBalancers: "2017-10-01"}}}`)
	west.Dir = east.Dir
	west.Edit("{}")

	east.Up()
	west.Up()
	west.RequireHealthy()
	west.Destroy()
	assert.Empty(t, west.Inventory())
	east.Up("--refresh", "--expect-no-changes")
	east.RequireHealthy()
}

func TestTwoClustersShareAZoneAndAnImage(t *testing.T) {
	t.Parallel()
	stamp := rig.Start(t, emulator.Options{Profile: arm.Profile{Quotas: map[string]int{arm.QuotaCores: 100}}})
	stamp.SeedZone("dns", "example.test")
	first := stamp.NewStack("first", `{workers: null, dns: {zoneResourceGroup: dns}}`)
	first.Up()
	alone := rig.All[arm.Resource](stamp)

	image := rig.All[*arm.Image](stamp)[0].Properties.StorageProfile.OSDisk.BlobURI
	second := stamp.NewStack("second", `{workers: null, dns: {zoneResourceGroup: dns}, cluster: {name: other}, image: {blobUrl: "`+image+`"}}`)
	second.Up()
	assert.Len(t, stamp.ReadyNodes(), 6)
	second.Destroy()
	assert.Equal(t, alone, rig.All[arm.Resource](stamp))
	first.Up("--refresh", "--expect-no-changes")
}
