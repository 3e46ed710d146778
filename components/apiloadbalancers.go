package components

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// ApiLoadBalancersArgs describes the way to a cluster's API.
type ApiLoadBalancersArgs struct {
	Placement
	// SKU is SKUBasic or SKUStandard. It is required, since it must be the one in the cloud provider config.
	SKU string
	// Network holds the balancers. They wait for all of it, since the cluster adds frontends in either subnet.
	Network *Network
	// SubnetID holds the internal balancer's address. By default it is the Network's subnet for masters.
	SubnetID pulumi.StringInput
	// SecurityGroupName is the group that the API's port is opened in. By default it is the Network's.
	SecurityGroupName pulumi.StringInput
	// AllowedCIDRs limits who reaches the public API. Empty, everybody does.
	AllowedCIDRs []string
	// Internal gives the cluster no inbound public address.
	Internal bool
	// ReserveIngress makes the router's public IP ahead of the cluster.
	ReserveIngress bool
}

func (a *ApiLoadBalancersArgs) complete() error {
	if a.Network != nil {
		a.SubnetID = cmp.Or[pulumi.StringInput](a.SubnetID, a.Network.MasterSubnetID)
		a.SecurityGroupName = cmp.Or[pulumi.StringInput](a.SecurityGroupName, a.Network.SecurityGroupName)
	}
	var check checker
	check.placement(a.Placement)
	check.require("SubscriptionID", a.SubscriptionID)
	check.oneOf("SKU", a.SKU, SKUBasic, SKUStandard)
	check.require("SubnetID", a.SubnetID)
	if !a.Internal {
		check.require("SecurityGroupName", a.SecurityGroupName)
	}
	return check.Err("in ApiLoadBalancersArgs")
}

// ApiLoadBalancers is a public balancer for the API and egress, and an
// internal one for the API and the machine config server.
type ApiLoadBalancers struct {
	pulumi.ResourceState
	family

	// APIAddress is what `api` resolves to, and InternalAddress what `api-int` does.
	APIAddress      pulumi.StringOutput
	InternalAddress pulumi.StringOutput
	// IngressAddress is nil unless one was reserved.
	IngressAddress pulumi.StringInput
	// MasterPoolIDs and WorkerPoolIDs are the pools that each role's NICs join.
	MasterPoolIDs pulumi.StringArray
	WorkerPoolIDs pulumi.StringArray
}

// NewApiLoadBalancers declares ApiLoadBalancers.
func NewApiLoadBalancers(ctx *pulumi.Context, name string, args ApiLoadBalancersArgs, opts ...pulumi.ResourceOption) (*ApiLoadBalancers, error) {
	if err := args.complete(); err != nil {
		return nil, err
	}
	b := &ApiLoadBalancers{}
	child, err := begin(ctx, "openshift-azurestack:index:ApiLoadBalancers", name, b, pulumi.Composite(opts...), after(args.Network))
	if err != nil {
		return nil, err
	}
	if err := b.addPublic(ctx, name, args, child); err != nil {
		return nil, err
	}
	if err := b.addInternal(ctx, names.Cluster(name), args, child); err != nil {
		return nil, err
	}
	if args.Internal {
		b.APIAddress = b.InternalAddress
	}
	return b, ctx.RegisterResourceOutputs(b, pulumi.Map{"apiAddress": b.APIAddress, "internalAddress": b.InternalAddress})
}

// addPublic makes as much of a public balancer as is needed. For a private
// cluster on Basic that is none: the stamp's own NAT gives it egress.
func (b *ApiLoadBalancers) addPublic(ctx *pulumi.Context, name string, args ApiLoadBalancersArgs, child pulumi.ResourceOption) error {
	logical, cloud := names.Cluster(name), args.cloud()
	lb := newBalancer(args, cloud.PublicBalancer())
	var egress pulumi.StringArray
	if !args.Internal {
		api, err := newPublicIP(ctx, logical.APIAddress(), cloud.APIAddress(), args, child)
		if err != nil {
			return err
		}
		b.APIAddress = api.IpAddress.Elem()
		egress = append(egress, b.APIAddress)
		lb.serve(lb.publicFrontend("public-lb-ip", api), lb.pool(cloud.PublicBalancer()), publicServices)
	}
	if args.SKU == SKUStandard {
		outbound, err := newPublicIP(ctx, logical.OutboundAddress(), cloud.OutboundAddress(), args, child)
		if err != nil {
			return err
		}
		egress = append(egress, outbound.IpAddress.Elem())
		lb.sendOut(lb.publicFrontend("outbound-frontend", outbound), lb.pool(cloud.OutboundPool()))
	}
	if len(lb.poolNames) == 0 {
		return nil
	}
	options := []pulumi.ResourceOption{child}
	if args.ReserveIngress && !args.Internal {
		ingress, err := newPublicIP(ctx, logical.IngressAddress(), cloud.IngressAddress(), args, child)
		if err != nil {
			return err
		}
		// The cluster attaches it to this balancer, which must therefore go first.
		options = append(options, after(ingress))
		b.IngressAddress = ingress.IpAddress.Elem()
	}
	created, err := network.NewLoadBalancer(ctx, logical.PublicBalancer(), lb.args(), options...)
	if err != nil {
		return err
	}
	for _, pool := range lb.poolNames {
		b.MasterPoolIDs = append(b.MasterPoolIDs, poolID(created, pool))
	}
	// The last pool gives egress. A Basic balancer has no outbound rule, so there
	// it is the API's: its members leave through the frontend, and the probe keeps API traffic off workers.
	b.WorkerPoolIDs = pulumi.StringArray{b.MasterPoolIDs[len(b.MasterPoolIDs)-1]}
	if args.Internal {
		return nil
	}
	// Nodes reach `api` from outside, as everybody else does.
	sources := pulumi.StringArray{pulumi.String("*")}
	if len(args.AllowedCIDRs) > 0 {
		sources = slices.Concat(egress, pulumi.ToStringArray(args.AllowedCIDRs))
	}
	return apiRules.allow(ctx, name, args.Placement, args.SecurityGroupName, sources, child)
}

func (b *ApiLoadBalancers) addInternal(ctx *pulumi.Context, logical names.Cluster, args ApiLoadBalancersArgs, child pulumi.ResourceOption) error {
	name := args.cloud().InternalBalancer()
	lb := newBalancer(args, name)
	lb.serve(lb.privateFrontend("internal-lb-ip", args.SubnetID), lb.pool(name), internalServices)
	created, err := network.NewLoadBalancer(ctx, logical.InternalBalancer(), lb.args(), child)
	if err != nil {
		return err
	}
	b.InternalAddress = created.FrontendIPConfigurations.Index(pulumi.Int(0)).PrivateIPAddress().Elem()
	b.MasterPoolIDs = append(b.MasterPoolIDs, poolID(created, name))
	return nil
}

func newPublicIP(ctx *pulumi.Context, logical, cloud string, args ApiLoadBalancersArgs, child pulumi.ResourceOption) (*network.PublicIPAddress, error) {
	return network.NewPublicIPAddress(ctx, logical, &network.PublicIPAddressArgs{
		PublicIpAddressName:      pulumi.String(cloud),
		ResourceGroupName:        args.ResourceGroup,
		Sku:                      network.PublicIPAddressSkuArgs{Name: pulumi.String(args.SKU)},
		PublicIPAllocationMethod: pulumi.String("Static"),
		Tags:                     args.tags(),
	}, child)
}

func poolID(lb *network.LoadBalancer, pool string) pulumi.StringOutput {
	return pulumi.Sprintf("%s/backendAddressPools/%s", lb.ID(), pool)
}
