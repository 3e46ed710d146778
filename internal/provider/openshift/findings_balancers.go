package openshift

import (
	"context"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// balancer is as much of a load balancer as tells where a VM's traffic can go.
type balancer struct {
	Name       string
	SKU        struct{ Name string }
	Properties struct {
		FrontendIPConfigurations []struct {
			Properties struct {
				PrivateIPAddress string
				PublicIPAddress  *stamp.Reference
			}
		}
		BackendAddressPools []struct {
			ID         string
			Properties struct{ BackendIPConfigurations []stamp.Reference }
		}
		LoadBalancingRules, OutboundRules []balancerRule
	}
}

type balancerRule struct {
	Properties struct {
		FrontendPort        int
		BackendAddressPool  stamp.Reference
		DisableOutboundSnat bool
	}
}

type balancers []balancer

func listBalancers(ctx context.Context, c *stamp.Client, group armid.GroupID) (balancers, error) {
	return stamp.List[balancer](ctx, c, string(group)+"/providers/"+armtype.Balancer)
}

// poolsOf lists, in lower case, the pools that hold a NIC.
func (b balancer) poolsOf(nicID string) (ids []string) {
	ofNIC := func(member stamp.Reference) bool {
		return strings.HasPrefix(strings.ToLower(member.ID), strings.ToLower(nicID)+"/")
	}
	for _, pool := range b.Properties.BackendAddressPools {
		if slices.ContainsFunc(pool.Properties.BackendIPConfigurations, ofNIC) {
			ids = append(ids, strings.ToLower(pool.ID))
		}
	}
	return ids
}

func (b balancer) listsMembers() bool {
	for _, pool := range b.Properties.BackendAddressPools {
		if len(pool.Properties.BackendIPConfigurations) > 0 {
			return true
		}
	}
	return false
}

func (b balancer) serves(rule balancerRule, nicID string) bool {
	return slices.Contains(b.poolsOf(nicID), strings.ToLower(rule.Properties.BackendAddressPool.ID))
}

// rule returns the rule for a port, or nil.
func (b balancer) rule(port int) *balancerRule {
	i := slices.IndexFunc(b.Properties.LoadBalancingRules, func(r balancerRule) bool { return r.Properties.FrontendPort == port })
	if i < 0 {
		return nil
	}
	return &b.Properties.LoadBalancingRules[i]
}

// privateAddress is that of the first frontend, which is ours. It is empty for a public balancer.
func (b balancer) privateAddress() string {
	if frontends := b.Properties.FrontendIPConfigurations; len(frontends) > 0 && frontends[0].Properties.PublicIPAddress == nil {
		return frontends[0].Properties.PrivateIPAddress
	}
	return ""
}

func (b balancer) givesEgress(nicID string) bool {
	for _, rule := range b.Properties.OutboundRules {
		if b.serves(rule, nicID) {
			return true
		}
	}
	for _, rule := range b.Properties.LoadBalancingRules {
		if b.privateAddress() == "" && !rule.Properties.DisableOutboundSnat && b.serves(rule, nicID) {
			return true
		}
	}
	return false
}

// blockEgress reports whether a NIC has lost the stamp's own NAT to a Standard balancer, and no rule replaces it.
func (all balancers) blockEgress(nicID string) bool {
	behindStandard := false
	for _, b := range all {
		if b.givesEgress(nicID) {
			return false
		}
		if strings.EqualFold(b.SKU.Name, names.Standard) && len(b.poolsOf(nicID)) > 0 {
			behindStandard = true
		}
	}
	return behindStandard
}

// named returns a balancer, or nil.
func (all balancers) named(name string) *balancer {
	i := slices.IndexFunc(all, func(b balancer) bool { return strings.EqualFold(b.Name, name) })
	if i < 0 {
		return nil
	}
	return &all[i]
}
