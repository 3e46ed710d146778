package cluster

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAChangeThatRendersTheSameConfigIsWaitedForOnlySoLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wait := &Wait{Timeout: 4 * time.Hour, Status: func(string) {}}
		var pool mcfgv1.MachineConfigPool
		pool.Name, pool.Spec.Configuration.Name = "worker", "rendered-1"
		r := &rollout{before: map[string]string{"worker": "rendered-1"}, patience: wait.patience(renderTime)}

		began := time.Now()
		require.NoError(t, wait.For(t.Context(), "the pool", func(ctx context.Context) error { return r.rendered(ctx, pool) }))
		assert.InDelta(t, 5*time.Minute, time.Since(began), float64(longestPause))
	})
}
