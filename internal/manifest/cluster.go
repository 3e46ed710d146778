package manifest

import (
	"net/url"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Cluster is all that the manifests are made from.
type Cluster struct {
	InfraID, ResourceGroup string
	spec.Topology
	schema.Settings
	Stamp schema.Stamp
	// Endpoints are the stamp's, as discovered.
	Endpoints spec.Endpoints
	Deployer  principal.Principal
	// Logins, by the path of an operator's Secret, replace what Deployer and Principals would put in it.
	Logins map[string]Login
	// RouterAddress is the live one, for node DNS where none is pinned.
	RouterAddress string
	// RouterPublicIP names the public IP that has the router's pinned address, if we reserved one.
	RouterPublicIP string
	// ConfigServer has a certificate only once the cluster is live.
	ConfigServer schema.ConfigServer

	// HasOthersCAs says that somebody else has added to the live trust bundle.
	HasOthersCAs bool
	// EndpointsDocument is the one in the cloud config, with the stack file's overrides.
	EndpointsDocument []byte
	// Registry is empty unless we make the registry's storage.
	Registry schema.RegistryStorage
}

// OperatorZoneID spells the zone's ID for the ingress operator. ARM ignores letter
// case, but that operator compares the type exactly, and refuses "dnsZones".
func (c Cluster) OperatorZoneID() string {
	return armid.GroupOf(c.ZoneID).Resource(armtype.Zone, strings.ToLower(armid.Name(c.ZoneID)))
}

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
