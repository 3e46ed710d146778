package installer

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"github.com/distribution/reference"
)

// ovnRanges are OVN-Kubernetes' join, transit and masquerade networks.
var ovnRanges = []netip.Prefix{
	netip.MustParsePrefix("100.64.0.0/16"),
	netip.MustParsePrefix("100.88.0.0/16"),
	netip.MustParsePrefix("169.254.0.0/17"),
}

func (v *validator) checkNetworks() {
	n := v.Networking
	// The real one refuses OpenShiftSDN and Kuryr, and takes other plug-ins, which the emulator cannot run.
	v.oneOf("networking.networkType", strings.ToLower(n.NetworkType), "", "ovnkubernetes")

	var taken []netip.Prefix
	if v.since("4.19") {
		taken = append(taken, ovnRanges...)
	}
	claim := func(path string, cidr netip.Prefix) {
		switch {
		case !cidr.Addr().Is4():
			v.invalid(path, cidr.String(), "Azure Stack has no IPv6")
		case cidr.Addr().IsUnspecified():
			v.invalid(path, cidr.String(), "address must be specified")
		case cidr != cidr.Masked():
			v.invalid(path, cidr.String(), "is not the network's address, %s", cidr.Masked())
		}
		for _, other := range taken {
			if cidr.Overlaps(other) {
				v.invalid(path, cidr.String(), "must not overlap with %s", other)
			}
		}
		taken = append(taken, cidr)
	}
	for i, machines := range n.MachineNetwork {
		claim(fmt.Sprintf("networking.machineNetwork[%d]", i), machines.CIDR)
	}
	for i, services := range n.ServiceNetwork {
		path := fmt.Sprintf("networking.serviceNetwork[%d]", i)
		claim(path, services)
		if i > 0 || services.Bits() < 12 {
			v.invalid(path, services.String(), "there must be one service network, no larger than a /12")
		}
	}
	for i, pods := range n.ClusterNetwork {
		path := fmt.Sprintf("networking.clusterNetwork[%d]", i)
		claim(path+".cidr", pods.CIDR)
		if pods.HostPrefix < pods.CIDR.Bits() {
			v.invalid(path+".hostPrefix", pods.HostPrefix, "a node's share must not be larger than %s", pods.CIDR)
		}
	}
}

func (v *validator) checkProxy() {
	p := v.Proxy
	if p == nil {
		return
	}
	v.required("proxy", p.HTTPProxy+p.HTTPSProxy)
	v.checkProxyURL("proxy.httpProxy", p.HTTPProxy, "http")
	v.checkProxyURL("proxy.httpsProxy", p.HTTPSProxy, "http", "https")
	if p.NoProxy == "" || p.NoProxy == "*" {
		return
	}
	for entry := range strings.SplitSeq(p.NoProxy, ",") {
		_, _, notANetwork := net.ParseCIDR(entry)
		domain := strings.TrimSuffix(strings.TrimPrefix(entry, "."), ".")
		if notANetwork != nil && net.ParseIP(entry) == nil && !isSubdomain(domain) {
			v.invalid("proxy.noProxy", p.NoProxy, "%q is not an address, a network, or a lower-case domain without wildcards", entry)
		}
	}
}

func (v *validator) checkProxyURL(path, value string, schemes ...string) {
	if value == "" {
		return
	}
	u, err := url.ParseRequestURI(value)
	if err != nil {
		v.invalid(path, value, "%v", err)
		return
	}
	v.oneOf(path, u.Scheme, schemes...)
	address, _ := netip.ParseAddr(u.Hostname()) // a name is in no network
	for _, pods := range v.Networking.ClusterNetwork {
		if pods.CIDR.Contains(address) {
			v.invalid(path, value, "lies in the cluster network")
		}
	}
	for _, services := range v.Networking.ServiceNetwork {
		if services.Contains(address) {
			v.invalid(path, value, "lies in the service network")
		}
	}
}

func (v *validator) checkMirrors() {
	for i, set := range v.ImageDigestSources {
		path := fmt.Sprintf("imageDigestSources[%d]", i)
		v.checkRepository(path+".source", set.Source)
		for j, mirror := range set.Mirrors {
			v.checkRepository(fmt.Sprintf("%s.mirrors[%d]", path, j), mirror)
		}
	}
}

// checkRepository wants a repository's full name, or a registry alone. The real one parses with a fork of the same library.
func (v *validator) checkRepository(path, name string) {
	named, err := reference.ParseNamed(name)
	first, _, _ := strings.Cut(name, "/")
	switch {
	// The fork counts the registry into the length, and takes a first part for one only if it has a dot or a port.
	case len(name) > 255:
		v.invalid(path, name, "must be no more than 255 characters")
	case !strings.ContainsAny(first, ".:") && first != strings.ToLower(first):
		v.invalid(path, name, "must be in lower case")
	case errors.Is(err, reference.ErrNameNotCanonical):
		host, _, noPort := net.SplitHostPort(name)
		if noPort != nil {
			host = name
		}
		if net.ParseIP(host) == nil && !isSubdomain(host) {
			v.invalid(path, name, "is neither a full repository name nor a host")
		}
	case err != nil:
		v.invalid(path, name, "%v", err)
	case !reference.IsNameOnly(named):
		v.invalid(path, name, "must have no tag or digest")
	}
}
