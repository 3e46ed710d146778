package spec

import (
	"slices"
	"strings"
)

// Settings go into the install assets, and can then change on the live cluster.
type Settings struct {
	PullSecret string `pulumi:"pullSecret"`
	SSHKey     string `pulumi:"sshKey"`
	// Principals replace the deployer's in the operators' Secrets.
	Principals []Principal `pulumi:"principals"`
	// TrustBundle holds CAs beside the stamp's: the proxy's and the mirrors'.
	TrustBundle string   `pulumi:"trustBundle"`
	Proxy       Proxy    `pulumi:"proxy"`
	Mirrors     []Mirror `pulumi:"mirrors"`
	NTPServers  []string `pulumi:"ntpServers"`
	// ZoneID is where the ingress operator writes *.apps. Empty, it writes nothing.
	ZoneID  string  `pulumi:"zoneId"`
	NodeDNS NodeDNS `pulumi:"nodeDns"`
	// StampCA says where Stamp.CABundle comes from. It need not repeat the PEM.
	StampCA CASource `pulumi:"stampCa"`
	// OtherCAs are the parts of TrustBundle. Without them, it counts as written out in the stack file.
	OtherCAs []CASource `pulumi:"otherCas"`
}

// CAFileVariable names a file with the stamp's CA, for a stack file that names none.
const CAFileVariable = "STAMP_CA_FILE"

// CASource is a place that CAs come from. Unless it has a File or is the Environment, the stack file holds them itself.
type CASource struct {
	// Setting is the key that gives them, or that would, such as stamp.caBundle.
	Setting string `pulumi:"setting"`
	// File is the path as the stack file spells it. What it holds can differ between machines.
	File string `pulumi:"file"`
	// Environment says that the stack file is silent, and the CAs are those of STAMP_CA_FILE, if any.
	Environment bool   `pulumi:"environment"`
	PEM         string `pulumi:"pem"`
}

// JoinCAs returns the sources' PEM, and a bundle that several of them give only once.
func JoinCAs(sources []CASource) string {
	var bundles []string
	for _, source := range sources {
		if !slices.Contains(bundles, source.PEM) {
			bundles = append(bundles, source.PEM)
		}
	}
	return strings.Join(bundles, "")
}

// Principal is one of the cluster's own.
type Principal struct {
	// Operator is one of Operators, or empty for all that have none of their own.
	Operator     string `pulumi:"operator"`
	ClientID     string `pulumi:"clientId"`
	ClientSecret string `pulumi:"clientSecret"`
}

// Operators that sign in to the stamp.
const (
	OperatorCloudController = "cloudController"
	OperatorMachineAPI      = "machineApi"
	OperatorIngress         = "ingress"
	OperatorRegistry        = "imageRegistry"
	OperatorStorage         = "storage"
	OperatorNetwork         = "network"
)

// Operators lists them.
func Operators() []string {
	return []string{OperatorCloudController, OperatorMachineAPI, OperatorIngress, OperatorRegistry, OperatorStorage, OperatorNetwork}
}

// Proxy is the cluster's way out of the site.
type Proxy struct {
	HTTPProxy  string   `pulumi:"httpProxy"`
	HTTPSProxy string   `pulumi:"httpsProxy"`
	NoProxy    []string `pulumi:"noProxy"`
}

// EveryHost sends nothing through the proxy. It must be the only entry of NoProxy.
const EveryHost = "*"

// Given reports whether there is a proxy.
func (p Proxy) Given() bool { return p.HTTPProxy != "" || p.HTTPSProxy != "" }

// Mirror lists where a repository's images are pulled from instead.
type Mirror struct {
	Source  string   `pulumi:"source" json:"source"`
	Mirrors []string `pulumi:"mirrors" json:"mirrors"`
}

// NodeDNS has every node answer for the cluster's names. It is off without an APIAddress.
type NodeDNS struct {
	APIAddress string `pulumi:"apiAddress"`
	// IngressAddress pins the router to an address. Empty, the nodes are told the one that it has.
	IngressAddress string `pulumi:"ingressAddress"`
	// Forwarders maps domains to their resolvers, and Overrides names and wildcards to addresses.
	Forwarders map[string][]string `pulumi:"forwarders"`
	Overrides  map[string]string   `pulumi:"overrides"`
}

// ClusterSettings keeps a live cluster at its Settings.
type ClusterSettings struct {
	API           API          `pulumi:"api"`
	InfraID       string       `pulumi:"infraId"`
	ResourceGroup string       `pulumi:"resourceGroup"`
	Topology      Topology     `pulumi:"topology"`
	Settings      Settings     `pulumi:"settings"`
	ConfigServer  ConfigServer `pulumi:"configServer"`
	// Installed is InstallAssetsState.Applied.
	Installed map[string]string `pulumi:"installed"`
	Timeout   string            `pulumi:"timeout"`
}

// ConfigServer is how nodes reach the machine config server.
type ConfigServer struct {
	// Host is its name or address in pointer configs.
	Host string `pulumi:"host"`
	// Certificate and Key, if set, replace the installer's.
	Certificate string `pulumi:"certificate"`
	Key         string `pulumi:"key"`
}

// ClusterSettingsState holds a digest of each object as it was last applied.
type ClusterSettingsState struct {
	Applied map[string]string `pulumi:"applied"`
	// CAs holds what the cluster has from each source, the stamp's first. Older states lack it.
	CAs []CASource `pulumi:"cas"`
}
