package components

import (
	"fmt"
	"net/netip"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// NetworkArgs describes a cluster's network.
type NetworkArgs struct {
	Placement
	// MachineCIDR is halved into the master and worker subnets.
	MachineCIDR string
	// SSHAllowedCIDRs may reach port 22 where they are routed to the VNet. No node has a public address.
	SSHAllowedCIDRs []string
}

// Network is a VNet with two subnets behind one security group, which admits nothing from outside.
type Network struct {
	pulumi.ResourceState

	MasterSubnetID    pulumi.StringOutput
	WorkerSubnetID    pulumi.StringOutput
	SecurityGroupName pulumi.StringOutput
}

// NewNetwork declares a Network.
func NewNetwork(ctx *pulumi.Context, name string, args NetworkArgs, opts ...pulumi.ResourceOption) (*Network, error) {
	machines, err := netip.ParsePrefix(args.MachineCIDR)
	if err != nil || !machines.Addr().Is4() || machines.IsSingleIP() {
		return nil, fmt.Errorf("MachineCIDR: %q is not an IPv4 network", args.MachineCIDR)
	}
	n := &Network{}
	child, err := begin(ctx, "openshift-azurestack:index:Network", name, n, opts)
	if err != nil {
		return nil, err
	}
	logical, cloud := names.Cluster(name), args.cloud()

	// Rules and subnets are resources of their own, so that an update of their parent leaves the cluster's alone.
	nsg, err := network.NewNetworkSecurityGroup(ctx, logical.SecurityGroup(), &network.NetworkSecurityGroupArgs{
		NetworkSecurityGroupName: pulumi.String(cloud.SecurityGroup()),
		ResourceGroupName:        args.ResourceGroup,
		Tags:                     args.tags(),
	}, child)
	if err != nil {
		return nil, err
	}
	n.SecurityGroupName = nsg.Name
	if err := sshRules.allow(ctx, name, args.Placement, nsg.Name, pulumi.ToStringArray(args.SSHAllowedCIDRs), child); err != nil {
		return nil, err
	}
	vnet, err := network.NewVirtualNetwork(ctx, logical.VirtualNetwork(), &network.VirtualNetworkArgs{
		VirtualNetworkName: pulumi.String(cloud.VirtualNetwork()),
		ResourceGroupName:  args.ResourceGroup,
		AddressSpace:       network.AddressSpaceArgs{AddressPrefixes: pulumi.StringArray{pulumi.String(args.MachineCIDR)}},
		Tags:               args.tags(),
	}, child)
	if err != nil {
		return nil, err
	}
	masters, workers := names.SplitNetwork(machines)
	for _, s := range []struct {
		role   string
		prefix netip.Prefix
		id     *pulumi.StringOutput
	}{{names.Master, masters, &n.MasterSubnetID}, {names.Worker, workers, &n.WorkerSubnetID}} {
		subnet, err := network.NewSubnet(ctx, logical.Subnet(s.role), &network.SubnetArgs{
			SubnetName:           pulumi.String(cloud.Subnet(s.role)),
			VirtualNetworkName:   vnet.Name,
			ResourceGroupName:    args.ResourceGroup,
			AddressPrefix:        pulumi.String(s.prefix.String()),
			NetworkSecurityGroup: network.NetworkSecurityGroupTypeArgs{Id: idOf(nsg)},
		}, child)
		if err != nil {
			return nil, err
		}
		*s.id = idOf(subnet)
	}
	return n, ctx.RegisterResourceOutputs(n, pulumi.Map{
		"masterSubnetId": n.MasterSubnetID, "workerSubnetId": n.WorkerSubnetID, "securityGroupName": n.SecurityGroupName,
	})
}
