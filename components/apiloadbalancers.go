package components

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// ApiLoadBalancersArgs describes the way to a cluster's API.
type ApiLoadBalancersArgs struct {
	Placement
	// SKU is SKUBasic or SKUStandard, and must be the one in the cloud provider config.
	SKU string
	// SubnetID holds the internal balancer's address.
	SubnetID pulumi.StringInput
	// SecurityGroupName is the group that the API's port is opened in.
	SecurityGroupName pulumi.StringInput
	// AllowedCIDRs limits who reaches the public API. Empty, everybody does.
	AllowedCIDRs []string
}

// ApiLoadBalancers is a public balancer for the API and egress, and an
// internal one for the API and the machine config server.
type ApiLoadBalancers struct {
	pulumi.ResourceState

	// APIAddress is what `api` resolves to, and InternalAddress what `api-int` does.
	APIAddress      pulumi.StringOutput
	InternalAddress pulumi.StringOutput
	// MasterPoolIDs and WorkerPoolIDs are the pools that each role's NICs join.
	MasterPoolIDs pulumi.StringArray
	WorkerPoolIDs pulumi.StringArray
}

// NewApiLoadBalancers declares ApiLoadBalancers.
func NewApiLoadBalancers(ctx *pulumi.Context, name string, args ApiLoadBalancersArgs, opts ...pulumi.ResourceOption) (*ApiLoadBalancers, error) {
	if args.SKU != SKUBasic && args.SKU != SKUStandard {
		return nil, fmt.Errorf("SKU: is %q; use %s or %s", args.SKU, SKUBasic, SKUStandard)
	}
	b := &ApiLoadBalancers{}
	child, err := begin(ctx, "openshift-azurestack:index:ApiLoadBalancers", name, b, opts)
	if err != nil {
		return nil, err
	}
	egress, err := b.addPublic(ctx, names.Cluster(name), args, child)
	if err != nil {
		return nil, err
	}
	if err := b.addInternal(ctx, names.Cluster(name), args, child); err != nil {
		return nil, err
	}
	// Nodes reach `api` from outside, as everybody else does.
	sources := pulumi.StringArray{pulumi.String("*")}
	if len(args.AllowedCIDRs) > 0 {
		sources = slices.Concat(egress, pulumi.ToStringArray(args.AllowedCIDRs))
	}
	if err := apiRules.allow(ctx, name, args.Placement, args.SecurityGroupName, sources, child); err != nil {
		return nil, err
	}
	return b, ctx.RegisterResourceOutputs(b, pulumi.Map{"apiAddress": b.APIAddress, "internalAddress": b.InternalAddress})
}

// addPublic returns the addresses that the nodes' own traffic leaves from.
func (b *ApiLoadBalancers) addPublic(ctx *pulumi.Context, logical names.Cluster, args ApiLoadBalancersArgs, child pulumi.ResourceOption) (egress pulumi.StringArray, _ error) {
	cloud := args.cloud()
	lb := newBalancer(args, cloud.PublicBalancer())
	api, err := newPublicIP(ctx, logical.APIAddress(), cloud.APIAddress(), args, child)
	if err != nil {
		return nil, err
	}
	b.APIAddress = api.IpAddress.Elem()
	egress = append(egress, b.APIAddress)
	lb.serve(lb.publicFrontend("public-lb-ip", api), lb.pool(cloud.PublicBalancer()), publicServices)

	// A Basic balancer has no outbound rules. Its pool's members leave through
	// its frontend, and the probe keeps API traffic off those that are workers.
	egressPool := cloud.PublicBalancer()
	if args.SKU == SKUStandard {
		outbound, err := newPublicIP(ctx, logical.OutboundAddress(), cloud.OutboundAddress(), args, child)
		if err != nil {
			return nil, err
		}
		egress, egressPool = append(egress, outbound.IpAddress.Elem()), cloud.OutboundPool()
		lb.sendOut(lb.publicFrontend("outbound-frontend", outbound), lb.pool(egressPool))
	}
	created, err := network.NewLoadBalancer(ctx, logical.PublicBalancer(), lb.args(), child)
	if err != nil {
		return nil, err
	}
	for _, pool := range lb.poolNames {
		b.MasterPoolIDs = append(b.MasterPoolIDs, poolID(created, pool))
	}
	b.WorkerPoolIDs = pulumi.StringArray{poolID(created, egressPool)}
	return egress, nil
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
