package config

import (
	"net/netip"
	"regexp"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/subnets"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Network holds the address ranges, and who may connect.
type Network struct {
	MachineCIDR     string          `json:"machineCidr"`
	PodCIDR         string          `json:"podCidr"`
	ServiceCIDR     string          `json:"serviceCidr"`
	APIAllowedCIDRs []string        `json:"apiAllowedCidrs"`
	SSHAllowedCIDRs []string        `json:"sshAllowedCidrs"`
	LoadBalancerSKU string          `json:"loadBalancerSku"`
	DNSServers      []string        `json:"dnsServers"`
	IngressAddress  string          `json:"ingressAddress"`
	Existing        ExistingNetwork `json:"existing"`
}

// ExistingNetwork is a VNet that is used, but never changed.
type ExistingNetwork struct {
	ResourceGroup  string `json:"resourceGroup"`
	VirtualNetwork string `json:"virtualNetwork"`
	MasterSubnet   string `json:"masterSubnet"`
	WorkerSubnet   string `json:"workerSubnet"`
}

const (
	// hostPrefix is each node's share of the pod network.
	hostPrefix = 23
	// maxAllowedCIDRs fits between our rules' first priority and the cloud controller's.
	maxAllowedCIDRs = 100
)

var networkName = regexp.MustCompile(`^[a-zA-Z0-9]([-\w.]{0,78}\w)?$`)

// addressRange is a network, and what to call it in a message.
type addressRange struct {
	name string
	netip.Prefix
}

// takenRanges are in use on every node.
var takenRanges = []addressRange{
	{name: "OVN-Kubernetes' join network", Prefix: netip.MustParsePrefix("100.64.0.0/16")},
	{name: "OVN-Kubernetes' transit network", Prefix: netip.MustParsePrefix("100.88.0.0/16")},
	{name: "the loopback range", Prefix: netip.MustParsePrefix("127.0.0.0/8")},
	{name: "the link-local range", Prefix: netip.MustParsePrefix("169.254.0.0/16")},
	{name: "the stamp's resolver", Prefix: netip.MustParsePrefix("168.63.129.16/32")},
	{name: "the multicast and reserved ranges", Prefix: netip.MustParsePrefix("224.0.0.0/3")},
}

func (c *checker) network(cfg *Config) {
	n := &cfg.Network
	c.choose("network.loadBalancerSku", &n.LoadBalancerSKU, names.Basic, names.Standard)
	c.allowed("network.apiAllowedCidrs", &n.APIAllowedCIDRs)
	c.allowed("network.sshAllowedCidrs", &n.SSHAllowedCIDRs)

	c.addresses("network.dnsServers", n.DNSServers)

	taken := slices.Clone(takenRanges)
	claim := func(path string, value *string, fallback string) (netip.Prefix, bool) {
		setDefault(value, fallback)
		prefix, ok := c.cidr(path, value)
		if !ok {
			return prefix, false
		}
		for _, other := range taken {
			if prefix.Overlaps(other.Prefix) {
				c.failf(path, "%s overlaps %s %s", prefix, other.name, other.Prefix)
			}
		}
		taken = append(taken, addressRange{name: path, Prefix: prefix})
		return prefix, true
	}

	workers := 0
	for _, pool := range cfg.Workers {
		workers += pool.most()
	}
	const masters, bootstrap, balancer = 3, 1, 1
	if machine, ok := claim("network.machineCidr", &n.MachineCIDR, spec.DefaultMachineCIDR); ok {
		need := max(masters+bootstrap+balancer, workers+balancer)
		if n.Existing != (ExistingNetwork{}) {
			c.existingNetwork(n) // whose subnets the preflight measures
		} else if machine.Bits() == 32 || subnets.Usable(netip.PrefixFrom(machine.Addr(), machine.Bits()+1)) < need {
			c.failf("network.machineCidr", "%s is too small; each half of it must hold %d addresses beside the %d that the stamp keeps",
				machine, need, subnets.Reserved)
		}
	}
	if pods, ok := claim("network.podCidr", &n.PodCIDR, spec.DefaultPodCIDR); ok {
		if pods.Bits() > hostPrefix || 1<<(hostPrefix-pods.Bits()) < masters+workers {
			c.failf("network.podCidr", "%s is too small; each of the %d nodes takes a /%d", pods, masters+workers, hostPrefix)
		}
	}
	if services, ok := claim("network.serviceCidr", &n.ServiceCIDR, spec.DefaultServiceCIDR); ok {
		if services.Bits() < 12 || services.Bits() > 25 {
			c.failf("network.serviceCidr", "%s does not fit; use a /12 to a /25", services)
		}
	}
}

// cidr parses an IPv4 network. A bare address stands for itself.
func (c *checker) cidr(path string, value *string) (netip.Prefix, bool) {
	prefix, err := netip.ParsePrefix(*value)
	if address, addressErr := netip.ParseAddr(*value); addressErr == nil {
		prefix, err = netip.PrefixFrom(address, address.BitLen()), nil
	}
	switch {
	case err != nil:
		c.failf(path, "is %.80q; give a network such as 10.0.0.0/16", *value)
	case !prefix.Addr().Is4():
		c.failf(path, "%s is IPv6, which Azure Stack Hub does not have", prefix)
	case prefix != prefix.Masked():
		c.failf(path, "%s has host bits set; use %s for the network, or /32 for one host", prefix, prefix.Masked())
	default:
		*value = prefix.String()
		return prefix, true
	}
	return prefix, false
}

// allowed sorts the list, so that its order in the stack file is no change.
func (c *checker) allowed(path string, cidrs *[]string) {
	if len(*cidrs) > maxAllowedCIDRs {
		c.failf(path, "has %d entries; the limit is %d", len(*cidrs), maxAllowedCIDRs)
	}
	for i := range *cidrs {
		c.cidr(index(path, i), &(*cidrs)[i])
	}
	slices.Sort(*cidrs)
	*cidrs = slices.Compact(*cidrs)
}

func (c *checker) existingNetwork(n *Network) {
	e := n.Existing
	if c.required("network.existing.resourceGroup", e.ResourceGroup) {
		c.groupName("network.existing.resourceGroup", e.ResourceGroup)
	}
	for _, field := range [][2]string{{"virtualNetwork", e.VirtualNetwork}, {"masterSubnet", e.MasterSubnet}, {"workerSubnet", e.WorkerSubnet}} {
		if path := "network.existing." + field[0]; c.required(path, field[1]) && !networkName.MatchString(field[1]) {
			c.failf(path, "is %.100q; give the name alone, not an ID or a range", field[1])
		}
	}
	if len(n.DNSServers) > 0 {
		c.failf("network.dnsServers", "would change network.existing, which we never do; set them on that VNet yourself")
	}
}

func (c *checker) address(path, value string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(value)
	if ok := err == nil && address.Is4() && address.IsGlobalUnicast(); !ok {
		c.failf(path, "is %.80q; give an IPv4 address other than loopback", value)
		return address, false
	}
	return address, true
}

func (c *checker) addresses(path string, values []string) {
	for i, value := range values {
		c.address(index(path, i), value)
	}
}
