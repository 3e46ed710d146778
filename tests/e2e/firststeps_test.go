package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestThePreviewNamesAWrongSignInAddressAndACutOffImage(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, `stamp: {endpoints: {login: "https://sts.blob.east.stamp.test/adfs"}}`)
	report := s.Fail("preview")
	assert.Contains(t, report, "stamp.endpoints.login: https://sts.blob.east.stamp.test/adfs does not answer as a sign-in service")
	assert.NotContains(t, report, "credentials.clientSecret")

	image := rig.WriteFile(t, "rhcos-azurestack.x86_64.vhd", make([]byte, 4097))
	s.Edit(`{stamp: {endpoints: null}, image: {source: "` + image + `"}}`)
	assert.Contains(t, s.Fail("preview"), "image.source: "+image+" does not end in a VHD footer, so it is cut off")
}

func TestPulumiImportSaysThatItIsNotSupported(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, "")
	s.SeedNetwork()
	report := s.Fail("import", "azure-native:network:VirtualNetwork", "site", rig.ID("net", arm.TypeVNet, "site"))
	assert.Contains(t, report, "importing or looking up a resource is not supported")
	assert.NotContains(t, report, "armEndpoint")
}

func TestPulumiEnforcesTheProjectsLeastVersion(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, "")
	file := filepath.Join(s.Dir, "Pulumi.yaml")
	project, err := os.ReadFile(file)
	require.NoError(t, err)
	least := regexp.MustCompile(`requiredPulumiVersion: ">=(\d+\.\d+)`).FindSubmatch(project)
	require.NotNil(t, least)
	manual, err := os.ReadFile(filepath.Join(rig.Root(), "docs", "first-stamp.md"))
	require.NoError(t, err)
	assert.Contains(t, string(manual), string(least[1])+" or later")

	require.NoError(t, os.Remove(file)) // a link to the checkout's
	require.NoError(t, os.WriteFile(file, bytes.ReplaceAll(project, least[1], []byte("99.0")), 0o600))
	assert.Contains(t, s.Fail("preview"), "does not satisfy the version range")
}

func TestMakePassesOverAPulumiThatIsTooOldAndSaysSo(t *testing.T) {
	t.Parallel()
	const showPulumi = "show-pulumi: ; @sh -c 'command -v pulumi'\n"
	for version, recent := range map[string]bool{"v3.99.0": false, "v3.245.1": false, "": false, "v3.246.0": true, "v3.1000.0-alpha.1": true, "4.0.0": true} {
		other := rig.WriteFile(t, "pulumi", "#!/bin/sh\necho "+version+"\n")
		command := exec.CommandContext(t.Context(), "make", "-s", "-C", rig.Root(), "-f", "Makefile", "-f", rig.WriteFile(t, "Makefile", showPulumi), "show-pulumi")
		command.Env = []string{"PATH=" + filepath.Dir(other) + ":" + os.Getenv("PATH")}
		var notice strings.Builder
		command.Stderr = &notice
		// It fails where make has never had to build a Pulumi.
		chosen, _ := command.Output()
		assert.Equal(t, recent, strings.TrimSpace(string(chosen)) == other, version)
		assert.Equal(t, !recent, strings.Contains(notice.String(), "or later. make uses bin/pulumi instead"), "%s: %s", version, notice.String())
	}
}
