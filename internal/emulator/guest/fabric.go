package guest

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

const (
	apiPort          = 6443
	configServerPort = 22623
)

var (
	// hiddenNAT is the address that the stamp gives a VNet for egress. No API shows it.
	hiddenNAT = netip.MustParseAddr("203.0.113.2")
	// healthPaths are what an HTTPS probe must ask for.
	healthPaths = map[int]string{apiPort: "/readyz", configServerPort: "/healthz"}
)

// Origin is where a connection comes from.
type Origin struct {
	Address netip.Addr
	// Routed reports whether the origin has a route into a VNet.
	Routed func(vnet *arm.VNet) bool
}

// origin is a guest inside its own VNet, whose addresses another VNet may use too.
func (w *World) origin(g *Guest) Origin {
	own := w.nic(g).Primary()
	return Origin{Address: own.Address, Routed: func(vnet *arm.VNet) bool { return strings.EqualFold(vnet.ID, arm.Owner(own.Subnet.ID)) }}
}

// egress returns the address that a guest's traffic leaves from. Behind a
// Standard balancer there is none but what the balancer gives.
func (w *World) egress(g *Guest) (netip.Addr, error) {
	cloud, nic, standard := w.stamp.Cloud, w.nic(g), false
	var byRule netip.Addr
	for _, pool := range nic.Primary().Pools {
		lb := arm.Get[*arm.Balancer](cloud, arm.Owner(pool.ID))
		standard = standard || lb.SKU.Name == arm.Standard
		address := func(frontend arm.Ref) netip.Addr {
			return cloud.Address(arm.Find(lb.Properties.Frontends, frontend.ID).Properties)
		}
		for _, rule := range lb.Properties.Outbound {
			if rule.Properties.Pool.Is(pool.ID) {
				return address(rule.Properties.Frontends[0]), nil
			}
		}
		for _, rule := range lb.Properties.Rules {
			if r := rule.Properties; !lb.Internal() && r.Pool.Is(pool.ID) && !r.NoSNAT && !byRule.IsValid() {
				byRule = address(r.Frontend)
			}
		}
	}
	switch {
	case byRule.IsValid():
		return byRule, nil
	case standard:
		return netip.Addr{}, errors.New("i/o timeout: the VM is behind a Standard balancer with no outbound path")
	}
	return hiddenNAT, nil
}

// dial is a guest's connection to a port behind a balancer.
func (w *World) dial(g *Guest, host string, port int) (*Guest, error) {
	address, err := w.resolve(g, host)
	if err != nil {
		return nil, err
	}
	from := w.origin(g)
	if arm.PublicPool.Contains(address) {
		from.Address, err = w.egress(g)
		if err != nil {
			return nil, err
		}
	}
	backends, err := w.Route(from, netip.AddrPortFrom(address, uint16(port)))
	if err != nil {
		return nil, fmt.Errorf("dial tcp %s:%d: %w", host, port, err)
	}
	return backends[0], nil
}

// Route returns the guests that a connection may end at: by frontend, rule, pool, probe and security group.
func (w *World) Route(from Origin, to netip.AddrPort) ([]*Guest, error) {
	cloud := w.stamp.Cloud
	for _, lb := range arm.All[*arm.Balancer](cloud) {
		for _, frontend := range lb.Properties.Frontends {
			f := frontend.Properties
			if cloud.Address(f) != to.Addr() || f.Subnet != nil && !from.Routed(arm.Get[*arm.VNet](cloud, arm.Owner(f.Subnet.ID))) {
				continue
			}
			for _, rule := range lb.Properties.Rules {
				if r := rule.Properties; r.Frontend.Is(frontend.ID) && r.FrontendPort == int(to.Port()) {
					return w.backends(from, lb, r)
				}
			}
			return nil, fmt.Errorf("load balancer %s has no rule for port %d", lb.Name, to.Port())
		}
	}
	return nil, fmt.Errorf("no route to %s", to.Addr())
}

func (w *World) backends(from Origin, lb *arm.Balancer, rule arm.Rule) ([]*Guest, error) {
	probe := arm.Probe{Protocol: "Tcp", Port: rule.BackendPort}
	if rule.Probe != nil {
		probe = arm.Find(lb.Properties.Probes, rule.Probe.ID).Properties
	}
	answers := probe.Protocol == "Tcp" || probe.Protocol == "Https" && probe.Path == healthPaths[probe.Port]
	var healthy []*Guest
	for _, g := range append(w.guests("", bootstrap), w.guests("", master)...) {
		if answers && w.listens(g, probe.Port) && w.listens(g, rule.BackendPort) && w.nic(g).InPool(rule.Pool.ID) {
			healthy = append(healthy, g)
		}
	}
	if len(healthy) == 0 {
		return nil, fmt.Errorf("no member of the pool of %s passes the probe of port %d", lb.Name, probe.Port)
	}
	healthy = slices.DeleteFunc(healthy, func(g *Guest) bool { return !w.admits(g, from, lb.Internal(), rule.BackendPort) })
	if len(healthy) == 0 {
		return nil, fmt.Errorf("the security group denies %s access to port %d", from.Address, rule.BackendPort)
	}
	return healthy, nil
}

// admits asks the subnet's and the NIC's groups. With neither, it takes the closed reading of the documents.
func (w *World) admits(g *Guest, from Origin, private bool, port int) bool {
	nic, guarded := w.nic(g), false
	for _, ref := range []*arm.Ref{w.stamp.Cloud.Subnet(nic.Primary().Subnet.ID).NSG, nic.Properties.NSG} {
		if ref == nil {
			continue
		}
		guarded = true
		if !arm.Get[*arm.NSG](w.stamp.Cloud, ref.ID).Admits(from.Address, private, port) {
			return false
		}
	}
	return guarded || private
}

// listens reports whether a guest serves the API or the machine config server.
func (w *World) listens(g *Guest, port int) bool {
	c := w.Clusters[g.Cluster]
	if c == nil || !g.runs() || c.QuorumLost || port != apiPort && port != configServerPort {
		return false
	}
	if g.Role == bootstrap {
		return g.Phase == ready && c.BootstrapDone.IsZero()
	}
	return g.Role == master && g.Phase == ready && !c.Etcd.NoQuorum
}
