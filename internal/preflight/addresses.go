package preflight

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// outsideAddress is one that nodes must reach, and that is not the cluster's own.
type outsideAddress struct {
	address netip.Addr
	// owner completes "the address of".
	owner string
}

// checkAddresses looks for a range of ours that hides one of them. A stamp's "public" addresses are often private ones.
func (s *inspection) checkAddresses(ctx context.Context, report *Report) (err error) {
	var public []outsideAddress
	if !s.live {
		public, err = s.publicAddresses(ctx)
	}
	outside := slices.Concat(s.endpointAddresses(ctx), s.configuredAddresses(), public)
	check := func(path, cidr string) {
		network, _ := netip.ParsePrefix(cidr) // an invalid one contains nothing
		i := slices.IndexFunc(outside, func(o outsideAddress) bool { return network.Contains(o.address) })
		if i >= 0 {
			s.newRule(report, path, "%s holds %s, the address of %s, which the cluster then cannot reach; choose a range that the site does not use",
				network, outside[i].address, outside[i].owner)
		}
	}
	// Somebody else's VNet has its own routes, and may well hold the proxy or the mirror.
	if !s.Topology.Network.Given() {
		check("network.machineCidr", s.Topology.MachineCIDR)
	}
	check("network.podCidr", s.Topology.PodCIDR)
	check("network.serviceCidr", s.Topology.ServiceCIDR)
	return err
}

func (s *inspection) endpointAddresses(ctx context.Context) (found []outsideAddress) {
	for _, endpoint := range []string{s.client.ARM, s.client.Login} {
		for _, address := range s.client.Resolve(ctx, s.resolver, endpoint) {
			found = append(found, outsideAddress{address: address, owner: endpoint})
		}
	}
	return found
}

// configuredAddresses leaves out names, which this machine may not resolve as the nodes do.
func (s *inspection) configuredAddresses() (found []outsideAddress) {
	hosts := slices.Concat(s.proxyHosts(), s.mirrorHosts())
	for i, server := range s.DNSServers {
		hosts = append(hosts, siteHost{path: fmt.Sprintf("network.dnsServers[%d]", i), name: server})
	}
	for _, host := range hosts {
		if address, err := netip.ParseAddr(host.name); err == nil {
			found = append(found, outsideAddress{address: address, owner: host.path})
		}
	}
	return found
}

// publicAddresses samples the pool that the cluster's own will come from, which works from behind a proxy too.
func (s *inspection) publicAddresses(ctx context.Context) (found []outsideAddress, _ error) {
	type publicIP struct {
		Name       string
		Properties struct{ IPAddress string }
	}
	all, err := stamp.List[publicIP](ctx, s.client, s.client.Subscription()+"/providers/"+armtype.PublicIP)
	if stamp.HasStatus(err, http.StatusForbidden) {
		return nil, nil // a deployer needs no rights beyond its own groups
	}
	for _, ip := range all {
		if address, err := netip.ParseAddr(ip.Properties.IPAddress); err == nil {
			found = append(found, outsideAddress{address: address, owner: "the stamp's public IP " + ip.Name})
		}
	}
	return found, err
}
