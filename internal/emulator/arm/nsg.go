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
		Unique
		SecurityRules []Part[SecurityRule] `json:"securityRules"`
	} `json:"properties"`
}

// SecurityRule gives each of its addresses and ports either as one value or as a list.
type SecurityRule struct {
	Description string `json:"description,omitempty"`
	Protocol    string `json:"protocol"`
	Access      string `json:"access"`
	Direction   string `json:"direction"`
	Priority    int    `json:"priority"`

	Source             string `json:"sourceAddressPrefix,omitempty"`
	SourcePorts        string `json:"sourcePortRange,omitempty"`
	DestinationAddress string `json:"destinationAddressPrefix,omitempty"`
	DestinationPorts   string `json:"destinationPortRange,omitempty"`

	SourceList             []string `json:"sourceAddressPrefixes,omitzero"`
	SourcePortList         []string `json:"sourcePortRanges,omitzero"`
	DestinationAddressList []string `json:"destinationAddressPrefixes,omitzero"`
	DestinationPortList    []string `json:"destinationPortRanges,omitzero"`
}

// Destinations returns the rule's destination addresses, in whichever form it has them.
func (r SecurityRule) Destinations() []string {
	return either(r.DestinationAddress, r.DestinationAddressList)
}

// Ports returns the rule's destination port ranges, in whichever form it has them.
func (r SecurityRule) Ports() []string { return either(r.DestinationPorts, r.DestinationPortList) }

func either(one string, list []string) []string {
	if one != "" {
		return []string{one}
	}
	return list
}

func (n *NSG) state() *string { return &n.Properties.ProvisioningState }

// decorate sends empty lists, as the recorded group does. The cloud controller refuses a group whose rules are null.
func (n *NSG) decorate(*Cloud) {
	rules := append([]Part[SecurityRule]{}, n.Properties.SecurityRules...)
	for i := range rules {
		r := &rules[i].Properties
		for _, list := range []*[]string{&r.SourceList, &r.SourcePortList, &r.DestinationAddressList, &r.DestinationPortList} {
			*list = append([]string{}, *list...)
		}
	}
	n.Properties.SecurityRules = rules
}

func (n *NSG) admit(*Cloud, Resource) *Error {
	rules := n.Properties.SecurityRules
	for i, part := range rules {
		r := part.Properties
		clashes := func(other Part[SecurityRule]) bool { return other.Properties.Priority == r.Priority }
		switch {
		case r.Priority < 100 || r.Priority > 4096 || slices.ContainsFunc(rules[:i], clashes):
			return bad("SecurityRuleConflict", "Rule %s needs a priority of its own from 100 to 4096.", part.Name)
		case !oneOf(r.Protocol, "Tcp", "Udp", "*") || !oneOf(r.Access, "Allow", "Deny") || !oneOf(r.Direction, "Inbound", "Outbound"):
			return invalid("Rule %s has an invalid protocol, access or direction.", part.Name)
		case !validAddresses(r.Source, r.SourceList) || !validAddresses(r.DestinationAddress, r.DestinationAddressList):
			return bad("SecurityRuleInvalidAddressPrefix", "Rule %s needs one valid prefix, or a list of them, at each end.", part.Name)
		case !validPorts(r.SourcePorts, r.SourcePortList) || !validPorts(r.DestinationPorts, r.DestinationPortList):
			return bad("SecurityRuleInvalidPortRange", "Rule %s needs one valid port range, or a list of them, at each end.", part.Name)
		}
	}
	return adopt(&n.Envelope, "securityRules", rules)
}

// validAddresses takes a star or a tag only as the single value.
func validAddresses(one string, list []string) bool {
	if oneOf(one, "*", "Internet", "VirtualNetwork", "AzureLoadBalancer") {
		return len(list) == 0
	}
	return inOneForm(one, list) && !slices.ContainsFunc(either(one, list), func(address string) bool { return !parsePrefix(address).IsValid() })
}

func validPorts(one string, list []string) bool {
	return inOneForm(one, list) && !slices.ContainsFunc(either(one, list), func(ports string) bool {
		_, _, valid := parsePorts(ports)
		return !valid
	})
}

func inOneForm(one string, list []string) bool { return (one != "") != (len(list) > 0) }

// Admits decides on inbound TCP. By default, only the VNet itself gets in.
func (n *NSG) Admits(source netip.Addr, fromVNet bool, port int) bool {
	tag := "Internet"
	if fromVNet {
		tag = "VirtualNetwork"
	}
	hasSource := func(address string) bool {
		return address == "*" || address == tag || parsePrefix(address).Contains(source)
	}
	hasPort := func(ports string) bool {
		low, high, _ := parsePorts(ports)
		return low <= port && port <= high
	}
	byPriority := func(a, b Part[SecurityRule]) int { return cmp.Compare(a.Properties.Priority, b.Properties.Priority) }
	for _, part := range slices.SortedFunc(slices.Values(n.Properties.SecurityRules), byPriority) {
		r := part.Properties
		if r.Direction == "Inbound" && r.Protocol != "Udp" &&
			slices.ContainsFunc(either(r.Source, r.SourceList), hasSource) && slices.ContainsFunc(r.Ports(), hasPort) {
			return r.Access == "Allow"
		}
	}
	return fromVNet
}

// parsePrefix takes an address too. What it returns for anything else is not valid, and contains nothing.
func parsePrefix(address string) netip.Prefix {
	if !strings.Contains(address, "/") {
		address += "/32"
	}
	prefix, _ := netip.ParsePrefix(address)
	return prefix
}

func parsePorts(ports string) (low, high int, valid bool) {
	const highest = 65535
	if ports == "*" {
		return 0, highest, true
	}
	from, to, _ := strings.Cut(ports, "-")
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(cmp.Or(to, from))
	return low, high, lowErr == nil && highErr == nil && low <= high && high <= highest
}

func oneOf(value string, choices ...string) bool { return slices.Contains(choices, value) }
