package components

import (
	"net/netip"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/subnets"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// NetworkArgs describes a cluster's network.
type NetworkArgs struct {
	Placement
	// MachineCIDR is halved into the master and worker subnets. It is 10.0.0.0/16 by default.
	MachineCIDR string
	// SSHAllowedCIDRs may reach port 22 where they are routed to the VNet. No node has a public address.
	SSHAllowedCIDRs []string
	// DNSServers replace the stamp's resolver in the VNet.
	DNSServers []string
	// Existing, if given, is used as it is in place of a VNet of ours.
	Existing ExistingNetwork
}

// Network is a VNet with two subnets behind one security group, which admits nothing from outside.
type Network struct {
	pulumi.ResourceState
	family

	MasterSubnetID    pulumi.StringOutput
	WorkerSubnetID    pulumi.StringOutput
	SecurityGroupName pulumi.StringOutput
	// NICSecurityGroupID is set for an existing VNet, where the group goes on each NIC and not on the subnets.
	NICSecurityGroupID pulumi.StringInput
}

// NewNetwork declares a Network.
func NewNetwork(ctx *pulumi.Context, name string, args NetworkArgs, opts ...pulumi.ResourceOption) (*Network, error) {
	var check checker
	check.placement(args.Placement)
	check.existingNetwork("Existing", args.Existing)
	if args.Existing.Given() {
		check.require("SubscriptionID", args.SubscriptionID)
	} else {
		check.network("MachineCIDR", &args.MachineCIDR, spec.DefaultMachineCIDR)
	}
	if err := check.Err("in NetworkArgs"); err != nil {
		return nil, err
	}
	n := &Network{}
	child, err := begin(ctx, "openshift-azurestack:index:Network", name, n, opts...)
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
	if e := args.Existing; e.Given() {
		n.MasterSubnetID = pulumi.String(e.SubnetID(args.SubscriptionID, e.MasterSubnet)).ToStringOutput()
		n.WorkerSubnetID = pulumi.String(e.SubnetID(args.SubscriptionID, e.WorkerSubnet)).ToStringOutput()
		n.NICSecurityGroupID = idOf(nsg)
	} else if err := n.addVirtualNetwork(ctx, logical, args, nsg, child); err != nil {
		return nil, err
	}
	return n, ctx.RegisterResourceOutputs(n, pulumi.Map{
		"masterSubnetId": n.MasterSubnetID, "workerSubnetId": n.WorkerSubnetID, "securityGroupName": n.SecurityGroupName,
	})
}

func (n *Network) addVirtualNetwork(ctx *pulumi.Context, logical names.Cluster, args NetworkArgs, nsg pulumi.CustomResource, child pulumi.ResourceOption) error {
	var dhcp network.DhcpOptionsPtrInput
	if len(args.DNSServers) > 0 {
		dhcp = network.DhcpOptionsArgs{DnsServers: pulumi.ToStringArray(args.DNSServers)}
	}
	cloud := args.cloud()
	vnet, err := network.NewVirtualNetwork(ctx, logical.VirtualNetwork(), &network.VirtualNetworkArgs{
		VirtualNetworkName: pulumi.String(cloud.VirtualNetwork()),
		ResourceGroupName:  args.ResourceGroup,
		AddressSpace:       network.AddressSpaceArgs{AddressPrefixes: pulumi.StringArray{pulumi.String(args.MachineCIDR)}},
		DhcpOptions:        dhcp,
		Tags:               args.tags(),
	}, child)
	if err != nil {
		return err
	}
	addSubnet := func(role string, prefix netip.Prefix) (pulumi.StringOutput, error) {
		subnet, err := network.NewSubnet(ctx, logical.Subnet(role), &network.SubnetArgs{
			SubnetName:           pulumi.String(cloud.Subnet(role)),
			VirtualNetworkName:   vnet.Name,
			ResourceGroupName:    args.ResourceGroup,
			AddressPrefix:        pulumi.String(prefix.String()),
			NetworkSecurityGroup: network.NetworkSecurityGroupTypeArgs{Id: idOf(nsg)},
		}, child)
		if err != nil {
			return pulumi.StringOutput{}, err
		}
		return idOf(subnet), nil
	}
	masters, workers := subnets.Split(netip.MustParsePrefix(args.MachineCIDR))
	n.MasterSubnetID, err = addSubnet(names.Master, masters)
	if err != nil {
		return err
	}
	n.WorkerSubnetID, err = addSubnet(names.Worker, workers)
	return err
}
