package preflight

import (
	"context"
	"net/netip"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/subnets"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// checkPoolSubnets also runs on a live cluster, since a pool can come at any time.
func (s *inspection) checkPoolSubnets(ctx context.Context, report *Report) error {
	n := s.Topology.Network
	machines, _ := netip.ParsePrefix(s.Topology.MachineCIDR) // an invalid one contains nothing
	for _, p := range s.pools() {
		if p.Subnet == "" {
			continue
		}
		path := p.path + ".subnet"
		subnet, err := stamp.Find[stamp.Subnet](ctx, s.client, n.SubnetID(s.client.Principal.SubscriptionID, p.Subnet))
		if err != nil {
			return err
		}
		if subnet == nil {
			report.Problems.Addf(path, "there is no subnet %s in VNet %s of group %s", p.Subnet, n.VirtualNetwork, n.ResourceGroup)
			continue
		}
		prefix := subnet.Properties.AddressPrefix
		if !machines.Contains(prefix.Addr()) || prefix.Bits() < machines.Bits() {
			report.Problems.Addf(path, "%s is %s, outside network.machineCidr %s, which every node must be in", p.Subnet, prefix, machines)
		}
		if free, need := subnets.Usable(prefix)-len(subnet.Properties.IPConfigurations), s.addressesNeeded(p.Subnet, subnet); need > free {
			report.Problems.Addf(path, "%s has %d free addresses, and the pools in it need %d", p.Subnet, free, need)
		}
		if group := subnet.Properties.NetworkSecurityGroup; group != nil && s.nodesIn(p.Pool, subnet) == 0 {
			report.Warnings.Addf(path, "has the security group %s, which we do not change; it must admit all between nodes", armid.Name(group.ID))
		}
	}
	return nil
}

// addressesNeeded counts the nodes that have yet to come to a subnet.
func (s *inspection) addressesNeeded(name string, subnet *stamp.Subnet) (need int) {
	for _, p := range s.Topology.Workers {
		if strings.EqualFold(p.Subnet, name) {
			need += max(0, p.Most()-s.nodesIn(p, subnet))
		}
	}
	return need
}

func (s *inspection) nodesIn(p spec.Pool, subnet *stamp.Subnet) (count int) {
	for _, holder := range subnet.Properties.IPConfigurations {
		nic := strings.ToLower(armid.Name(armid.Parent(holder.ID)))
		if s.isIn(p, strings.TrimSuffix(nic, names.NIC(""))) {
			count++
		}
	}
	return count
}
