package stamp

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

// lookupTimeout is short: the client has just reached the host, so a resolver that works has its answer at hand.
const lookupTimeout = time.Second

// Resolver looks up a host, as net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Resolve returns the IPv4 addresses of an endpoint's host, as far as this machine
// knows them. For a host behind a proxy it asks nobody: only the proxy resolves that.
func (c *Client) Resolve(ctx context.Context, resolver Resolver, endpoint string) []netip.Addr {
	u, err := url.Parse(endpoint)
	if err != nil || !c.dialsDirectly(u) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := resolver.LookupNetIP(ctx, "ip4", u.Hostname()) // a name that does not resolve has none
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	return addresses
}

func (c *Client) dialsDirectly(u *url.URL) bool {
	guard, ok := c.HTTP.Transport.(*transport.StallGuard)
	if !ok || guard.Base.Proxy == nil {
		return false // a route that we cannot see may well be a proxy
	}
	proxy, err := guard.Base.Proxy(&http.Request{URL: u})
	return err == nil && proxy == nil
}
