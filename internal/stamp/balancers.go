package stamp

import (
	"context"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// DescribeBalancers lists each probe, rule and pool in a group. A stamp has no API for a probe's verdict.
func (c *Client) DescribeBalancers(ctx context.Context, group armid.GroupID) (lines []string, _ error) {
	type part struct {
		Name       string
		Properties struct {
			Protocol, RequestPath     string
			Port, FrontendPort        int
			Probe, BackendAddressPool Reference
			BackendIPConfigurations   []Reference
		}
	}
	type balancer struct {
		Name       string
		Properties struct{ Probes, LoadBalancingRules, BackendAddressPools []part }
	}
	balancers, err := List[balancer](ctx, c, string(group)+"/providers/"+armtype.Balancer)
	for _, lb := range balancers {
		lines = append(lines, lb.Name)
		for _, probe := range lb.Properties.Probes {
			p := probe.Properties
			lines = append(lines, fmt.Sprintf("  probe %s: %s %d %s", probe.Name, p.Protocol, p.Port, p.RequestPath))
		}
		for _, rule := range lb.Properties.LoadBalancingRules {
			p := rule.Properties
			lines = append(lines, fmt.Sprintf("  rule %s: port %d to pool %s, by probe %s", rule.Name, p.FrontendPort, armid.Name(p.BackendAddressPool.ID), armid.Name(p.Probe.ID)))
		}
		for _, pool := range lb.Properties.BackendAddressPools {
			line := "  pool " + pool.Name + ":"
			for _, member := range pool.Properties.BackendIPConfigurations {
				nic, _, _ := strings.Cut(member.ID, "/ipConfigurations/")
				line = fmt.Sprint(line, " ", armid.Name(nic))
			}
			lines = append(lines, line)
		}
	}
	return lines, err
}
