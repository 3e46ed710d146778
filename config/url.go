package config

import (
	"net/url"
	"slices"
	"strings"
)

// optionalURL never quotes the value, which may carry a password or a signature.
func (c *checker) optionalURL(path, value string, schemes ...string) {
	if u, err := url.Parse(value); value != "" && (err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme)) {
		c.failf(path, "is not a URL that starts with %s://", strings.Join(schemes, ":// or "))
	}
}
