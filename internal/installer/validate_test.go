package installer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// failingInstaller writes a log as the real one does, and fails.
func failingInstaller(t *testing.T, log string) Installer {
	return Installer{Path: rig.WriteFile(t, "installer", "#!/bin/sh\ncat >&2 '"+rig.WriteFile(t, "log", log)+"'\nexit 3")}
}

func TestEachRefusalOfTheInstallerIsReadApart(t *testing.T) {
	program := failingInstaller(t, `level=info msg=Credentials loaded
level=warning msg=old.field: Forbidden: only a warning
level=error msg=failed to fetch Install Config: failed to load asset "Install Config": invalid "install-config.yaml" file: [fips: Forbidden: not this binary.
level=error msg=Get another., capabilities.additionalEnabledCapabilities[1]: Unsupported value: "New": supported values: "Build", "Console"]
`)
	refusals, err := program.Validate(t.Context(), request().Cluster)
	require.NoError(t, err)
	assert.Equal(t, []Refusal{
		{Field: "fips", Reason: "Forbidden: not this binary. Get another."},
		{Field: "capabilities.additionalEnabledCapabilities[1]", Reason: `Unsupported value: "New": supported values: "Build", "Console"`},
	}, refusals)
}

func TestAStampThatDoesNotAnswerTheInstallerIsNoRefusal(t *testing.T) {
	for _, cause := range []string{
		`[platform.azure.region: Internal error: no regions, controlPlane.platform.azure.type: Invalid value: "Standard_DS4_v2": no sizes]`,
		`platform.azure.virtualNetwork: Invalid value: "site": Failure responding to request: StatusCode=503`,
		`failed to get Azure environment: EOF`,
	} {
		refusals, err := failingInstaller(t, "level=error msg="+cause).Validate(t.Context(), request().Cluster)
		require.ErrorContains(t, err, cause)
		assert.Empty(t, refusals)
	}
}

func TestValidateGivesTheInstallerNoPullSecretAndLeavesNothing(t *testing.T) {
	seen := rig.WriteFile(t, "seen", "")
	program := Installer{Path: rig.WriteFile(t, "installer", "#!/bin/sh\n{ echo $1 $2; cat \"$4/install-config.yaml\"; } >'"+seen+"'")}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	cluster := request().Cluster
	cluster.PullSecret = "hunter2"
	refusals, err := program.Validate(t.Context(), cluster)
	require.NoError(t, err)
	assert.Empty(t, refusals)

	given, err := os.ReadFile(seen)
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(string(given), "create install-config\n"))
	assert.Contains(t, string(given), "baseDomain: example.test")
	assert.NotContains(t, string(given), "hunter2")
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestALongErrorOfTheInstallerKeepsItsCause(t *testing.T) {
	for _, length := range []int{30, 500} {
		var log strings.Builder
		log.WriteString(strings.Repeat("level=info msg=Consuming an asset\n", 100))
		log.WriteString("level=error msg=authentication failed: invalid_resource\n")
		for i := range length {
			fmt.Fprintf(&log, "level=error msg=line %d of the response\n", i+1)
		}
		_, err := failingInstaller(t, log.String()).Generate(t.Context(), request())
		require.ErrorContains(t, err, "failed (exit status 3):\n  level=error msg=authentication failed: invalid_resource\n")
		require.ErrorContains(t, err, fmt.Sprintf("line %d of the response", length))
		assert.Less(t, strings.Count(err.Error(), "\n"), 100)
	}
}
