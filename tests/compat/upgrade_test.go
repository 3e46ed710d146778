package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func eachFixture(t *testing.T, test func(*testing.T, fixture)) {
	files, err := filepath.Glob(filepath.Join("testdata", "*", "*"+fixtureSuffix))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(file, "testdata/"), fixtureSuffix), func(t *testing.T) {
			t.Parallel()
			test(t, readFixture(t, file))
		})
	}
}

func TestAReleasedStackIsKeptScaledOutAndDestroyed(t *testing.T) {
	t.Parallel()
	eachFixture(t, func(t *testing.T, f fixture) {
		s := f.open(t)
		nodes := runningNodes(s)
		require.Equal(t, withoutConfigNames(f.recordedNodes(t)), withoutConfigNames(nodes), "the emulator opens its folder whole")
		require.Equal(t, slices.Sorted(maps.Keys(nodes)), s.ReadyNodes())
		causes := rolloutCauses(t, s)
		require.NotEmpty(t, causes["machineconfigpools/worker"])

		upKeepsEverything(t, s)
		require.Equal(t, causes, rolloutCauses(t, s), "no roll-out has begun")
		require.Equal(t, nodes, runningNodes(s), "no node is new, or has another config")
		require.Equal(t, slices.Sorted(maps.Keys(nodes)), s.ReadyNodes())

		added := growEveryPool(t, s)
		s.Up()
		assert.Len(t, s.ReadyNodes(), len(nodes)+added)
		assert.Subset(t, runningNodes(s), nodes, "a scale-out leaves the other nodes alone")
		assert.Equal(t, causes, rolloutCauses(t, s))

		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}

// With no `up` between, today's plugins get the inputs that the release recorded.
func TestAReleasedStackIsDestroyedAsItIs(t *testing.T) {
	t.Parallel()
	eachFixture(t, func(t *testing.T, f fixture) {
		s := f.open(t)
		require.NotEmpty(t, s.Inventory())
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}

// Pulumi's engine mishandles a resource that a destroy's program declares for the first time. This is the manual's repair.
func TestADestroyThatRanAnEditedProgramCanBeFinished(t *testing.T) {
	t.Parallel()
	s := readFixture(t, "testdata/9940dc7/default"+fixtureSuffix).open(t)
	growEveryPool(t, s)
	if output, err := s.Try("destroy", "--skip-preview", "--run-program"); err != nil {
		require.Contains(t, output, "refers to missing dependency")
		s.Run("state", "repair", "--yes")
		s.Destroy()
	}
	assert.Empty(t, s.Inventory())
}

// upKeepsEverything runs `up --refresh`, which may update what exists and add to it.
func upKeepsEverything(t *testing.T, s *rig.Stack) {
	inventory := s.Inventory()
	var preview struct {
		Steps []struct {
			Op  apitype.OpType
			URN string
		}
	}
	require.NoError(t, json.Unmarshal(runForJSON(t, s, "preview", "--show-sames"), &preview))
	require.NotEmpty(t, preview.Steps)
	for _, step := range preview.Steps {
		assert.Contains(t, harmless, step.Op, "the preview of %s", step.URN)
	}

	var events []byte
	writes := s.WritesDuring(func() { events = runForJSON(t, s, "up", "--refresh", "--skip-preview") })
	refreshed := 0
	for line := range strings.Lines(string(events)) {
		var event apitype.EngineEvent
		require.NoError(t, json.Unmarshal([]byte(line), &event))
		if begun := event.ResourcePreEvent; begun != nil {
			assert.Contains(t, harmless, begun.Metadata.Op, begun.Metadata.URN)
			if begun.Metadata.Op == apitype.OpRefresh {
				refreshed++
			}
		}
		// A refresh that finds a resource gone ends as a delete, and the create after it would pass for a new resource's.
		if ended := event.ResOutputsEvent; ended != nil {
			assert.Contains(t, harmless, ended.Metadata.Op, ended.Metadata.URN)
		}
	}
	require.NotZero(t, refreshed)
	for _, write := range writes {
		method, url, _ := strings.Cut(write, " ")
		if strings.HasPrefix(url, s.Endpoint()) {
			assert.Contains(t, []string{http.MethodPut, http.MethodPatch}, method, "nothing on the stamp is deleted or restarted: %s", url)
		}
		assert.NotContains(t, url, "/eviction", "no node is drained")
	}
	assert.Subset(t, s.Inventory(), inventory)
}

var harmless = []apitype.OpType{apitype.OpSame, apitype.OpUpdate, apitype.OpCreate, apitype.OpRefresh, apitype.OpRead}

// runForJSON keeps what Pulumi prints as JSON apart from its other output.
func runForJSON(t *testing.T, s *rig.Stack, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	command := s.Command("pulumi", append(args, "--json", "--non-interactive")...)
	command.Stderr = &stderr
	output, err := command.Output()
	require.NoError(t, err, "pulumi %v:\n%s\n%s", args, errorsIn(output), stderr.String())
	return output
}

// errorsIn picks the errors from a preview's document, or from an update's stream of events.
func errorsIn(output []byte) string {
	type diagnostic struct{ URN, Message, Severity string }
	var found strings.Builder
	decoder := json.NewDecoder(strings.NewReader(string(output)))
	for {
		var document struct {
			Diagnostics     []diagnostic
			DiagnosticEvent diagnostic
		}
		if decoder.Decode(&document) != nil {
			return found.String()
		}
		for _, d := range append(document.Diagnostics, document.DiagnosticEvent) {
			if d.Severity == "error" {
				found.WriteString(d.URN + ": " + d.Message)
			}
		}
	}
}

// growEveryPool asks for one more node in each pool, and returns how many that is.
func growEveryPool(t *testing.T, s *rig.Stack) int {
	var file struct {
		Config struct {
			Pools []struct{ Replicas json.Number } `json:"openshift-azurestack:workers"`
		}
	}
	data, err := os.ReadFile(filepath.Join(s.Dir, stackFile))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &file))
	require.NotEmpty(t, file.Config.Pools)
	args := []string{"config", "set-all", "--path"}
	for i, pool := range file.Config.Pools {
		replicas, err := pool.Replicas.Int64()
		require.NoError(t, err)
		args = append(args, "--plaintext", fmt.Sprintf("workers[%d].replicas=%d", i, replicas+1))
	}
	s.Run(args...)
	return len(file.Config.Pools)
}
