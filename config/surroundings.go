package config

import (
	"regexp"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Mirror lists where a repository's images are pulled from instead.
type Mirror struct {
	Source  string   `json:"source"`
	Mirrors []string `json:"mirrors"`
	Trust
}

// Registry configures the cluster's image registry.
type Registry struct {
	Storage string `json:"storage"`
}

// Who makes the registry's storage.
const (
	RegistryOperator = "operator"
	RegistryBlob     = "blob"
)

var (
	// repository is only the rough shape. The preflight has the exact rules, since it knows whether the cluster is live.
	repository = regexp.MustCompile(`^[a-zA-Z0-9]([-a-zA-Z0-9.]*[a-zA-Z0-9])?(:\d+)?(/[a-z0-9][-a-z0-9._]*)*$`)

	// requiredCapabilities are those that the installer will not do without on a cloud.
	requiredCapabilities = []string{"CloudControllerManager", "CloudCredential", "Ingress"}
	optionalCapabilities = []string{
		"baremetal", "Build", "Console", "CSISnapshot", "DeploymentConfig", spec.CapabilityRegistry, "Insights", spec.CapabilityMachineAPI,
		"marketplace", "NodeTuning", "openshift-samples", "OperatorLifecycleManager", "OperatorLifecycleManagerV1", spec.CapabilityStorage,
	}
)

// surroundings checks how the cluster meets the network around it.
func (c *checker) surroundings(cfg *Config) {
	cl := &cfg.Cluster
	setDefault(&cl.Publish, External)
	c.choose("cluster.publish", &cl.Publish, External, Internal)
	if cl.Publish == Internal && cl.APIProxy == "" && cfg.Network.Existing == (ExistingNetwork{}) {
		c.failf("cluster.publish", "is %s in a new VNet, which this machine could not reach; set network.existing, or a tunnel in cluster.apiProxy", Internal)
	}
	if cl.Publish == Internal && len(cfg.Network.APIAllowedCIDRs) > 0 {
		c.failf("network.apiAllowedCidrs", "limits the public API, and cluster.publish is %s; remove it", Internal)
	}
	c.proxy(&cl.Proxy)
	for i := range cl.Mirrors {
		c.mirror(index("cluster.mirrors", i), &cl.Mirrors[i])
	}
	for i := range cl.NTPServers {
		c.domain(index("cluster.ntpServers", i), &cl.NTPServers[i])
	}
	setDefault(&cfg.Registry.Storage, RegistryOperator)
	c.choose("registry.storage", &cfg.Registry.Storage, RegistryOperator, RegistryBlob)
	c.capabilities(cfg)
	c.release(cl)
	c.manifests(cl)
	c.mirrorResources(cl)
}

func (c *checker) mirror(path string, m *Mirror) {
	check := func(path, name string) {
		if !repository.MatchString(name) {
			c.failf(path, "is not a repository such as registry.example.com:5000/openshift/release, without scheme or tag")
		}
	}
	check(path+".source", m.Source)
	if len(m.Mirrors) == 0 {
		c.failf(path+".mirrors", "is required")
	}
	// The installer lets a repeated mirror through, and the cluster's API then refuses the whole set.
	var distinct []string
	for i, name := range m.Mirrors {
		check(index(path+".mirrors", i), name)
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	m.Mirrors = distinct
	c.trust(path+".caBundle", path+".caBundleFile", &m.Trust)
}

func (c *checker) capabilities(cfg *Config) {
	const path = "cluster.capabilities"
	list := cfg.Cluster.Capabilities
	if list == nil {
		return
	}
	for i := range list {
		c.choose(index(path, i), &list[i], slices.Concat(optionalCapabilities, requiredCapabilities)...)
	}
	list = slices.Compact(slices.Sorted(slices.Values(slices.Concat(list, requiredCapabilities))))
	cfg.Cluster.Capabilities = list
	for _, need := range []struct {
		applies        bool
		by, capability string
	}{
		{applies: slices.Contains(list, "marketplace"), by: "marketplace", capability: "OperatorLifecycleManager"},
		{applies: cfg.Registry.Storage == RegistryBlob, by: "registry.storage", capability: spec.CapabilityRegistry},
		{applies: slices.ContainsFunc(cfg.Workers, func(p WorkerPool) bool { return p.ManagedBy == ByMachineAPI }), by: "a machine-api pool", capability: spec.CapabilityMachineAPI},
	} {
		if need.applies && !slices.Contains(list, need.capability) {
			c.failf(path, "lacks %s, which %s needs", need.capability, need.by)
		}
	}
}
