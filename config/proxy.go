package config

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Proxy is the cluster's way out of the site.
type Proxy struct {
	HTTPProxy  string   `json:"httpProxy"`
	HTTPSProxy string   `json:"httpsProxy"`
	NoProxy    []string `json:"noProxy"`
	Trust
}

func (c *checker) proxy(p *Proxy) {
	c.optionalURL("cluster.proxy.httpProxy", p.HTTPProxy, "http")
	c.optionalURL("cluster.proxy.httpsProxy", p.HTTPSProxy, "http", "https")
	c.trust("cluster.proxy.caBundle", "cluster.proxy.caBundleFile", &p.Trust)
	p.NoProxy = c.noProxy(p.NoProxy)
	if p.HTTPProxy+p.HTTPSProxy == "" && (len(p.NoProxy) > 0 || p.CABundle != "") {
		c.failf("cluster.proxy", "has neither httpProxy nor httpsProxy")
	}
}

// noProxy also takes the list as NO_PROXY has it, in one string.
func (c *checker) noProxy(given []string) []string {
	const path = "cluster.proxy.noProxy"
	isSeparator := func(r rune) bool { return r == ',' || r == ' ' }
	entries := strings.FieldsFunc(strings.ToLower(strings.Join(given, ",")), isSeparator)
	if slices.Contains(entries, spec.EveryHost) {
		if len(entries) > 1 {
			c.failf(path, `has "*" among other entries, but OpenShift takes it only alone; keep it or them`)
		}
		return entries
	}
	for i, entry := range entries {
		// OpenShift has no wildcards, and a leading dot means the same.
		entries[i] = strings.TrimPrefix(entry, "*")
		domain := strings.TrimSuffix(strings.TrimPrefix(entries[i], "."), ".")
		if !isDomain(domain) && !isAddressOrNetwork(entry) {
			c.failf(path, "has %.80q; give hosts, .domains, addresses and networks, without ports", entry)
		}
	}
	return entries
}

func isAddressOrNetwork(entry string) bool {
	if address, err := netip.ParseAddr(entry); err == nil {
		return address.Zone() == ""
	}
	_, err := netip.ParsePrefix(entry)
	return err == nil
}
