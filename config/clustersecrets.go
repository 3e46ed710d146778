package config

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Secret is one that the cluster is given from the stack file.
type Secret struct {
	Namespace string            `json:"namespace"`
	Name      string            `json:"name"`
	Type      string            `json:"type"`
	Data      map[string]string `json:"data" config:"verbatim"`
}

func (c *checker) secrets(secrets []Secret) {
	for i, s := range secrets {
		path := index("cluster.secrets", i)
		if c.required(path+".namespace", s.Namespace) && len(validation.IsDNS1123Label(s.Namespace)) > 0 {
			c.failf(path+".namespace", "is %.80q; use lower-case letters, digits and dashes", s.Namespace)
		}
		if c.required(path+".name", s.Name) && len(validation.IsDNS1123Subdomain(s.Name)) > 0 {
			c.failf(path+".name", "is %.80q; use lower-case letters, digits, dashes and dots", s.Name)
		}
		if slices.ContainsFunc(secrets[:i], func(other Secret) bool { return other.Namespace == s.Namespace && other.Name == s.Name }) {
			c.failf(path+".name", "is that of an earlier entry in the same namespace; keep one")
		}
		if len(s.Data) == 0 {
			c.failf(path+".data", "is required; set each key with `pulumi config set --secret --path '%s.data.KEY'`", path)
		}
		for _, key := range slices.Sorted(maps.Keys(s.Data)) {
			// The key is not quoted, since it may be a value in the wrong place.
			if len(validation.IsConfigMapKey(key)) > 0 {
				c.failf(path+".data", "has a key that is not of letters, digits and -_. alone")
			}
		}
	}
}
