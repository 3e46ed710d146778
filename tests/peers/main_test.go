//go:build peers

// Package peers checks us against other people's programs. Where one of them
// disagrees with us, we are wrong. Run it with `make test-peers`.
package peers

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// output runs a command that must succeed.
func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	require.NoError(t, err, "%v:\n%s%s", command.Args, stdout, &stderr)
	return strings.TrimSpace(string(stdout))
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	return output(t, exec.CommandContext(t.Context(), program, args...))
}
