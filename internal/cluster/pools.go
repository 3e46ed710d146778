package cluster

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

func isMachineConfig(path string) bool { return strings.Contains(path, "/machineconfigs/") }

// rollout follows the machine config pools through a change.
type rollout struct {
	needed bool
	// before holds each pool's rendered config from before our first write. For
	// some seconds after it a pool still calls itself updated, to the old config.
	before map[string]string
}

type machineConfigPool struct {
	Metadata struct{ Name string }
	Spec     struct{ Configuration struct{ Name string } }
	Status   struct {
		Configuration                                           struct{ Name string }
		MachineCount, UpdatedMachineCount, DegradedMachineCount int
	}
}

func (c *Client) pools(ctx context.Context) ([]machineConfigPool, error) {
	list, err := get[struct{ Items []machineConfigPool }](ctx, c, "/apis/machineconfiguration.openshift.io/v1/machineconfigpools")
	return list.Items, err
}

func (r *rollout) around(ctx context.Context, c *Client, path string, write func() (bool, error)) (bool, error) {
	if !isMachineConfig(path) {
		return write()
	}
	pools, err := c.pools(ctx)
	if err != nil {
		return false, err
	}
	changed, err := write()
	for _, pool := range pools {
		// Our configs are named 99-<role>-..., and every pool but the masters' takes the workers'.
		name := pool.Metadata.Name
		if changed && err == nil && (name == "master") == strings.Contains(path, "/99-master-") {
			if r.before == nil {
				r.before = map[string]string{}
			}
			r.before[name] = cmp.Or(r.before[name], pool.Spec.Configuration.Name)
		}
	}
	return changed, err
}

func (r *rollout) done(ctx context.Context, c *Client) error {
	pools, err := c.pools(ctx)
	for _, pool := range pools {
		name, wanted, s := pool.Metadata.Name, pool.Spec.Configuration.Name, pool.Status
		if wanted == r.before[name] {
			return fmt.Errorf("pool %s has not rendered the change", name)
		}
		if s.Configuration.Name != wanted || s.UpdatedMachineCount != s.MachineCount {
			return fmt.Errorf("pool %s has updated %d of %d nodes, and %d are degraded", name, s.UpdatedMachineCount, s.MachineCount, s.DegradedMachineCount)
		}
	}
	return err
}
