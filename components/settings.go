package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// SettingsArgs go into the InstallAssets, and then, through ClusterSettings, follow changes on the live cluster.
type SettingsArgs struct {
	PullSecret pulumi.StringInput
	// SSHKey holds the nodes' public keys, one to a line.
	SSHKey     pulumi.StringInput
	Principals []PrincipalArgs
	// TrustBundle holds CAs beside the stamp's, as PEM.
	TrustBundle string
	Proxy       ProxyArgs
	Mirrors     []Mirror
	NTPServers  []string
	// ZoneID is where the ingress operator writes *.apps. Empty, it writes nothing.
	ZoneID  string
	NodeDNS NodeDNSArgs
	// StampCA says where StampArgs.CABundle comes from, and OtherCAs lists the parts of TrustBundle.
	// A live cluster keeps a CA that only a file or the environment has lost. Left empty, every change is applied.
	StampCA  CASource
	OtherCAs []CASource
}

// CASource is a place that CAs come from.
type CASource = spec.CASource

// ElementType implements pulumi.Input.
func (SettingsArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Settings]() }

func (s SettingsArgs) concealed() SettingsArgs {
	s.PullSecret = conceal(s.PullSecret)
	s.Proxy = s.Proxy.concealed()
	s.Principals = concealPrincipals(s.Principals)
	return s
}

// PrincipalArgs is a service principal of the cluster's own. Make one with NewPrincipalArgs.
type PrincipalArgs struct {
	Operator, ClientID string
	ClientSecret       pulumi.StringInput
}

// NewPrincipalArgs describes an operator's principal or, with no operator, that of all who have none.
func NewPrincipalArgs(operator, clientID, clientSecret string) PrincipalArgs {
	return PrincipalArgs{operator, clientID, secret(clientSecret)}
}

// ElementType implements pulumi.Input.
func (PrincipalArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Principal]() }

// ProxyArgs is the cluster's way out of the site. Make one with NewProxyArgs.
type ProxyArgs struct {
	HTTPProxy, HTTPSProxy pulumi.StringInput
	NoProxy               []string
}

// NewProxyArgs keeps the URLs secret, since they may hold a password. The stamp's own hosts need not be in noProxy.
func NewProxyArgs(httpProxy, httpsProxy string, noProxy []string) ProxyArgs {
	return ProxyArgs{secret(httpProxy), secret(httpsProxy), noProxy}
}

// ElementType implements pulumi.Input.
func (ProxyArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Proxy]() }

// NodeDNSArgs has every node answer for the cluster's names. It is off without an APIAddress.
type NodeDNSArgs struct {
	APIAddress pulumi.StringInput
	// IngressAddress pins the router. Without it, a live cluster's nodes are told the address that it has.
	IngressAddress pulumi.StringInput
	// Forwarders maps domains to their resolvers, and Overrides maps domains to addresses.
	Forwarders map[string][]string
	Overrides  map[string]string
}

// ElementType implements pulumi.Input.
func (NodeDNSArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.NodeDNS]() }

// ClusterSettingsArgs describes a live cluster's settings.
type ClusterSettingsArgs struct {
	API                    ClusterAPI
	InfraID, ResourceGroup string
	Topology               Topology
	Settings               SettingsArgs
	ConfigServer           ConfigServerArgs
	// Installed is InstallAssets.Applied.
	Installed pulumi.StringMapInput
	// Timeout, a Go duration, bounds a roll-out to all nodes.
	Timeout string
}

// ClusterSettings writes each setting that changes to the cluster, and waits until that has taken it up.
type ClusterSettings struct {
	pulumi.CustomResourceState
}

type clusterSettingsInputs struct {
	API                             apiInputs
	InfraID, ResourceGroup, Timeout string
	Topology                        Topology
	Settings                        SettingsArgs
	ConfigServer                    ConfigServerArgs
	Installed                       pulumi.StringMapInput
}

func (clusterSettingsInputs) ElementType() reflect.Type {
	return reflect.TypeFor[spec.ClusterSettings]()
}

// NewClusterSettings declares ClusterSettings. Make it depend on BootstrapComplete.
func NewClusterSettings(ctx *pulumi.Context, name string, args ClusterSettingsArgs, opts ...pulumi.ResourceOption) (*ClusterSettings, error) {
	return register[ClusterSettings](ctx, spec.TypeClusterSettings, name, clusterSettingsInputs{
		API:           args.API.inputs(),
		InfraID:       args.InfraID,
		ResourceGroup: args.ResourceGroup,
		Timeout:       args.Timeout,
		Topology:      args.Topology,
		Settings:      args.Settings.concealed(),
		ConfigServer:  args.ConfigServer,
		Installed:     args.Installed,
	}, opts...)
}
