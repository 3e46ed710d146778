package arm

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// NSG is a network security group.
type NSG struct {
	Envelope
	Properties struct {
		Provisioned
		SecurityRules []Part[SecurityRule] `json:"securityRules"`
	} `json:"properties"`
}

// SecurityRule lacks the plural fields, as older stamps do.
type SecurityRule struct {
	Description        string `json:"description,omitempty"`
	Protocol           string `json:"protocol"`
	Access             string `json:"access"`
	Direction          string `json:"direction"`
	Priority           int    `json:"priority"`
	Source             string `json:"sourceAddressPrefix"`
	SourcePorts        string `json:"sourcePortRange"`
	DestinationAddress string `json:"destinationAddressPrefix"`
	DestinationPorts   string `json:"destinationPortRange"`
}

func (n *NSG) state() *string { return &n.Properties.ProvisioningState }

func (n *NSG) admit(*Cloud, Resource) *Error {
	rules := n.Properties.SecurityRules
	for i, part := range rules {
		r := part.Properties
		clashes := func(other Part[SecurityRule]) bool { return other.Properties.Priority == r.Priority }
		_, sourceErr := netip.ParsePrefix(asPrefix(r.Source))
		switch {
		case r.Priority < 100 || r.Priority > 4096 || slices.ContainsFunc(rules[:i], clashes):
			return bad("SecurityRuleConflict", "Rule %s needs a priority of its own from 100 to 4096.", part.Name)
		case !oneOf(r.Protocol, "Tcp", "Udp", "*") || !oneOf(r.Access, "Allow", "Deny") || !oneOf(r.Direction, "Inbound", "Outbound"):
			return invalid("Rule %s has an invalid protocol, access or direction.", part.Name)
		case sourceErr != nil && !oneOf(r.Source, "*", "Internet", "VirtualNetwork", "AzureLoadBalancer"),
			r.SourcePorts == "" || r.DestinationPorts == "" || r.DestinationAddress == "":
			return bad("SecurityRuleInvalidAddressPrefix", "Rule %s has an invalid address or port.", part.Name)
		}
	}
	return adopt(&n.Envelope, "securityRules", rules)
}

// Admits decides on inbound TCP. By default, only the VNet itself gets in.
func (n *NSG) Admits(source netip.Addr, fromVNet bool, port int) bool {
	byPriority := func(a, b Part[SecurityRule]) int { return cmp.Compare(a.Properties.Priority, b.Properties.Priority) }
	for _, part := range slices.SortedFunc(slices.Values(n.Properties.SecurityRules), byPriority) {
		r := part.Properties
		prefix, _ := netip.ParsePrefix(asPrefix(r.Source))
		fromSource := r.Source == "*" || prefix.Contains(source) || r.Source == map[bool]string{true: "VirtualNetwork", false: "Internet"}[fromVNet]
		if r.Direction == "Inbound" && r.Protocol != "Udp" && fromSource && hasPort(r.DestinationPorts, port) {
			return r.Access == "Allow"
		}
	}
	return fromVNet
}

func asPrefix(address string) string {
	if strings.Contains(address, "/") {
		return address
	}
	return address + "/32"
}

func hasPort(ports string, port int) bool {
	from, to, _ := strings.Cut(ports, "-")
	low, _ := strconv.Atoi(from)
	high, _ := strconv.Atoi(cmp.Or(to, from))
	return ports == "*" || low <= port && port <= high
}

func oneOf(value string, choices ...string) bool { return slices.Contains(choices, value) }
