package stamp

import (
	"cmp"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// APIVersion returns the version pinned for a request's path. That may be a collection's or an action's, and so no ID.
func (c *Client) APIVersion(path string) string {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	if len(segments) == 2 || len(segments) == 3 && segments[2] == "locations" {
		return c.familyVersion(armtype.APISubscriptions)
	}
	// Keywords stand at even positions, so a group named "providers" misleads nothing.
	for i := 0; i+2 < len(segments); i += 2 {
		if strings.EqualFold(segments[i], "providers") {
			_, version := c.TypeVersion(segments[i+1] + "/" + segments[i+2])
			return version
		}
	}
	return c.familyVersion(armtype.APIResources)
}

// TypeVersion returns the version pinned for a type, and the key of stamp.apiVersions that sets it.
func (c *Client) TypeVersion(resourceType string) (key, version string) {
	for key, version := range c.Config.APIVersions {
		if strings.EqualFold(key, resourceType) {
			return key, version
		}
	}
	family := armtype.FamilyOf(resourceType)
	return family, c.familyVersion(family)
}

func (c *Client) familyVersion(family string) string {
	return cmp.Or(c.Config.APIVersions[family], armtype.DefaultAPIVersions()[family])
}
