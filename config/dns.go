package config

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/subnets"
)

// DNS says where the cluster's names live.
type DNS struct {
	Mode              string              `json:"mode"`
	ZoneResourceGroup string              `json:"zoneResourceGroup"`
	PublishRecords    bool                `json:"publishRecords"`
	Forwarders        map[string][]string `json:"forwarders"`
	Overrides         map[string]string   `json:"overrides"`
}

// UsesZone reports whether the cluster's records are written to a zone.
func (d DNS) UsesZone() bool { return d.Mode == DNSZone || d.PublishRecords }

// DNS modes.
const (
	DNSZone = "zone"
	DNSNode = "node"
)

func (c *checker) dns(cfg *Config) {
	dns := &cfg.DNS
	if strings.EqualFold(dns.Mode, "private") {
		c.failf("dns.mode", "Azure Stack Hub has no private DNS zones; use %s or %s", DNSZone, DNSNode)
	}
	setDefault(&dns.Mode, DNSZone)
	c.choose("dns.mode", &dns.Mode, DNSZone, DNSNode)
	c.groupName("dns.zoneResourceGroup", dns.ZoneResourceGroup)
	if dns.Mode == DNSZone && len(dns.Forwarders)+len(dns.Overrides) > 0 {
		c.failf("dns.mode", "is %s, in which dns.forwarders and dns.overrides do nothing; use %s", DNSZone, DNSNode)
	}

	dns.Forwarders = byDomain(c, "dns.forwarders", dns.Forwarders, func(path, _ string, servers []string) {
		c.addresses(path, servers)
		if len(servers) == 0 {
			c.failf(path, "lists no resolver")
		}
	})
	dns.Overrides = byDomain(c, "dns.overrides", dns.Overrides, func(path, name, address string) {
		host, ours := strings.CutSuffix(name, "."+cfg.Cluster.Domain())
		c.address(path, address)
		if ours && slices.Contains([]string{"api", "api-int", "apps"}, host) {
			c.failf(path, "is one of the cluster's own names, which the nodes answer already")
		}
	})
	for i, pool := range cfg.Workers {
		if pool.ManagedBy == ByMachineAPI && !dns.UsesZone() {
			c.failf(index("workers", i)+".managedBy",
				"is %s, after which the cluster may stop serving Ignition by address; set dns.publishRecords", ByMachineAPI)
		}
	}
	c.ingressAddress(cfg)
}

// byDomain checks a map whose keys are domains. A leading "*." is dropped: dnsmasq always matches the names below.
func byDomain[V any](c *checker, setting string, given map[string]V, check func(path, domain string, value V)) (tidy map[string]V) {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		path, domain := setting+"."+key, strings.TrimPrefix(key, "*.")
		if !c.domain(path, &domain) {
			continue
		}
		if _, twice := tidy[domain]; twice {
			c.failf(path, "covers the same names as another entry; keep one")
		}
		check(path, domain, given[key])
		if tidy == nil {
			tidy = map[string]V{}
		}
		tidy[domain] = given[key]
	}
	return tidy
}

func (c *checker) ingressAddress(cfg *Config) {
	const path = "network.ingressAddress"
	n := cfg.Network
	if n.IngressAddress == "" {
		return
	}
	if cfg.DNS.Mode != DNSNode || !strings.EqualFold(cfg.Cluster.Publish, Internal) {
		c.failf(path, "applies only with dns.mode %s and cluster.publish %s; remove it", DNSNode, Internal)
	}
	address, ok := c.address(path, n.IngressAddress)
	if machine, err := netip.ParsePrefix(n.MachineCIDR); ok && err == nil && n.Existing == (ExistingNetwork{}) && !c.problems.Covers("network.machineCidr") {
		if _, workers := subnets.Split(machine); !subnets.IsUsable(workers, address) {
			c.failf(path, "%s is not a usable address of the worker subnet %s", address, workers)
		}
	}
}
