package arm

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// Balancer is a load balancer. Its parts have no PUT of their own.
type Balancer struct {
	Envelope
	SKU        SKU `json:"sku"`
	Properties struct {
		Provisioned
		Unique
		Frontends []Part[Frontend]     `json:"frontendIPConfigurations"`
		Pools     []Part[Pool]         `json:"backendAddressPools"`
		Probes    []Part[Probe]        `json:"probes"`
		Rules     []Part[Rule]         `json:"loadBalancingRules"`
		Outbound  []Part[OutboundRule] `json:"outboundRules,omitempty"`
	} `json:"properties"`
}

// Frontend is an address that a balancer listens on.
type Frontend struct {
	PrivateAddress
	PublicIP *Ref `json:"publicIPAddress,omitempty"`
}

// UnmarshalJSON takes a subnet's name beside its ID, as the API does, and keeps only the ID.
func (f *Frontend) UnmarshalJSON(data []byte) error {
	type fields Frontend
	var sent struct {
		fields
		Subnet *struct {
			Ref
			Name string `json:"name"`
		} `json:"subnet"`
	}
	if err := decodeStrictly(data, &sent); err != nil {
		return err
	}
	*f = Frontend(sent.fields)
	if sent.Subnet != nil {
		f.Subnet = &sent.Subnet.Ref
	}
	return nil
}

// Pool is a backend pool. Membership is set on the NICs.
type Pool struct {
	Members []Ref `json:"backendIPConfigurations,omitempty"`
}

// Probe decides which members get traffic.
type Probe struct {
	Protocol string `json:"protocol"`
	Port     int    `json:"port"`
	Interval int    `json:"intervalInSeconds,omitempty"`
	Tries    int    `json:"numberOfProbes,omitempty"`
	Path     string `json:"requestPath,omitempty"`
	// Threshold is never stored; see dropNewerFields.
	Threshold *int `json:"probeThreshold,omitempty"`
}

// Rule balances one port.
type Rule struct {
	Frontend     Ref    `json:"frontendIPConfiguration"`
	Pool         Ref    `json:"backendAddressPool"`
	Probe        *Ref   `json:"probe,omitempty"`
	Protocol     string `json:"protocol"`
	FrontendPort int    `json:"frontendPort"`
	BackendPort  int    `json:"backendPort"`
	IdleTimeout  int    `json:"idleTimeoutInMinutes,omitempty"`
	Distribution string `json:"loadDistribution,omitempty"`
	FloatingIP   bool   `json:"enableFloatingIP"`
	TCPReset     bool   `json:"enableTcpReset,omitempty"`
	NoSNAT       bool   `json:"disableOutboundSnat,omitempty"`
}

// OutboundRule gives a pool egress. A stamp takes no count of ports.
type OutboundRule struct {
	Frontends   []Ref  `json:"frontendIPConfigurations"`
	Pool        Ref    `json:"backendAddressPool"`
	Protocol    string `json:"protocol"`
	IdleTimeout int    `json:"idleTimeoutInMinutes,omitempty"`
}

func (b *Balancer) state() *string  { return &b.Properties.ProvisioningState }
func (b *Balancer) parts() []string { return idsOf(b.Properties.Pools) }

func (b *Balancer) holds() (ids []string) {
	for _, f := range b.Properties.Frontends {
		ids = appendRefs(ids, f.Properties.Subnet, f.Properties.PublicIP)
	}
	return ids
}

func (b *Balancer) leases() (list []PrivateAddress) {
	for _, f := range b.Properties.Frontends {
		list = append(list, f.Properties.PrivateAddress)
	}
	return list
}

// Internal reports whether the balancer's frontends are private.
func (b *Balancer) Internal() bool {
	return len(b.Properties.Frontends) > 0 && b.Properties.Frontends[0].Properties.Subnet != nil
}

// Address returns where a frontend listens.
func (c *Cloud) Address(f Frontend) netip.Addr {
	if f.PublicIP != nil {
		return Get[*PublicIP](c, f.PublicIP.ID).Properties.Address
	}
	return f.Address
}

// dropNewerFields ignores probeThreshold, which no API version of a stamp has.
// The cloud controller sends it all the same (kubernetes-sigs/cloud-provider-azure,
// pkg/provider/azure_loadbalancer_healthprobe.go), and works on real stamps. That
// proves nothing for other clients, so they are still held to the API version.
func (b *Balancer) dropNewerFields(userAgent string) *Error {
	for i := range b.Properties.Probes {
		probe := &b.Properties.Probes[i].Properties
		if probe.Threshold != nil && !strings.HasPrefix(userAgent, "kubernetes-cloudprovider/") {
			return bad("InvalidRequestContent", `The request content was invalid: unknown field "probeThreshold".`)
		}
		probe.Threshold = nil
	}
	return nil
}

func (b *Balancer) admit(c *Cloud, old Resource) *Error {
	p := &b.Properties
	previous, _ := old.(*Balancer)
	for i := range p.Pools {
		p.Pools[i].Properties.Members = nil
	}
	if err := cmp.Or(
		c.admitSKU(&b.SKU, previous != nil && previous.SKU.Name != cmp.Or(b.SKU.Name, Basic)),
		adopt(&b.Envelope, "frontendIPConfigurations", p.Frontends),
		adopt(&b.Envelope, "backendAddressPools", p.Pools),
		adopt(&b.Envelope, "probes", p.Probes),
		adopt(&b.Envelope, "loadBalancingRules", p.Rules),
		adopt(&b.Envelope, "outboundRules", p.Outbound),
	); err != nil {
		return err
	}
	return cmp.Or(b.admitFrontends(c, cmp.Or(previous, &Balancer{})), b.admitProbes(), b.admitRules(), b.admitOutbound())
}

func (b *Balancer) admitFrontends(c *Cloud, previous *Balancer) *Error {
	if b.SKU.Name == Basic && len(b.Properties.Frontends) > 5 {
		return bad("LoadBalancerFrontendIPConfigurationCountLimitReached", "A Basic load balancer has at most 5 frontends.")
	}
	var leased []netip.Addr
	for i := range b.Properties.Frontends {
		part := &b.Properties.Frontends[i]
		f := &part.Properties
		switch {
		case (f.Subnet != nil) == (f.PublicIP != nil) || (f.Subnet != nil) != b.Internal():
			return invalid("Frontend %s needs a subnet or a public IP, like the balancer's others.", part.Name)
		case f.PublicIP != nil && Get[*PublicIP](c, f.PublicIP.ID).SKU.Name != b.SKU.Name:
			return bad("PublicIPAndLBSkuDoNotMatch", "%s load balancer %s cannot reference %s, which has another SKU.", b.SKU.Name, b.Name, f.PublicIP.ID)
		case f.PublicIP != nil && b.sharesPublicIP(c, part):
			return bad("PublicIPAddressInUse", "Frontend %s references %s, which another frontend has.", part.Name, f.PublicIP.ID)
		case f.Subnet != nil:
			var before *PrivateAddress
			if was := Find(previous.Properties.Frontends, part.ID); was != nil {
				before = &was.Properties.PrivateAddress
			}
			if err := c.lease(&f.PrivateAddress, before, b.ID, leased); err != nil {
				return err
			}
			leased = append(leased, f.Address)
		}
	}
	return nil
}

// sharesPublicIP reports whether any other frontend has this one's public IP, which takes one IP configuration.
func (b *Balancer) sharesPublicIP(c *Cloud, frontend *Part[Frontend]) bool {
	frontends := slices.Clone(b.Properties.Frontends)
	for _, other := range All[*Balancer](c) {
		if other.ID != b.ID {
			frontends = append(frontends, other.Properties.Frontends...)
		}
	}
	return slices.ContainsFunc(frontends, func(other Part[Frontend]) bool {
		return other.ID != frontend.ID && other.Properties.PublicIP.Is(frontend.Properties.PublicIP.ID)
	})
}

func (b *Balancer) admitProbes() *Error {
	for _, part := range b.Properties.Probes {
		switch p := part.Properties; {
		case !oneOf(p.Protocol, "Tcp", "Http", "Https") || p.Protocol == "Https" && b.SKU.Name == Basic:
			return bad("ProbeProtocolNotSupported", "Probe %s cannot use %s on a %s load balancer.", part.Name, p.Protocol, b.SKU.Name)
		case (p.Protocol == "Tcp") != (p.Path == "") || cmp.Or(p.Interval, 15) < 5:
			return invalid("Probe %s needs an interval of 5 s or more, and a path unless it is TCP.", part.Name)
		}
	}
	return nil
}

func (b *Balancer) admitRules() *Error {
	p := b.Properties
	for i, part := range p.Rules {
		r := part.Properties
		clashes := func(other Part[Rule]) bool {
			o := other.Properties
			return o.Frontend.Is(r.Frontend.ID) && o.FrontendPort == r.FrontendPort ||
				o.Pool.Is(r.Pool.ID) && o.BackendPort == r.BackendPort && !r.FloatingIP
		}
		switch idle := cmp.Or(r.IdleTimeout, 4); {
		case Find(p.Frontends, r.Frontend.ID) == nil || Find(p.Pools, r.Pool.ID) == nil || r.Probe != nil && Find(p.Probes, r.Probe.ID) == nil:
			return dangling("of rule " + part.Name)
		case idle < 4 || idle > 30 || !oneOf(r.Protocol, "Tcp", "Udp"):
			return invalid("Rule %s has an invalid protocol or idle timeout.", part.Name)
		case r.TCPReset && b.SKU.Name == Basic:
			return bad("EnableTcpResetOnlyAllowedForStandardSkuLoadBalancer", "Rule %s enables TCP reset on a Basic SKU.", part.Name)
		case slices.ContainsFunc(p.Rules[:i], clashes):
			return bad("RulesOfSameLoadBalancerTypeUseSameBackendPortProtocolAndIPConfig", "Rule %s repeats a port.", part.Name)
		}
	}
	return nil
}

func (b *Balancer) admitOutbound() *Error {
	p := b.Properties
	for _, part := range p.Outbound {
		if b.SKU.Name == Basic || b.Internal() {
			return bad("OutboundRulesNotSupported", "Only a public Standard load balancer has outbound rules.")
		}
		if Find(p.Pools, part.Properties.Pool.ID) == nil || len(part.Properties.Frontends) == 0 {
			return dangling("of outbound rule " + part.Name)
		}
		for _, frontend := range part.Properties.Frontends {
			if Find(p.Frontends, frontend.ID) == nil {
				return dangling(frontend.ID)
			}
			if slices.ContainsFunc(p.Rules, func(r Part[Rule]) bool { return r.Properties.Frontend.Is(frontend.ID) && !r.Properties.NoSNAT }) {
				return bad("LoadBalancingRuleMustDisableSNATSinceSameFrontendIPConfigurationIsReferencedByOutboundRule", "See %s.", frontend.ID)
			}
		}
	}
	return nil
}

func (b *Balancer) decorate(c *Cloud) {
	for _, nic := range All[*NIC](c) {
		for _, ref := range nic.Primary().Pools {
			if pool := Find(b.Properties.Pools, ref.ID); pool != nil {
				pool.Properties.Members = append(pool.Properties.Members, Ref{ID: nic.Properties.IPConfigurations[0].ID})
			}
		}
	}
}
