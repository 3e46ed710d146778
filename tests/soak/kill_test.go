package soak

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// killable is a stack whose runs a test can kill.
type killable struct {
	*rig.Stack
	t        *testing.T
	saboteur rig.Saboteur
}

func newKillable(t *testing.T) *killable {
	k := &killable{t: t}
	k.Stack = rig.NewStack(t, emulator.Options{Middleware: k.saboteur.Middleware}, "")
	return k
}

// interrupt kills a run, and takes the manual's steps after a kill.
func (k *killable) interrupt(command string, picks func(*http.Request) bool) {
	require.True(k.t, k.saboteur.Kill(k.Stack, command, picks), "the run ended before that write")
	k.Run("refresh", "--clear-pending-creates", "--skip-preview")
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
	const writes = 56 // those of one run, as the saboteur counts them
	atPoints(t, count("SOAK_UP_KILLS", 1), writes, func(t *testing.T, i, write int) {
		s := newKillable(t)
		s.interrupt("up", rig.AtWrite(write))
		// Every third user gives up, and must be left with nothing.
		if i%3 != 1 {
			s.Up()
			requireOneCluster(t, s.Stack)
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
			s := newKillable(t)
			s.interrupt("up", rig.AtPath("/loadBalancers/"+balancer))
			s.Destroy()
			assert.Empty(t, s.Inventory())
		})
	}
}

func TestAKillDuringDestroy(t *testing.T) {
	t.Parallel()
	const writes = 35
	atPoints(t, count("SOAK_DESTROY_KILLS", 1), writes, func(t *testing.T, _, write int) {
		s := newKillable(t)
		s.Up()
		s.interrupt("destroy", rig.AtWrite(write))
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}
