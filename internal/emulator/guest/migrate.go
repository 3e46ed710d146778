package guest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// currentFormat is that of a Cluster saved today. Format 1 did not record itself.
const currentFormat = 2

// migrate gives a cluster of format 1 what its installer and its controllers would have written.
func (c controllers) migrate() {
	if c.Format == currentFormat {
		return
	}
	c.Format = currentFormat

	// Saving an object gives it the UID that every object of a real cluster has.
	for _, key := range slices.Sorted(maps.Keys(c.Objects)) {
		plural, name, _ := strings.Cut(key, "/")
		c.save(plural, name, c.Objects[key])
	}
	if version := load[configv1.ClusterVersion](c.Cluster, "clusterversions", "version"); version != nil && version.Spec.Channel == "" {
		version.Spec.Channel = "stable-" + release.Of(c.Release).Name
		c.save("clusterversions", "version", version)
	}
	if pools := c.installConfig().Compute; len(pools) > 0 && pools[0].Replicas == 1 {
		infrastructure := load[configv1.Infrastructure](c.Cluster, "infrastructures", "cluster")
		infrastructure.Status.InfrastructureTopology = configv1.SingleReplicaTopologyMode
		c.save("infrastructures", "cluster", infrastructure)
	}
	for _, g := range c.members(worker) {
		if set := load[machinev1.MachineSet](c.Cluster, "machinesets", machineAPI+"/"+c.vm(g).Tags[machineSetTag]); set != nil {
			c.addMachine(set, g.Name)
		}
	}
	c.renameRenderedConfig(master)
	c.renameRenderedConfig(worker)
}

// renameRenderedConfig keeps nodes from rebooting for no more than a new way to name their config.
func (c controllers) renameRenderedConfig(role string) {
	digest := sha256.New()
	for _, mc := range c.machineConfigs(role) {
		digest.Write(mc.Spec.Config.Raw)
	}
	former, current := fmt.Sprintf("rendered-%s-%.8x", role, digest.Sum(nil)), c.renderedName(role)
	rename := func(name *string) {
		if *name == former {
			*name = current
		}
	}
	for _, g := range c.members(role) {
		rename(&g.Config)
	}
	if pool := load[mcfgv1.MachineConfigPool](c.Cluster, "machineconfigpools", role); pool != nil {
		rename(&pool.Spec.Configuration.Name)
		rename(&pool.Status.Configuration.Name)
		c.save("machineconfigpools", role, pool)
	}
}
