package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// ClusterArgs describes a whole cluster. Name, BaseDomain, Stamp and PullSecret are required.
//
// Most fields are plain values, so that a preview can check them against the stamp. The plugins' messages call them
// by their keys in the stack file. docs/configuration.md describes each key, and says which are fixed once the cluster is installed.
type ClusterArgs struct {
	// Name and BaseDomain make the cluster's domain, <Name>.<BaseDomain>.
	Name       string
	BaseDomain string
	// Stamp needs ARMEndpoint and Region. By default, 40 VMs are started within five minutes.
	Stamp StampArgs
	// PullSecret is Red Hat's, or a mirror's, as JSON. It is kept secret.
	PullSecret pulumi.StringInput

	Masters Masters
	// Workers are the pools. With none, the masters are schedulable.
	Workers []Workers
	Network ClusterNetwork
	DNS     ClusterDNS
	// Image is the installer's own RHCOS by default.
	Image Image

	// Installer is the path of openshift-install, which chooses the release. By default it is found on PATH.
	Installer string
	// InfraID starts the name of every resource. By default it is derived from the subscription and the domain.
	InfraID string
	// ResourceGroup is <InfraID>-rg by default. A group that exists already outlives the cluster.
	ResourceGroup string
	// Tags go on the stamp's resources.
	Tags map[string]string
	// FaultDomains is that of the workers' availability set, and 2 by default.
	FaultDomains int
	FIPS         bool
	// Capabilities lists the optional parts of OpenShift to install. By default, all are.
	Capabilities []string
	// RegistryAccount has us make the image registry's storage, and not its operator.
	RegistryAccount bool
	// Manifests holds YAML or JSON files by name. The cluster follows them at the install and afterwards. They are kept secret.
	Manifests map[string]string
	// MirrorResources holds the files that oc-mirror wrote, in the same way. Their mirrors also serve the install.
	MirrorResources map[string]string
	// Secrets are applied with the Manifests.
	Secrets []spec.Secret

	// SSHKey holds the nodes' public keys, one to a line. By default a key is generated.
	SSHKey string
	// Principals replace the deployer's in the operators' Secrets.
	Principals []spec.Principal
	Proxy      spec.Proxy
	Settings   spec.Settings

	// Update, if it has a version, is the release to bring the cluster to.
	Update      Update
	UpdateTerms UpdateTerms

	// Protect refuses to delete or replace anything that the cluster needs to run, even in a destroy.
	Protect bool
	// KeepVolumes has a destroy leave volumes, snapshots and the registry's data.
	KeepVolumes bool
	// Removable lets a live cluster be deleted when the program no longer declares it. Set it, and run `pulumi up`,
	// before you take the cluster out. Without it, only a destroy of the whole stack deletes the cluster.
	Removable bool

	// SkipChecks names some of [spec.PreflightChecks] to turn off.
	SkipChecks []string
	Timeouts   spec.Timeouts
}

// Masters describes the control plane.
type Masters struct {
	// Pool sizes the masters. Its Name is not used, and all else has a default.
	Pool Pool
	// FaultDomains is that of their availability set. Its default depends on the load balancers' SKU.
	FaultDomains int
	// Rebuild lists, by index, masters that are to be made anew if they are dead or gone.
	Rebuild []int
}

// Workers describes one pool of a Cluster.
type Workers struct {
	// Pool needs a Name. Its size and disk have defaults.
	Pool   Pool
	Labels map[string]string
	Taints []Taint
	// DataDisks outlive the VM of a node that is replaced, unless the pool is the Machine API's.
	DataDisks []DataDisk
	// Infra has the pool take the router and the registry.
	Infra bool
}

// ClusterNetwork holds a cluster's address ranges, and says who may connect.
type ClusterNetwork struct {
	// The ranges are 10.0.0.0/16, 10.128.0.0/14 and 172.30.0.0/16 by default.
	MachineCIDR string
	PodCIDR     string
	ServiceCIDR string
	// APIAllowedCIDRs may reach the public API. By default, anyone may.
	APIAllowedCIDRs []string
	// SSHAllowedCIDRs may reach the nodes' port 22. By default, no one may.
	SSHAllowedCIDRs []string
	// LoadBalancerSKU is SKUBasic or SKUStandard. By default it follows the release.
	LoadBalancerSKU string
	// DNSServers replace the stamp's resolver in the VNet.
	DNSServers []string
	// Existing, if given, is used as it is in place of a VNet of ours.
	Existing ExistingNetwork
	// Internal gives the cluster no inbound public address. It needs Existing or APIProxy.
	Internal bool
	// IngressAddress is the router's, in an Internal cluster with DNS on its nodes. By default it is chosen.
	IngressAddress string
	// APIProxy is a proxy through which this machine reaches the cluster's API.
	APIProxy string
}

// ClusterDNS says where a cluster's names live. By default that is a new zone for its domain.
type ClusterDNS struct {
	// ZoneResourceGroup holds a zone for the base domain, which is used in place of a new one.
	ZoneResourceGroup string
	// OnNodes has every node answer for the cluster's names. No zone is used then, unless PublishRecords is set.
	OnNodes        bool
	PublishRecords bool
	// Forwarders maps domains to their resolvers, and Overrides maps names to addresses. Both need OnNodes.
	Forwarders map[string][]string
	Overrides  map[string]string
}

func (d ClusterDNS) usesZone() bool { return !d.OnNodes || d.PublishRecords }

func (a *ClusterArgs) domain() string { return a.Name + "." + a.BaseDomain }
