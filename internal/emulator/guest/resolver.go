package guest

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// resolve looks a name up as a guest would. The stamp's own hosts have no address here.
func (w *World) resolve(g *Guest, name string) (netip.Addr, error) {
	if address, err := netip.ParseAddr(name); err == nil {
		return address, nil
	}
	if address, found := g.answer(name); found {
		return address, nil
	}
	return w.resolveInVNet(g, name)
}

// answer is the node's own dnsmasq, once Ignition has put one there.
func (g *Guest) answer(name string) (address netip.Addr, found bool) {
	longest := 0
	for line := range strings.Lines(string(g.Files["/etc/dnsmasq.conf"])) {
		fields := strings.Split(strings.TrimSpace(line), "/")
		if len(fields) == 3 && fields[0] == "address=" && strings.HasSuffix("."+name, "."+fields[1]) && len(fields[1]) > longest {
			address, _ = netip.ParseAddr(fields[2])
			longest = len(fields[1])
		}
	}
	return address, address.IsValid() && g.Files[unitsDir+"dnsmasq.service"] != nil
}

func (w *World) resolveInVNet(g *Guest, name string) (netip.Addr, error) {
	switch address, found := w.stamp.Cloud.Lookup(name); {
	case w.stamp.ResolverDead && len(g.Resolvers) == 0:
		return address, fmt.Errorf("lookup %s on 168.63.129.16:53: i/o timeout", name)
	case found && !w.stamp.ZonesHidden:
		return address, nil
	case w.isOutside(name):
		return netip.Addr{}, nil
	}
	return netip.Addr{}, fmt.Errorf("lookup %s on 168.63.129.16:53: no such host", name)
}

func (w *World) isOutside(name string) bool {
	login, _ := url.Parse(w.stamp.Login)
	return name == "management."+w.stamp.Suffix || name == login.Host || name == releaseRegistry || name == MirrorHost || name == SiteProxy ||
		strings.HasSuffix(name, ".blob."+w.stamp.Suffix)
}

// reachOut is a guest's HTTPS connection to a host outside its VNet.
func (w *World) reachOut(g *Guest, host string, roots []byte) error {
	if _, err := w.resolve(g, host); err != nil {
		return err
	}
	if _, err := w.egress(g); err != nil {
		return fmt.Errorf("dial %s:443: %w", host, err)
	}
	onSite, proxied := strings.HasSuffix(host, "."+w.stamp.Suffix) || host == MirrorHost, w.Clusters[g.Cluster].proxies(host)
	switch {
	case proxied && onSite:
		return fmt.Errorf("https://%s: the proxy answers 403 Forbidden: it leads only to the internet", host)
	case !proxied && !onSite && w.stamp.Disconnected:
		return fmt.Errorf("dial %s:443: i/o timeout", host)
	case !onSite:
		return nil
	}
	if err := w.stamp.Trusted(host, roots); err != nil {
		return fmt.Errorf("https://%s: %w", host, err)
	}
	return nil
}

// proxies reports whether the cluster sends a host's traffic to the site's proxy. Before Ignition there is no cluster.
func (c *Cluster) proxies(host string) bool {
	if c == nil {
		return false
	}
	config := httpproxy.Config{HTTPSProxy: c.field("proxies", "cluster", "spec", "httpsProxy"), NoProxy: c.field("proxies", "cluster", "spec", "noProxy")}
	proxy, _ := config.ProxyFunc()(&url.URL{Scheme: "https", Host: host})
	return proxy != nil && proxy.Hostname() == SiteProxy
}
