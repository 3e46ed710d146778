package armtype

import (
	"cmp"
	"strings"
)

// API families, the keys of DefaultAPIVersions.
const (
	APIResources     = "resources"
	APISubscriptions = "subscriptions"
	APIAuthorization = "authorization"
	APINetwork       = "network"
	APIDNS           = "dns"
	APICompute       = "compute"
	APIDisks         = "disks"
	APIStorage       = "storage"
	APIBlob          = "blob"
)

// DefaultAPIVersions is Microsoft's profile 2020-09-01-hybrid.
func DefaultAPIVersions() map[string]string {
	return map[string]string{
		APIResources:     "2019-10-01",
		APISubscriptions: "2016-06-01",
		APIAuthorization: "2015-07-01",
		APINetwork:       "2018-11-01",
		APIDNS:           "2016-04-01",
		APICompute:       "2020-06-01",
		APIDisks:         "2019-07-01",
		APIStorage:       "2019-06-01",
		APIBlob:          "2019-07-07",
	}
}

// namespaceFamilies serves the paths that name no type of the table, such as those of sizes and quotas.
var namespaceFamilies = map[string]string{
	"microsoft.authorization": APIAuthorization,
	"microsoft.compute":       APICompute,
	"microsoft.network":       APINetwork,
	"microsoft.storage":       APIStorage,
}

// FamilyOf returns the API family of any type.
func FamilyOf(name string) string {
	namespace, _, _ := strings.Cut(strings.ToLower(name), "/")
	return cmp.Or(Named(name).Family, namespaceFamilies[namespace], APIResources)
}
