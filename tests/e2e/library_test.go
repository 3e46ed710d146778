package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(filepath.Join(rig.Root(), path))
	require.NoError(t, err)
	return string(data)
}

// useProgram gives a stack the same project file and plugins, with another program. That is
// built in a module outside the repository, where nothing internal can be imported.
func useProgram(t *testing.T, s *rig.Stack, source string) {
	bin := filepath.Join(s.Dir, "bin")
	require.NoError(t, os.Remove(bin))
	require.NoError(t, os.Mkdir(bin, 0o700))
	for _, plugin := range []string{"azure-native", "tls", "openshift"} {
		require.NoError(t, os.Symlink(filepath.Join(rig.Root(), "bin", "plugin"), filepath.Join(bin, "pulumi-resource-"+plugin)))
	}

	// Our own requirements stand in for `go mod tidy`, which would use the network.
	const library = "github.com/openshift-azurestack/openshift-azurestack"
	module := t.TempDir()
	for name, from := range map[string]string{"main.go": source, "go.mod": "go.mod", "go.sum": "go.sum"} {
		require.NoError(t, os.WriteFile(filepath.Join(module, name), []byte(readFile(t, from)), 0o600))
	}
	for _, args := range [][]string{
		{"mod", "edit", "-module", "example.test/site", "-require", library + "@v0.0.0", "-replace", library + "=" + rig.Root()},
		{"build", "-o", filepath.Join(bin, "openshift-azurestack")},
	} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = module
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
	}
	s.Env = append(s.Env, "STAMP_ARM_ENDPOINT="+s.Endpoint(), `PULL_SECRET={"auths":{"registry.example.test":{"auth":"`+rig.PullAuth+`"}}}`)
}

func TestTheLibrarysExampleInstallsACluster(t *testing.T) {
	t.Parallel()
	const source = "examples/cluster/main.go"
	program := readFile(t, source)
	assert.Less(t, strings.Count(program, "\n"), 40)
	assert.Contains(t, readFile(t, "docs/library.md"), program, "the manual shows the very program")

	s := rig.NewStack(t, emulator.Options{}, "")
	useProgram(t, s, source)
	s.Run("up")
	s.RequireHealthy("worker-0", "worker-1", "worker-2")
	assert.Contains(t, s.Outputs().Kubeconfig, "https://api.demo.example.test:6443")
	assert.NotContains(t, s.Transcript+s.Run("stack", "export"), rig.PullAuth)
	s.Destroy()
	assert.Empty(t, s.Inventory())
}

func refuseVM(suffix string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/virtualMachines/"+infra+"-"+suffix) {
				http.Error(w, `{"error":{"code":"OperationNotAllowed","message":"Refused by the test"}}`, http.StatusBadRequest)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}

func TestOneProgramHoldsTwoClustersAndAPoolOfItsOwn(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{Quotas: map[string]int{arm.QuotaCores: 200}}, Middleware: refuseVM("broken-0")}, "")
	useProgram(t, s, "tests/e2e/testdata/twoclusters/main.go")
	s.Env = append(s.Env, "CLUSTERS=demo other", "POOL=batch")
	s.Up()

	s.Step(t, "both come up, and the program can use their kubeconfigs", func(t *testing.T) {
		assert.Len(t, s.ReadyNodes(), 7)
		assert.Contains(t, s.ReadyNodes(), infra+"-batch-0")
		var outputs struct{ Servers []string }
		require.NoError(t, json.Unmarshal([]byte(stdoutOf(t, s, "stack", "output", "--json", "--show-secrets")), &outputs))
		assert.Equal(t, []string{"https://api.demo.example.test:6443", "https://api.other.example.test:6443"}, outputs.Servers)
	})

	s.Step(t, "a renamed pool of its own keeps the old node while the new one fails", func(t *testing.T) {
		s.Env = append(s.Env, "POOL=broken")
		assert.Contains(t, s.Fail("up", "--skip-preview", "--continue-on-error"), "Refused by the test")
		assert.Contains(t, s.ReadyNodes(), infra+"-batch-0")
		s.Env = append(s.Env, "POOL=batch")
		s.Up()
	})

	s.Step(t, "a cluster that the program drops is not deleted", func(t *testing.T) {
		s.Env = append(s.Env, "CLUSTERS=demo")
		assert.Empty(t, s.WritesDuring(func() { assert.Contains(t, s.Fail("up", "--skip-preview"), "Removable") }))
	})

	s.Step(t, "a removable one is, and the other stays", func(t *testing.T) {
		s.Env = append(s.Env, "CLUSTERS=demo other", "REMOVABLE=other")
		s.Up()
		s.Env = append(s.Env, "CLUSTERS=demo")
		s.Up()
		s.RequireHealthy("batch-0")
		assert.Equal(t, []string{group}, rig.Names[*arm.Group](s.Stamp))
	})

	s.Step(t, "a destroy takes the program's own pool too", func(t *testing.T) {
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}

func TestTheNetworkAndTheBalancersWorkAlone(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, "")
	useProgram(t, s, "examples/network/main.go")
	s.Up()
	assert.Equal(t, "203.0.113.1", s.Outputs().APIAddress[:11])
	assert.Equal(t, []string{"example", "example-internal"}, rig.Names[*arm.Balancer](s.Stamp))
	assert.NotContains(t, strings.Join(s.Inventory(), " "), "Microsoft.Compute")
	s.Destroy()
	assert.Empty(t, s.Inventory())
}
