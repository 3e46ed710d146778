package armtype

import (
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

// replyOnly are fields of a reply that no request takes.
var replyOnly = []string{"etag", "type", "provisioningState"}

// othersFields are what the pinned network version lets others set on our resources,
// although we never send them ourselves. A PUT without one would clear it.
var othersFields = []string{
	"addressPrefixes", "allocatedOutboundPorts", "applicationGatewayBackendAddressPools", "applicationSecurityGroups",
	"ddosProtectionPlan", "ddosSettings", "delegations", "destinationApplicationSecurityGroups",
	"enableAcceleratedNetworking", "enableDdosProtection", "enableTcpReset", "enableVmProtection",
	"ipTags", "publicIPPrefix", "serviceEndpointPolicies", "serviceEndpoints", "sourceApplicationSecurityGroups",
	"tapConfigurations", "virtualNetworkTaps",
}

// merge applies our change, from before to after, to a live resource. A PUT
// replaces everything, and the cluster writes to our balancers, NSG, NICs and
// VMs, so whatever neither side of our change mentions is sent back as it was.
func (s shape) merge(live, before, after any) any {
	if before == nil && after == nil {
		return resend(live)
	}
	switch found := live.(type) {
	case object:
		was, _ := before.(object)
		is, _ := after.(object)
		return s.mergeObject(found, was, is)
	case []any:
		was, _ := before.([]any)
		is, _ := after.([]any)
		if !slices.ContainsFunc(slices.Concat(found, was, is), func(item any) bool { return keyOf(item) == "" }) {
			return s.mergeList(found, was, is)
		}
	}
	return after
}

func (s shape) mergeObject(live, before, after object) any {
	result := object{}
	for _, field := range property.Keys(live, after) {
		if isPin(field, live[field], after[field]) {
			result[field] = live[field]
			continue
		}
		if _, writable := s[field]; writable || s == nil || slices.Contains(othersFields, field) {
			if value := s[field].merge(live[field], before[field], after[field]); value != nil {
				result[field] = value
			}
		}
	}
	if len(result) == 0 {
		return nil
	}
	return result
}

// mergeList keeps the live order: the machine API picks pools by position.
func (s shape) mergeList(live, before, after []any) []any {
	result := []any{}
	for _, item := range live {
		was, is := entry(before, keyOf(item)), entry(after, keyOf(item))
		if is != nil || was == nil {
			result = append(result, s.merge(item, was, is))
		}
	}
	for _, item := range after {
		if entry(live, keyOf(item)) == nil {
			result = append(result, item)
		}
	}
	return result
}

func resend(value any) any {
	switch v := value.(type) {
	case object:
		result := object{}
		for field, item := range v {
			if !slices.Contains(replyOnly, field) {
				result[field] = resend(item)
			}
		}
		return result
	case []any:
		result := make([]any, len(v))
		for i, item := range v {
			result[i] = resend(item)
		}
		return result
	}
	return value
}
