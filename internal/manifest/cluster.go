package manifest

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// Cluster is all that the manifests are made from.
type Cluster struct {
	InfraID, ResourceGroup string
	spec.Topology
	spec.Settings
	Stamp spec.Stamp
	// Endpoints are the stamp's, as discovered.
	Endpoints spec.Endpoints
	Deployer  principal.Principal
	// Logins, by the path of an operator's Secret, replace what Deployer and Principals would put in it.
	Logins map[string]Login
	// RouterAddress is the live one, for node DNS where none is pinned.
	RouterAddress string
	// RouterPublicIP names the public IP that has the router's pinned address, if we reserved one.
	RouterPublicIP string
}

// Own returns the settings that install-config.yaml cannot express.
func (c Cluster) Own() ([]Object, error) {
	var b batch
	c.addCredentials(&b)
	configs, err := c.NodeConfigs()
	for _, purpose := range slices.Sorted(maps.Keys(configs)) {
		b.addMachineConfigs("azurestack-"+purpose, configs[purpose])
	}
	if c.NodeDNS.IngressAddress != "" {
		b.add("router-service", c)
	}
	return b.objects, cmp.Or(err, b.err)
}

// All returns Own, and the settings that the installer derives from install-config.yaml.
func (c Cluster) All() ([]Object, error) {
	own, err := c.Own()
	b := batch{own, err}
	b.add("pull-secret", c)
	if c.Trusted() != "" {
		b.add("trust-bundle", c.Trusted())
	}
	b.add("proxy", c)
	if len(c.Mirrors) > 0 {
		b.add("mirrors", c)
	}
	keys := ignition.New()
	// All keys go in one entry, as the installer writes them. Any other form would render a new config.
	authorized := types.SSHAuthorizedKey(strings.TrimSpace(c.SSHKey))
	keys.Passwd.Users = []types.PasswdUser{{Name: spec.AdminUser, SSHAuthorizedKeys: []types.SSHAuthorizedKey{authorized}}}
	b.addMachineConfigs("ssh", keys)
	b.add("dns", c)
	return b.objects, b.err
}

// AtInstall returns what is written once, and is then the cluster's administrator's to change.
func (c Cluster) AtInstall(endpoints []byte, registry spec.RegistryStorage) ([]Object, error) {
	var b batch
	b.add("credential-operator", nil)
	b.addMachineConfigs("azurestack-endpoints", ignition.Endpoints(endpoints))
	// A new kernel argument reboots every node, so a cluster that is installed already never gets these.
	b.add("serial-console", names.Master)
	b.add("serial-console", names.Worker)
	if c.NodeDNS.IngressAddress != "" {
		b.add("router-namespace", nil)
	}
	if c.Has(spec.CapabilityStorage) {
		for _, sku := range []string{spec.StandardDisk, spec.PremiumDisk} {
			b.add("storage-class", map[string]string{"Name": "azurestack-" + strings.ToLower(strings.TrimSuffix(sku, "_LRS")), "SKU": sku})
		}
	}
	if registry.Account != "" {
		// Two replicas insist on two nodes. With one worker, the operator itself would choose one.
		replicas := 2
		if c.WorkerCount() == 1 {
			replicas = 1
		}
		b.add("registry", struct {
			spec.RegistryStorage
			Replicas int
		}{RegistryStorage: registry, Replicas: replicas})
	}
	return b.objects, b.err
}

// NodeConfigs returns, by purpose, what every machine gets, the bootstrap machine too.
func (c Cluster) NodeConfigs() (map[string]*ignition.Config, error) {
	configs := map[string]*ignition.Config{}
	var dnsErr, ntpErr error
	if dns := c.NodeDNS; dns.APIAddress != "" {
		dns.IngressAddress = cmp.Or(dns.IngressAddress, c.RouterAddress)
		configs["dns"], dnsErr = ignition.NodeDNS(c.Domain(), dns)
	}
	if len(c.NTPServers) > 0 {
		configs["ntp"], ntpErr = ignition.TimeServers(c.NTPServers)
	}
	if err := cmp.Or(dnsErr, ntpErr); err != nil {
		return nil, err
	}
	return configs, nil
}

// OperatorZoneID returns the zone's ID as the ingress operator must have it.
func (c Cluster) OperatorZoneID() string { return names.OperatorZoneID(c.ZoneID) }

// TrustBundle returns the ConfigMap that holds these CAs.
func TrustBundle(certificates string) (Object, error) { return single("trust-bundle", certificates) }

// Trusted returns every private CA that the cluster needs.
func (c Cluster) Trusted() string { return c.Stamp.CABundle + c.TrustBundle }

// NoProxy adds the stamp's own hosts to the user's list. The installer adds
// only the ARM endpoint, and as a URL, which matches nothing. Entra ID stays
// off the list: it is on the internet, so the proxy is the only way to it.
func (c Cluster) NoProxy() string {
	if !c.Proxy.Given() {
		return ""
	}
	// OpenShift takes the star only alone.
	if slices.Contains(c.Proxy.NoProxy, spec.EveryHost) {
		return spec.EveryHost
	}
	hosts := []string{".blob." + c.Endpoints.StorageSuffix, "." + c.Domain(), "168.63.129.16", "169.254.169.254"}
	for endpoint, onSite := range map[string]bool{c.Stamp.ARMEndpoint: true, c.Endpoints.Login: c.Deployer.TenantID == "adfs"} {
		if u, err := url.Parse(endpoint); err == nil && onSite {
			hosts = append(hosts, strings.ToLower(u.Hostname())) // the installer refuses upper case
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(append(hosts, c.Proxy.NoProxy...)))), ",")
}
