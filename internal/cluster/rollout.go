package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// TrustBundlePath is the ConfigMap whose CAs the nodes trust, whether or not the Proxy names it.
const TrustBundlePath = "/api/v1/namespaces/openshift-config/configmaps/user-ca-bundle"

// renderTime is many times what the machine config operator takes to render a change.
const renderTime = 5 * time.Minute

// nodeSettings are the objects, beside MachineConfigs and mirrors, that every pool's config is rendered from.
var nodeSettings = []string{
	TrustBundlePath,
	"/api/v1/namespaces/openshift-config/secrets/pull-secret",
	"/apis/config.openshift.io/v1/proxies/cluster",
}

func isMachineConfig(path string) bool {
	return strings.HasPrefix(path, machineConfigAPI+"/machineconfigs/")
}
func isMirrorSet(path string) bool { return strings.HasPrefix(path, mirrorSetsPath+"/") }

func reachesNodes(path string) bool {
	return isMachineConfig(path) || isMirrorSet(path) || slices.Contains(nodeSettings, path)
}

// reachesPool knows that our MachineConfigs are named 99-<role>-..., and that every pool but the masters' takes the workers'.
func reachesPool(path, pool string) bool {
	return !isMachineConfig(path) || (pool == names.Master) == strings.Contains(path, "/99-master-")
}

// rollout follows the machine config pools through a change.
type rollout struct {
	client *Client
	needed bool
	// before holds the rendered config of each pool that a write has reached, from before the first such write.
	before   map[string]string
	patience *patience
}

// track makes a write, and notes the pools that must then render anew.
func (r *rollout) track(ctx context.Context, path string, write func() (changed bool, _ error)) (bool, error) {
	if !reachesNodes(path) {
		return write()
	}
	pools, err := r.client.pools(ctx)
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
		if reachesPool(path, pool.Name) {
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
