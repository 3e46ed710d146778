package preflight

import (
	"cmp"
	"context"
	"net/netip"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/subnets"
)

// checkNetwork looks at an existing VNet.
func (s *inspection) checkNetwork(ctx context.Context, report *Report) error {
	n := s.Topology.Network
	if !n.Given() {
		return nil
	}
	const bootstrap, balancer = 1, 1
	need := map[string]int{n.MasterSubnet: s.Topology.ControlPlane.Replicas + bootstrap + balancer}
	need[n.WorkerSubnet] += balancer
	for _, p := range s.Topology.Workers {
		need[cmp.Or(p.Subnet, n.WorkerSubnet)] += p.Most()
	}
	// A run that has begun holds some of the addresses already.
	begun := s.find(armtype.Balancer, s.cluster.InternalBalancer()) != nil
	machines, _ := netip.ParsePrefix(s.Topology.MachineCIDR) // an invalid one contains nothing

	for _, role := range [][2]string{{"masterSubnet", n.MasterSubnet}, {"workerSubnet", n.WorkerSubnet}} {
		path, name := "network.existing."+role[0], role[1]
		id := n.SubnetID(s.client.Principal.SubscriptionID, name)
		subnet, err := stamp.Find[stamp.Subnet](ctx, s.client, id)
		if err != nil {
			return err
		}
		if subnet == nil {
			report.Problems.Addf(path, "there is no subnet %s in VNet %s of group %s", name, n.VirtualNetwork, n.ResourceGroup)
			continue
		}
		prefix := subnet.Properties.AddressPrefix
		if !machines.Contains(prefix.Addr()) || prefix.Bits() < machines.Bits() {
			report.Problems.Addf("network.machineCidr", "%s does not hold subnet %s, which is %s; set it to the VNet's range", machines, name, prefix)
		}
		if free := subnets.Usable(prefix) - len(subnet.Properties.IPConfigurations); free < need[name] && !begun {
			report.Problems.Addf(path, "%s has %d free addresses, and the cluster needs %d", name, free, need[name])
		}
		if group := subnet.Properties.NetworkSecurityGroup; group != nil {
			report.Warnings.Addf(path, "has the security group %s, which we do not change; it must admit ports 6443, 80 and 443, and all between nodes",
				armid.Name(group.ID))
		}
		if address, err := netip.ParseAddr(s.IngressAddress); err == nil && role[0] == "workerSubnet" && !begun {
			if err := s.checkIngressAddress(ctx, address, prefix, id, report); err != nil {
				return err
			}
		}
	}
	return s.require(ctx, report, string(s.client.Group(n.ResourceGroup)), []string{armtype.VirtualNetwork + "/subnets/join/action"})
}

func (s *inspection) checkIngressAddress(ctx context.Context, address netip.Addr, subnet netip.Prefix, subnetID string, report *Report) error {
	const path = "network.ingressAddress"
	if !subnets.IsUsable(subnet, address) {
		report.Problems.Addf(path, "%s is not a usable address of the worker subnet %s", address, subnet)
		return nil
	}
	type lease struct {
		Properties struct {
			PrivateIPAddress string
			Subnet           stamp.Reference
		}
	}
	type holder struct {
		Name       string
		Properties struct{ IPConfigurations, FrontendIPConfigurations []lease }
	}
	for _, resourceType := range []string{armtype.NIC, armtype.Balancer} {
		holders, err := stamp.List[holder](ctx, s.client, s.client.Subscription()+"/providers/"+resourceType)
		if err != nil {
			return err
		}
		for _, h := range holders {
			for _, l := range append(h.Properties.IPConfigurations, h.Properties.FrontendIPConfigurations...) {
				if l.Properties.PrivateIPAddress == address.String() && strings.EqualFold(l.Properties.Subnet.ID, subnetID) {
					report.Problems.Addf(path, "%s, the router's address, is in use by %s; set a free one of %s", address, h.Name, subnet)
				}
			}
		}
	}
	return nil
}
