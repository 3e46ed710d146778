package guest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	latest "github.com/coreos/ignition/v2/config/v3_6_experimental"
	"github.com/coreos/ignition/v2/config/v3_6_experimental/types"
)

const poolLabel = "machineconfiguration.openshift.io/role"

// rollStep is how long a pool takes to notice a change, and each node to take it.
const rollStep = 120 * time.Millisecond

// render merges a role's MachineConfigs, in the order of their names.
func (c *Cluster) render(role string) (rendered types.Config, _ error) {
	for _, mc := range list[machineConfig](c, "machineconfigs") {
		if mc.Labels[poolLabel] != role {
			continue
		}
		config, err := parse(mc.Spec.Config)
		if err != nil {
			return rendered, fmt.Errorf("MachineConfig %s: %w", mc.Name, err)
		}
		rendered = latest.Merge(rendered, config)
	}
	return rendered, nil
}

func (c *Cluster) renderedName(role string) string {
	digest := sha256.New()
	for _, mc := range list[machineConfig](c, "machineconfigs") {
		if mc.Labels[poolLabel] == role {
			digest.Write(mc.Spec.Config)
		}
	}
	return fmt.Sprintf("rendered-%s-%.8x", role, digest.Sum(nil))
}

type configName struct {
	Name string `json:"name"`
}

type machineConfigPool struct {
	Spec struct {
		Configuration configName `json:"configuration"`
	} `json:"spec"`
	Status struct {
		Configuration       configName `json:"configuration"`
		MachineCount        int        `json:"machineCount"`
		UpdatedMachineCount int        `json:"updatedMachineCount"`
	} `json:"status"`
}

// runMachineConfig reboots one node of a pool at a time into the pool's config.
func (c controllers) runMachineConfig() {
	for _, role := range []string{master, worker} {
		pool, wanted := cmp.Or(load[machineConfigPool](c.Cluster, "machineconfigpools", role), &machineConfigPool{}), c.renderedName(role)
		// Until it has rendered a change, a pool calls itself updated.
		if spec := &pool.Spec.Configuration; spec.Name == "" || spec.Name != wanted && c.waited("render "+role) {
			spec.Name = wanted
		}
		nodes := slices.DeleteFunc(c.members(role), func(g *Guest) bool { return g.Phase < registered })
		status := &pool.Status
		status.MachineCount, status.UpdatedMachineCount = len(nodes), 0
		var behind *Guest
		for _, g := range nodes {
			if g.Config != pool.Spec.Configuration.Name {
				behind = g
			} else if g.Phase == ready {
				status.UpdatedMachineCount++
			}
		}
		if status.UpdatedMachineCount == status.MachineCount {
			status.Configuration = pool.Spec.Configuration
		}
		c.save("machineconfigpools", role, pool)
		if behind == nil || pool.Spec.Configuration.Name != wanted || len(c.readyNodes(role)) < len(nodes) || !c.waited("reboot "+role) {
			continue
		}
		if config, err := c.render(role); c.report(behind, "machine-config-daemon", err) {
			behind.Files, behind.Config = filesOf(config), wanted
			c.Restart(behind.Name)
		}
	}
}

// waited reports true once for each rollStep during which it was asked about a task.
func (c controllers) waited(task string) bool {
	if c.Timers[task].IsZero() {
		c.Timers[task] = time.Now()
	}
	over := c.elapsed(c.Timers[task], rollStep)
	if over {
		delete(c.Timers, task)
	}
	return over
}
