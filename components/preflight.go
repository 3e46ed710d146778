package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// PreflightArgs describes an install in plain values: one unknown would skip the checks at preview.
type PreflightArgs struct {
	InfraID, ResourceGroup, OwnerID, Release string
	Image                                    Image
	Topology                                 Topology
	// DataDisks holds those of the Topology's pools, by the pool's name.
	DataDisks map[string][]DataDisk
	// ZoneResourceGroup holds an existing zone. With NoRecords, no zone is used at all.
	ZoneResourceGroup string
	NoRecords         bool
	// RestrictsAPI says that only some networks may reach the API.
	RestrictsAPI bool
	SharedGroup  bool
	// PinnedIngress says that the router's address is chosen ahead, and IngressAddress is that if it is private.
	PinnedIngress  bool
	IngressAddress string
	// Version is the release that the cluster is to be updated to.
	Version string
	// ReleaseImage and UpdateTerms go with it.
	ReleaseImage string
	UpdateTerms  UpdateTerms
	Layout       Layout
	Principals   []PrincipalArgs
	// Skip names checks that are not made.
	Skip []string
	// Installer, if set, is asked whether it takes the install-config that these values lead to.
	Installer string
	SSHKey    string
	Proxy     ProxyArgs
	Mirrors   []Mirror
	// FolderMirrors are those of oc-mirror's folder, and Registries, if set, those that the pull secret has a login for.
	FolderMirrors []Mirror
	Registries    []string
	// DNSServers are the resolvers that our VNet hands out.
	DNSServers []string
	// NodeDNSDomains are those that node DNS forwards or overrides.
	NodeDNSDomains []string
}

// ElementType implements pulumi.Input.
func (PreflightArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.Preflight]() }

// Preflight checks the stamp, read-only, at every preview and update.
type Preflight struct {
	pulumi.CustomResourceState
}

// NewPreflight declares a Preflight. What depends on it is created only if the checks pass.
func NewPreflight(ctx *pulumi.Context, name string, args PreflightArgs, opts ...pulumi.ResourceOption) (*Preflight, error) {
	var check checker
	check.require("InfraID", args.InfraID)
	check.require("ResourceGroup", args.ResourceGroup)
	check.require("Release", args.Release)
	check.topology(&args.Topology)
	if err := check.Err("in PreflightArgs"); err != nil {
		return nil, err
	}
	preflight := &Preflight{}
	return preflight, declare[schema.Preflight](ctx, schema.TypePreflight, name, args, preflight, opts...)
}
