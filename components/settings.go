package components

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// SettingsArgs go into the InstallAssets, and then, through ClusterSettings, follow changes on the live cluster.
type SettingsArgs struct {
	PullSecret pulumi.StringInput
	// SSHKey holds the nodes' public keys, one to a line.
	SSHKey     pulumi.StringInput
	Principals []PrincipalArgs
	Proxy      ProxyArgs
	// ZoneID is where the ingress operator writes *.apps. If it is empty, the operator writes nothing.
	ZoneID  string
	NodeDNS NodeDNSArgs
	// Plain holds the settings that depend on no other resource.
	Plain spec.Settings

	// TrustBundle holds CAs beside the stamp's, as PEM.
	//
	// Deprecated: Use Plain.OtherCAs.
	TrustBundle string
	// Deprecated: Use Plain.Mirrors.
	Mirrors []Mirror
	// Deprecated: Use Plain.NTPServers.
	NTPServers []string
}

// ElementType implements pulumi.Input.
func (SettingsArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.Settings]() }

// settings also moves the deprecated fields to their successors.
func (c *checker) settings(s *SettingsArgs) {
	c.require("Settings.PullSecret", s.PullSecret)
	if s.TrustBundle != "" && len(s.Plain.OtherCAs) > 0 {
		c.Addf("Settings.TrustBundle", "is set together with Plain.OtherCAs; keep one")
	}
	s.TrustBundle = cmp.Or(s.TrustBundle, schema.JoinCAs(s.Plain.OtherCAs))
	s.Plain.Mirrors = slices.Concat(s.Plain.Mirrors, s.Mirrors)
	s.Plain.NTPServers = slices.Concat(s.Plain.NTPServers, s.NTPServers)
}

// PrincipalArgs is a service principal of the cluster's own. Make one with NewPrincipalArgs.
type PrincipalArgs struct {
	Operator, ClientID string
	ClientSecret       pulumi.StringInput
}

// NewPrincipalArgs describes an operator's principal or, with no operator, that of all who have none.
func NewPrincipalArgs(operator, clientID, clientSecret string) PrincipalArgs {
	return PrincipalArgs{Operator: operator, ClientID: clientID, ClientSecret: optionalSecret(clientSecret)}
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
	return ProxyArgs{HTTPProxy: optionalSecret(httpProxy), HTTPSProxy: optionalSecret(httpsProxy), NoProxy: noProxy}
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
func (NodeDNSArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.NodeDNS]() }

// optionalSecret leaves an empty value unmarked, since there is nothing to hide.
func optionalSecret(value string) pulumi.StringInput {
	if value == "" {
		return pulumi.String("")
	}
	return secret(pulumi.String(value))
}
