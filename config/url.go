package config

import (
	"net/url"
	"slices"
	"strings"
)

// optionalURL never quotes the value, which may carry a password or a signature.
func (c *checker) optionalURL(path, value string, schemes ...string) {
	if value == "" {
		return
	}
	scheme, rest, found := strings.Cut(value, "://")
	if !found || !slices.Contains(schemes, strings.ToLower(scheme)) {
		c.failf(path, "is not a URL that starts with %s://", strings.Join(schemes, ":// or "))
		return
	}
	if hasHost(value) {
		return
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && hasHost(scheme+"://"+rest[at+1:]) {
		c.failf(path, `has a character in its login that a URL cannot hold; percent-encode the user and the password, as in %%5C for \ and %%23 for #`)
		return
	}
	c.failf(path, "is not a valid URL; check its host and port, and remove any blanks")
}

func hasHost(value string) bool {
	u, err := url.Parse(value)
	return err == nil && u.Host != ""
}
