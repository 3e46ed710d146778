package release_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	played "github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestWhatIsAVersion(t *testing.T) {
	for version, valid := range map[release.Version]bool{
		"4.21.3": true, "4.19.0-okd-scos.10": true, "4.20.0-0.nightly-2025-10-02-101112": true, "5.0.0-ec.6": true,
		"4.21": false, "4.21.03": false, "4.21.3+arm64": false, "latest": false, "": false,
	} {
		assert.Equal(t, valid, version.Valid(), version)
	}
}

func TestAClusterTakesOneMinorAtATime(t *testing.T) {
	for _, tc := range []struct {
		from, to release.Version
		refusal  string
	}{
		{from: "4.21.0", to: "4.21.9"},
		{from: "4.21.9", to: "4.22.0"},
		{from: "4.22.9", to: "5.0.0"},
		{from: "4.22.9", to: "4.23.0"},
		{from: "4.23.1", to: "5.1.0"},
		{from: "4.19.0-okd-scos.9", to: "4.19.0-okd-scos.10"},
		{from: "4.19.0-okd-scos.10", to: "4.19.0-okd-scos.9", refusal: "downgraded"},
		{from: "4.16.0", to: "4.18.0", refusal: "go to 4.17 first"},
		{from: "4.21.0", to: "5.0.0", refusal: "go to 4.22 first"},
		{from: "4.22.0", to: "5.1.0", refusal: "go to 5.0 first"},
	} {
		err := tc.from.CheckStep(tc.to)
		if tc.refusal == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, tc.refusal)
		}
	}
}

func TestAnUnknownReleaseIsTakenAsTheOneBeforeWithACaution(t *testing.T) {
	assert.Empty(t, release.Version("5.0.3").Cautions(false))
	assert.False(t, release.Version("4.15.9").Supported())
	for version, nearest := range map[release.Version]string{"4.23.0": "4.22", "5.3.0-rc.1": "5.0"} {
		assert.True(t, version.Supported())
		assert.Equal(t, nearest, version.Minor().Name)
		require.Len(t, version.Cautions(false), 1)
		assert.Contains(t, version.Cautions(false)[0], "is not among the releases")
	}
}

func TestBothTablesHaveTheGatesThatEachReleaseShips(t *testing.T) {
	require.Len(t, played.Minors(), len(release.Minors()))
	for _, minor := range release.Minors() {
		data, err := os.ReadFile(corpus.Path(t, "DATA_DIR", "openshift", minor.Name, "admin-gates.yaml"))
		require.NoError(t, err)
		var shipped corev1.ConfigMap
		require.NoError(t, yaml.Unmarshal(data, &shipped))
		assert.ElementsMatch(t, slices.Collect(maps.Keys(shipped.Data)), minor.Gates, minor.Name)

		var emulated []string
		for _, gate := range played.Of(minor.Name).Gates {
			emulated = append(emulated, gate.Key)
		}
		assert.ElementsMatch(t, slices.Concat(minor.Gates, minor.MirrorGates), emulated, minor.Name)
	}
}

func TestTheManualHasTheSameTable(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(rig.Root(), "docs", "releases.md"))
	require.NoError(t, err)
	for _, minor := range release.Minors() {
		emulated := played.Of(minor.Name)
		assert.True(t, strings.HasPrefix(emulated.RHCOS, strconv.Itoa(minor.RHCOS)))
		row := regexp.MustCompile(`(?m)^\| ` + regexp.QuoteMeta(minor.Name) + ` \|.*`).FindString(string(page))
		assert.Contains(t, row, fmt.Sprintf("| %s | `%s` | %s |", minor.LoadBalancerSKU, emulated.ConfigServerSecret, emulated.RHCOS))
		assert.Equal(t, minor.Sigstore, strings.Contains(row, "Sigstore"), row)
		for _, gate := range slices.Concat(minor.Gates, minor.MirrorGates) {
			assert.Contains(t, row, gate)
		}
	}
}
