package soak

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// atEachWrite runs a scenario with a kill at the first write, then the second, until a run ends before that.
// Without SOAK_EACH_WRITE, it takes only the sample. The scenario reports whether its run was killed.
func atEachWrite(t *testing.T, s *killable, sample []int, scenario func(t *testing.T, write int) (killed bool)) {
	try := func(write int) (killed bool) {
		s.Step(t, fmt.Sprint("at write ", write), func(t *testing.T) { killed = scenario(t, write) })
		return killed && !t.Failed()
	}
	if os.Getenv("SOAK_EACH_WRITE") == "" {
		for _, write := range sample {
			require.True(t, try(write), "the run ended before write %d", write)
		}
		return
	}
	write := 1
	for try(write) {
		write++
	}
	t.Log("killed at", write-1, "writes")
	require.Greater(t, write, 10, "each task takes more writes than that")
}

// killUp also takes the manual's steps after a kill.
func (k *killable) killUp(write int) (killed bool) {
	killed = k.saboteur.Kill(k.Stack, "up", rig.AtWrite(write))
	k.Run("refresh", "--clear-pending-creates", "--skip-preview")
	return killed
}

func incarnations(s *rig.Stack) map[string]string {
	byName := map[string]string{}
	for _, vm := range rig.All[*arm.VM](s.Stamp) {
		byName[vm.Name] = vm.Properties.VMID
	}
	return byName
}

// wholeSoak leaves a variant out of `make test`.
func wholeSoak(t *testing.T) {
	if os.Getenv("SOAK_EACH_WRITE") == "" {
		t.Skip("only `make soak` runs this variant")
	}
}
