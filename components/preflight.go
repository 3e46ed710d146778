package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// PreflightArgs describes an install in plain values: one unknown would skip the checks at preview.
type PreflightArgs struct {
	InfraID, ResourceGroup, OwnerID, Release string
	Image                                    Image
	Topology                                 Topology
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
	// DNSServers are the resolvers that our VNet hands out.
	DNSServers []string
	// NodeDNSDomains are those that node DNS forwards or overrides.
	NodeDNSDomains []string
}

// ElementType implements pulumi.Input.
func (PreflightArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Preflight]() }

// Preflight checks the stamp, read-only, at every preview and update.
type Preflight struct {
	pulumi.CustomResourceState
}

// NewPreflight declares a Preflight. What depends on it is created only if the checks pass.
func NewPreflight(ctx *pulumi.Context, name string, args PreflightArgs, opts ...pulumi.ResourceOption) (*Preflight, error) {
	args.Proxy = args.Proxy.concealed()
	args.Principals = concealPrincipals(args.Principals)
	return register[Preflight](ctx, spec.TypePreflight, name, concealImages(args), opts...)
}

// SiteQuery asks what stands on the stamp now.
type SiteQuery = spec.SiteQuery

// Site is the answer, which decides what a run may replace, and in which order.
type Site = spec.Site

// GetSite reads the stamp.
func GetSite(ctx *pulumi.Context, query SiteQuery, providers *Providers) (Site, error) {
	var site Site
	err := ctx.Invoke(spec.FunctionGetSite, query, &site, pulumi.Provider(providers.OpenShift))
	return site, err
}
