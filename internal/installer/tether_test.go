package installer

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheInstallerAndItsChildrenEndWithAKilledPlugin(t *testing.T) {
	const asPlugin = "TEST_AS_PLUGIN"
	if os.Getenv(asPlugin) != "" {
		wrapper := exec.CommandContext(t.Context(), "sh", "-c", "(echo started; sleep 30; echo survived) & wait")
		wrapper.Stdout = os.Stdout
		require.NoError(t, runTethered(wrapper))
		return
	}
	plugin := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	plugin.Env = append(os.Environ(), asPlugin+"=1")
	pipe, err := plugin.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, plugin.Start())
	output := bufio.NewReader(pipe)
	line, err := output.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "started\n", line)

	require.NoError(t, plugin.Process.Kill())
	// The pipe ends once every process that has it has ended.
	rest, err := io.ReadAll(output)
	require.NoError(t, err)
	assert.Empty(t, string(rest))
	require.EqualError(t, plugin.Wait(), "signal: killed")
}
