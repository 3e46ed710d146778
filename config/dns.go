package config

import "strings"

func (c *checker) dns(cfg *Config) {
	dns := &cfg.DNS
	if strings.EqualFold(dns.Mode, "private") {
		c.failf("dns.mode", "Azure Stack Hub has no private DNS zones; use %s", DNSZone)
	}
	setDefault(&dns.Mode, DNSZone)
	c.choose("dns.mode", &dns.Mode, DNSZone)
	c.groupName("dns.zoneResourceGroup", dns.ZoneResourceGroup)
}
