package components

import (
	"cmp"

	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// AvailabilitySetsArgs describes how a cluster's VMs are spread over a stamp's hosts.
type AvailabilitySetsArgs struct {
	Placement
	// SKU is the load balancers'.
	SKU string
	// FaultDomains is 2 if left zero.
	FaultDomains int
	// MasterFaultDomains, if set, is for the set that holds the masters. Behind a Basic balancer that holds the workers too.
	MasterFaultDomains int
}

// AvailabilitySets is a set for each role, or one for both behind a Basic balancer, which serves only one.
type AvailabilitySets struct {
	pulumi.ResourceState
	family

	MasterSetID pulumi.StringOutput
	WorkerSetID pulumi.StringOutput
}

// NewAvailabilitySets declares AvailabilitySets.
func NewAvailabilitySets(ctx *pulumi.Context, name string, args AvailabilitySetsArgs, opts ...pulumi.ResourceOption) (*AvailabilitySets, error) {
	if err := checkPlacement(args.Placement); err != nil {
		return nil, err
	}
	s := &AvailabilitySets{}
	child, err := begin(ctx, "openshift-azurestack:index:AvailabilitySets", name, s, opts...)
	if err != nil {
		return nil, err
	}
	s.MasterSetID, err = newAvailabilitySet(ctx, name, names.Master, args, child)
	if err != nil {
		return nil, err
	}
	s.WorkerSetID = s.MasterSetID
	if args.SKU != SKUBasic {
		s.WorkerSetID, err = newAvailabilitySet(ctx, name, names.Worker, args, child)
		if err != nil {
			return nil, err
		}
	}
	return s, ctx.RegisterResourceOutputs(s, pulumi.Map{"masterSetId": s.MasterSetID, "workerSetId": s.WorkerSetID})
}

func newAvailabilitySet(ctx *pulumi.Context, name, role string, args AvailabilitySetsArgs, child pulumi.ResourceOption) (pulumi.StringOutput, error) {
	faultDomains := cmp.Or(args.FaultDomains, spec.DefaultFaultDomains)
	if role == names.Master {
		faultDomains = cmp.Or(args.MasterFaultDomains, faultDomains)
	}
	set, err := compute.NewAvailabilitySet(ctx, names.Cluster(name).AvailabilitySet(args.SKU, role), &compute.AvailabilitySetArgs{
		AvailabilitySetName:       pulumi.String(args.cloud().AvailabilitySet(args.SKU, role)),
		ResourceGroupName:         args.ResourceGroup,
		Sku:                       compute.SkuArgs{Name: pulumi.String("Aligned")}, // for managed disks
		PlatformFaultDomainCount:  pulumi.Int(faultDomains),
		PlatformUpdateDomainCount: pulumi.Int(5),
		Tags:                      args.tags(),
	}, child)
	if err != nil {
		return pulumi.StringOutput{}, err
	}
	return idOf(set), nil
}
