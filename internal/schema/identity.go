package schema

import (
	"cmp"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Identity asks for the facts that a cluster keeps for life. It is updated
// when those facts would come out differently, and not when an input changes.
type Identity struct {
	Name            string `pulumi:"name" change:"refuse"`
	BaseDomain      string `pulumi:"baseDomain" change:"refuse"`
	InfraID         string `pulumi:"infraId" change:"refuse"`
	ResourceGroup   string `pulumi:"resourceGroup" change:"refuse"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku" change:"refuse"`
	NodeDNS         bool   `pulumi:"nodeDns" change:"refuse"`
	// ControlPlaneFaultDomains and StampFaultDomains are zero unless they were asked for.
	ControlPlaneFaultDomains int `pulumi:"controlPlaneFaultDomains" change:"refuse"`
	StampFaultDomains        int `pulumi:"stampFaultDomains" change:"refuse"`
	// Fixed holds, by config path, further settings that an installed cluster cannot change.
	Fixed map[string]string `pulumi:"fixed" change:"refuse"`

	Installer   string     `pulumi:"installer" change:"ignore: only its release counts, and only until the install begins"`
	Image       spec.Image `pulumi:"image" change:"ignore: the facts follow it until the image exists, and then it draws a warning"`
	FollowImage bool       `pulumi:"followImage" change:"ignore: it only silences that warning"`
	// Resolvers names the VMs' DNS servers. It tells nothing if it is empty, as in an older state.
	Resolvers string `pulumi:"resolvers" change:"ignore: it counts only during bootstrap, as one more restart among the facts"`
	// Assets holds, by config path, a digest of each further setting that goes into the install assets.
	Assets map[string]string `pulumi:"assets" change:"ignore: it counts only during bootstrap, as one more restart among the facts" secret:"always"`
}

// Resolvers describes a VNet's DNS servers for Identity.Resolvers.
func Resolvers(servers []string) string { return cmp.Or(strings.Join(servers, ", "), "the stamp's") }

// StoredIdentity is the facts as the state holds them, with nothing secret in the Image.
type StoredIdentity struct {
	spec.IdentityState
	// SignedImageURL is the image's whole URL, if that has a login or a query.
	SignedImageURL string `pulumi:"signedImageUrl" secret:"always"`
}

// Store moves the secret out of the facts' image.
func Store(facts spec.IdentityState) StoredIdentity {
	stored := StoredIdentity{IdentityState: facts}
	if url := stored.imageURL(); redact.HasSecret(*url) {
		stored.SignedImageURL = *url
		*url = redact.URL(*url)
	}
	return stored
}

// Facts undoes Store.
func (s StoredIdentity) Facts() spec.IdentityState {
	if s.SignedImageURL != "" {
		*s.imageURL() = s.SignedImageURL
	}
	return s.IdentityState
}

// imageURL returns the field that is in use.
func (s *StoredIdentity) imageURL() *string {
	if s.Image.BlobURL != "" {
		return &s.Image.BlobURL
	}
	return &s.Image.Source
}
