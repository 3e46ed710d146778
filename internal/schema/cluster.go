package schema

import (
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Settings go into the install assets, and can then change on the live cluster.
type Settings struct {
	spec.Settings
	PullSecret string `pulumi:"pullSecret" secret:"always"`
	SSHKey     string `pulumi:"sshKey"`
	// Principals replace the deployer's in the operators' Secrets.
	Principals []spec.Principal `pulumi:"principals"`
	// TrustBundle holds all of OtherCAs. Without those, it counts as written out in the stack file.
	TrustBundle string     `pulumi:"trustBundle"`
	Proxy       spec.Proxy `pulumi:"proxy"`
	// ZoneID is where the ingress operator writes *.apps. If it is empty, the operator writes nothing.
	ZoneID  string  `pulumi:"zoneId"`
	NodeDNS NodeDNS `pulumi:"nodeDns"`
}

// JoinCAs returns the sources' PEM. A bundle that several of them give is there only once.
func JoinCAs(sources []spec.CASource) string {
	var bundles []string
	for _, source := range sources {
		if !slices.Contains(bundles, source.PEM) {
			bundles = append(bundles, source.PEM)
		}
	}
	return strings.Join(bundles, "")
}

// NodeDNS has every node answer for the cluster's names. It is off without an APIAddress.
type NodeDNS struct {
	APIAddress string `pulumi:"apiAddress"`
	// IngressAddress pins the router to an address. If it is empty, the nodes are told the one that the router has.
	IngressAddress string `pulumi:"ingressAddress"`
	// Forwarders maps domains to their resolvers, and Overrides maps names and wildcards to addresses.
	Forwarders map[string][]string `pulumi:"forwarders"`
	Overrides  map[string]string   `pulumi:"overrides"`
}

// ConfigServer is how nodes reach the machine config server.
type ConfigServer struct {
	// Host is its name or address in pointer configs.
	Host string `pulumi:"host"`
	// Certificate and Key, if set, replace the installer's.
	Certificate string `pulumi:"certificate"`
	Key         string `pulumi:"key" secret:"always"`
}

// ClusterSettings keeps a live cluster at its Settings.
type ClusterSettings struct {
	API           API           `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	InfraID       string        `pulumi:"infraId" change:"ignore: the Identity fixes it"`
	ResourceGroup string        `pulumi:"resourceGroup" change:"ignore: the Identity fixes it"`
	Topology      spec.Topology `pulumi:"topology" change:"ignore: the objects that it leads to are compared"`
	Settings      Settings      `pulumi:"settings" change:"update"`
	ConfigServer  ConfigServer  `pulumi:"configServer" change:"update"`
	// Objects holds those of the administrator's that decide what the nodes run.
	Objects Objects `pulumi:"objects" change:"update"`
	// Installed is InstallAssetsState.Applied, and Bootstrapped is as in Manifests.
	Installed    map[string]string `pulumi:"installed" change:"ignore: it is only the starting point"`
	Bootstrapped string            `pulumi:"bootstrapped" change:"ignore: it is only the starting point"`
	Sources      map[string]string `pulumi:"sources" change:"ignore: only messages read it"`
	Timeout      string            `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}

// ClusterSettingsState holds a digest of each object as it was last applied.
type ClusterSettingsState struct {
	Applied map[string]string `pulumi:"applied" secret:"always"`
	// CAs holds what the cluster has from each source, the stamp's first. An older state lacks it.
	CAs []spec.CASource `pulumi:"cas"`
	// Recorded says that a run has kept a ledger in the cluster.
	Recorded bool `pulumi:"recorded"`
}

// ClusterReady waits for the ClusterVersion.
type ClusterReady struct {
	API     API       `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	Masters []Machine `pulumi:"masters" change:"ignore: it only says where to look after a failure"`
	// Update, if it has a version, is the release to bring the cluster to.
	Update      spec.Update      `pulumi:"update" change:"update"`
	UpdateTerms spec.UpdateTerms `pulumi:"updateTerms" change:"update"`
	// Certificates holds the chains that the API and the router present in place of the cluster's own.
	Certificates    []string    `pulumi:"certificates" change:"update"`
	Layout          spec.Layout `pulumi:"layout" change:"ignore: every run checks it"`
	LoadBalancerSKU string      `pulumi:"loadBalancerSku" change:"ignore: every run checks it"`
	Timeout         string      `pulumi:"timeout" change:"ignore: it only bounds a wait"`
	UpdateTimeout   string      `pulumi:"updateTimeout" change:"ignore: it only bounds a wait"`
}

// ClusterReadyState describes an installed cluster.
type ClusterReadyState struct {
	Version        string `pulumi:"version"`
	IngressAddress string `pulumi:"ingressAddress"`
	// Kubeconfig also trusts the ingress CA, which `oc login` needs.
	Kubeconfig string `pulumi:"kubeconfig" secret:"always"`
}
