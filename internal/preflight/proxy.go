package preflight

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// proxyURL is one of the cluster's proxies. It may hold a password, so no message quotes it.
type proxyURL struct {
	path, value string
}

func (s *inspection) proxyURLs() (given []proxyURL) {
	for _, proxy := range []proxyURL{
		{path: "cluster.proxy.httpProxy", value: s.Proxy.HTTPProxy},
		{path: "cluster.proxy.httpsProxy", value: s.Proxy.HTTPSProxy},
	} {
		if proxy.value != "" {
			given = append(given, proxy)
		}
	}
	return given
}

// parse reads the URL as the installer and the network operator do. It also fails where
// they would take the user for the host, since a / or ? in the password has ended it early.
func (p proxyURL) parse() (*url.URL, bool) {
	u, err := url.ParseRequestURI(p.value)
	if err != nil || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return nil, false
	}
	return u, true
}

// checkProxyURLs also matters on a live cluster, whose network operator degrades over a proxy that it cannot use.
func (s *inspection) checkProxyURLs(report *Report) {
	for _, proxy := range s.proxyURLs() {
		u, ok := proxy.parse()
		if !ok {
			s.newRule(report, proxy.path, "has a #, / or ? that OpenShift would misread; percent-encode the user and the password, as in %%23 for #")
			continue
		}
		if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
			s.newRule(report, proxy.path, "has a port that the network operator refuses; use 1 to 65535")
		}
	}
}

// proxyHosts lists each host once, and none if no traffic goes there.
func (s *inspection) proxyHosts() (hosts []siteHost) {
	if slices.Contains(s.Proxy.NoProxy, spec.EveryHost) {
		return nil
	}
	for _, proxy := range s.proxyURLs() {
		if u, ok := proxy.parse(); ok {
			hosts = append(hosts, siteHost{path: proxy.path, name: strings.ToLower(u.Hostname())})
		}
	}
	return slices.CompactFunc(hosts, func(a, b siteHost) bool { return a.name == b.name })
}

// proxied reports whether nodes would send HTTPS for a host to the proxy.
func (s *inspection) proxied(host string) bool {
	config := httpproxy.Config{HTTPSProxy: s.Proxy.HTTPSProxy, NoProxy: s.describe().NoProxy() + "," + s.Topology.MachineCIDR}
	proxy, err := config.ProxyFunc()(&url.URL{Scheme: "https", Host: host})
	return err == nil && proxy != nil
}
