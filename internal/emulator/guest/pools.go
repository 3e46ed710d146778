package guest

import (
	"cmp"
	"slices"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
)

const (
	// rollStep is how long a pool takes to notice a change, and each node to take it.
	rollStep = 120 * time.Millisecond
	// releaseAnnotation is on each rendered config (machine-config-operator, pkg/controller/render/render_controller.go).
	releaseAnnotation = "machineconfiguration.openshift.io/release-image-version"
)

// runMachineConfig brings one node of a pool at a time to the pool's config.
func (c controllers) runMachineConfig() {
	for _, role := range []string{master, worker} {
		c.runPool(role)
	}
}

func (c controllers) runPool(role string) {
	pool := cmp.Or(load[mcfgv1.MachineConfigPool](c.Cluster, "machineconfigpools", role), &mcfgv1.MachineConfigPool{})
	wanted := c.renderedName(role)
	// Until it has rendered a change, a pool calls itself updated.
	if spec := &pool.Spec.Configuration; spec.Name == "" || spec.Name != wanted && c.waited("render "+role) {
		spec.Name = wanted
	}
	if pool.Spec.Configuration.Name == wanted {
		var rendered named
		rendered.Annotations = map[string]string{releaseAnnotation: c.Release}
		c.save("machineconfigs", wanted, rendered)
	}

	nodes := slices.DeleteFunc(c.members(role), func(g *Guest) bool { return g.Phase < registered })
	behind := countUpdated(pool, nodes)
	var stuck error
	mayRoll := behind != nil && !pool.Spec.Paused && pool.Spec.Configuration.Name == wanted && len(c.readyNodes(role)) == len(nodes)
	if mayRoll {
		stuck = c.updateNode(behind, wanted)
	}
	pool.Status.DegradedMachineCount, pool.Status.Conditions = 0, nil
	if stuck != nil {
		pool.Status.DegradedMachineCount = 1
		pool.Status.Conditions = []mcfgv1.MachineConfigPoolCondition{{
			Type:    mcfgv1.MachineConfigPoolNodeDegraded,
			Status:  corev1.ConditionTrue,
			Message: "Node " + behind.Name + " is reporting: " + stuck.Error(),
		}}
	}
	c.save("machineconfigpools", role, pool)
}

// countUpdated fills in a pool's status, and returns a node that lacks its config.
func countUpdated(pool *mcfgv1.MachineConfigPool, nodes []*Guest) (behind *Guest) {
	status := &pool.Status
	status.MachineCount, status.UpdatedMachineCount = int32(len(nodes)), 0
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
	return behind
}

// updateNode is the machine config daemon. It drains a node before a reboot.
func (c controllers) updateNode(g *Guest, rendered string) error {
	reboot := needsReboot(g.Config, rendered)
	config, err := c.render(g.Role)
	if err == nil && reboot {
		err = c.mayDrain(g.Name)
	}
	if !c.report(g, "machine-config-daemon", err) || !c.waited("reboot "+g.Role) {
		return err
	}
	g.Files, g.Config = filesOf(config), rendered
	c.Revision++
	if reboot {
		c.Restart(g.Name)
	}
	return nil
}

// poolHasRelease reports whether all of a pool's nodes run the cluster's release.
func (c *Cluster) poolHasRelease(role string) bool {
	current := c.field("machineconfigpools", role, "status", "configuration", "name")
	return c.field("machineconfigs", current, "metadata", "annotations", releaseAnnotation) == c.Release
}

// waited reports true once for each rollStep during which it was asked about a task.
func (c controllers) waited(task string) bool { return c.waitedFor(task, rollStep) }

func (c controllers) waitedFor(task string, d time.Duration) bool {
	if c.Timers[task].IsZero() {
		c.Timers[task] = time.Now()
	}
	over := c.elapsed(c.Timers[task], d)
	if over {
		delete(c.Timers, task)
	}
	return over
}
