package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestTheComponentsAsALibrary(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, "")
	// The same project file and plugins, with the example in place of the program.
	bin := filepath.Join(s.Dir, "bin")
	require.NoError(t, os.Remove(bin))
	require.NoError(t, os.Mkdir(bin, 0o700))
	for _, plugin := range []string{"azure-native", "tls", "openshift"} {
		require.NoError(t, os.Symlink(filepath.Join(rig.Root(), "bin", "plugin"), filepath.Join(bin, "pulumi-resource-"+plugin)))
	}
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(bin, "openshift-azurestack"), "../../examples/network").CombinedOutput()
	require.NoError(t, err, string(output))

	s.Up()
	assert.Equal(t, "203.0.113.1", s.Outputs().APIAddress[:11])
	assert.Equal(t, []string{"example", "example-internal"}, rig.Names[*arm.Balancer](s.Stamp))
	assert.False(t, slices.ContainsFunc(s.Inventory(), func(id string) bool { return strings.Contains(id, "Microsoft.Compute") }))
	s.Destroy()
	assert.Empty(t, s.Inventory())
}
