package cluster

import (
	"cmp"
	"context"
	"fmt"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// renderTime is many times what the machine config operator takes to render a change.
const renderTime = 5 * time.Minute

// rollout follows the machine config pools through a change.
type rollout struct {
	client *Client
	needed bool
	// before holds the rendered config of each pool that a write has reached, from before the first such write.
	before   map[string]string
	patience *patience
}

// track makes a write, and notes the pools that must then render anew.
func (r *rollout) track(ctx context.Context, effect manifest.Effect, write func() (changed bool, _ error)) (bool, error) {
	if !effect.RollsNodes() {
		return write()
	}
	pools, err := list(ctx, r.client, kube.MachineConfigPools)
	if err != nil {
		return false, err
	}
	changed, err := write()
	if !changed {
		return false, err
	}
	// A write that seemed to fail may have arrived all the same.
	r.needed = true
	for _, pool := range pools {
		if effect.Rolls(pool.Name) {
			r.before[pool.Name] = cmp.Or(r.before[pool.Name], pool.Spec.Configuration.Name)
		}
	}
	return true, err
}

// rendered is the renderCheck. It gives up waiting in time, since a change can render to the same config.
func (r *rollout) rendered(_ context.Context, pool mcfgv1.MachineConfigPool) error {
	if pool.Spec.Configuration.Name == r.before[pool.Name] && !r.patience.exhausted() {
		return fmt.Errorf("pool %s has not rendered the change", pool.Name)
	}
	return nil
}
