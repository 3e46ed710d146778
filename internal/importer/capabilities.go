package importer

import "slices"

// baselines lists the sets of openshift/api, config/v1/types_cluster_version.go. Each has those before it too.
var baselines = []struct {
	name string
	adds []string
}{
	{name: "None"},
	{name: "v4.11", adds: []string{"baremetal", "MachineAPI", "marketplace", "openshift-samples"}},
	{name: "v4.12", adds: []string{"Console", "CSISnapshot", "Insights", "Storage"}},
	{name: "v4.13", adds: []string{"NodeTuning"}},
	{name: "v4.14", adds: []string{"Build", "DeploymentConfig", "ImageRegistry"}},
	{name: "v4.15", adds: []string{"CloudCredential", "OperatorLifecycleManager"}},
	{name: "v4.16", adds: []string{"CloudControllerManager", "Ingress"}},
	{name: "v4.17"},
	{name: "v4.18", adds: []string{"OperatorLifecycleManagerV1"}},
}

// capabilities turns a baseline and its additions into one list. A baseline that we do not know is left, and so listed.
func (c *conversion) capabilities() {
	const baselineField = "capabilities.baselineCapabilitySet"
	additions := c.list("capabilities.additionalEnabledCapabilities")
	if c.is(baselineField, "vCurrent") { // all of them, which is our default
		c.take(baselineField)
		for _, addition := range additions {
			addition.used = true
		}
		return
	}
	enabled, known := c.baseline(baselineField)
	if !known {
		return
	}
	for _, addition := range additions {
		name, _ := c.take(addition.path)
		enabled = append(enabled, name)
	}
	// An empty list cannot be written, and no list means all. Every cluster has this one.
	if len(enabled) == 0 {
		enabled = []string{"Ingress"}
	}
	slices.Sort(enabled)
	for i, name := range slices.Compact(enabled) {
		c.set(index("cluster.capabilities", i), name)
	}
}

func (c *conversion) baseline(path string) (enabled []string, known bool) {
	for _, baseline := range baselines {
		enabled = append(enabled, baseline.adds...)
		if c.is(path, baseline.name) {
			c.take(path)
			return enabled, true
		}
	}
	return nil, false
}
