package soak

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// killer sends SIGKILL to Pulumi and its plugins at the nth write, which the stamp then carries out unheard.
type killer struct {
	// suffix, if set, has only the writes to such a path count.
	suffix    string
	left, pid atomic.Int64
}

func (k *killer) middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writes := r.Method == http.MethodPut || r.Method == http.MethodDelete
		if writes && strings.HasSuffix(r.URL.Path, k.suffix) && k.left.Add(-1) == 0 {
			rig.KillTree(int(k.pid.Load()))
		}
		next.ServeHTTP(w, r)
	})
}

func (k *killer) interrupt(t *testing.T, s *rig.Stack, command string, write int) {
	pulumi := s.Command("pulumi", command, "--skip-preview", "--non-interactive")
	k.left.Store(int64(write))
	require.NoError(t, pulumi.Start())
	k.pid.Store(int64(pulumi.Process.Pid))
	require.EqualError(t, pulumi.Wait(), "signal: killed")
	// The documented steps after a kill.
	s.Run("cancel")
	s.Run("refresh", "--clear-pending-creates", "--skip-preview")
}

// atPoints runs a test for each of n points, spread evenly over so many writes.
func atPoints(t *testing.T, n, writes int, test func(t *testing.T, i, write int)) {
	for i := range n {
		write := 1 + (2*i+1)*writes/(2*n)
		t.Run(fmt.Sprint("at write ", write), func(t *testing.T) {
			t.Parallel()
			test(t, i, write)
		})
	}
}

func TestAKillDuringUp(t *testing.T) {
	t.Parallel()
	const writes = 54 // about those of one run
	atPoints(t, count("SOAK_UP_KILLS", 2), writes, func(t *testing.T, i, write int) {
		k := &killer{}
		s := rig.NewStack(t, emulator.Options{Middleware: k.middleware}, "")
		k.interrupt(t, s, "up", write)
		// Every third user gives up, and must be left with nothing.
		if i%3 != 1 {
			s.Up()
			requireOneCluster(t, s)
		}
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}

func TestABalancerInNoStateDoesNotPinItsAddressOrSubnet(t *testing.T) {
	t.Parallel()
	for _, balancer := range []string{rig.Infra, rig.Infra + "-internal"} {
		t.Run(balancer, func(t *testing.T) {
			t.Parallel()
			k := &killer{suffix: "/loadBalancers/" + balancer}
			s := rig.NewStack(t, emulator.Options{Middleware: k.middleware}, "")
			k.interrupt(t, s, "up", 1)
			s.Destroy()
			assert.Empty(t, s.Inventory())
		})
	}
}

func TestAKillDuringDestroy(t *testing.T) {
	t.Parallel()
	const writes = 38
	atPoints(t, count("SOAK_DESTROY_KILLS", 1), writes, func(t *testing.T, _, write int) {
		k := &killer{}
		s := rig.NewStack(t, emulator.Options{Middleware: k.middleware}, "")
		s.Up()
		k.interrupt(t, s, "destroy", write)
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}
