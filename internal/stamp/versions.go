package stamp

import (
	"cmp"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// families maps a lower-case type, or else its namespace, to its API family.
var families = map[string]string{
	"microsoft.authorization":     spec.APIAuthorization,
	"microsoft.compute":           spec.APICompute,
	"microsoft.compute/disks":     spec.APIDisks,
	"microsoft.compute/snapshots": spec.APIDisks,
	"microsoft.network":           spec.APINetwork,
	"microsoft.network/dnszones":  spec.APIDNS,
	"microsoft.storage":           spec.APIStorage,
}

// APIVersion returns the version pinned for an ARM path.
func (c *Client) APIVersion(path string) string {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	if len(segments) == 2 || len(segments) == 3 && segments[2] == "locations" {
		return c.familyVersion(spec.APISubscriptions)
	}
	// Keywords stand at even positions, so a group named "providers" misleads nothing.
	for i := 0; i+2 < len(segments); i += 2 {
		if strings.EqualFold(segments[i], "providers") {
			_, version := c.TypeVersion(segments[i+1] + "/" + segments[i+2])
			return version
		}
	}
	return c.familyVersion(spec.APIResources)
}

// TypeVersion returns the version pinned for a type, and the key of stamp.apiVersions that sets it.
func (c *Client) TypeVersion(resourceType string) (key, version string) {
	for key, version := range c.Config.APIVersions {
		if strings.EqualFold(key, resourceType) {
			return key, version
		}
	}
	resourceType = strings.ToLower(resourceType)
	namespace, _, _ := strings.Cut(resourceType, "/")
	family := cmp.Or(families[resourceType], families[namespace], spec.APIResources)
	return family, c.familyVersion(family)
}

func (c *Client) familyVersion(family string) string {
	return cmp.Or(c.Config.APIVersions[family], spec.DefaultAPIVersions()[family])
}
