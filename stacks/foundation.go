package stacks

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// foundation is all that stands before the first VM.
type foundation struct {
	placement components.Placement
	// claim is the last resource before the first in the group.
	claim     pulumi.Resource
	storage   *components.StorageAccount
	image     *components.RhcosImage
	network   *components.Network
	balancers *components.ApiLoadBalancers
	dns       *components.PublicDns
	sets      *components.AvailabilitySets
	sshKey    *tls.PrivateKey
}

// foundation orders its parts only by what they need of each other, so the upload runs beside the rest.
func (p *plan) foundation(ctx *pulumi.Context) (*foundation, error) {
	f, err := p.claimGroup(ctx)
	if err != nil {
		return nil, err
	}
	if f.storage, err = components.NewStorageAccount(ctx, names.Cluster(p.InfraID).StorageAccount(), f.placement, p.guarded(f.claim)); err != nil {
		return nil, err
	}
	f.image, err = components.NewRhcosImage(ctx, p.InfraID, components.RhcosImageArgs{
		Placement:        f.placement,
		Image:            p.Facts.Image,
		StorageAccountID: f.storage.ID().ToStringOutput(),
	}, p.guarded(f.claim))
	if err != nil {
		return nil, err
	}
	f.network, err = components.NewNetwork(ctx, p.InfraID, components.NetworkArgs{
		Placement:       f.placement,
		MachineCIDR:     p.Network.MachineCIDR,
		SSHAllowedCIDRs: p.Network.SSHAllowedCIDRs,
		DNSServers:      p.Network.DNSServers,
		Existing:        p.topology().Network,
	}, p.guarded(f.claim))
	if err != nil {
		return nil, err
	}
	f.balancers, err = components.NewApiLoadBalancers(ctx, p.InfraID, components.ApiLoadBalancersArgs{
		Placement:         f.placement,
		SKU:               p.LoadBalancerSKU,
		SubnetID:          f.network.MasterSubnetID,
		SecurityGroupName: f.network.SecurityGroupName,
		AllowedCIDRs:      p.Network.APIAllowedCIDRs,
		Internal:          p.topology().Internal,
		ReserveIngress:    p.NodeDNS,
	}, p.guarded(f.network))
	if err != nil {
		return nil, err
	}
	if f.dns, err = components.NewPublicDns(ctx, p.InfraID, p.dnsArgs(f), p.guarded(f.claim)); err != nil {
		return nil, err
	}
	f.sets, err = components.NewAvailabilitySets(ctx, p.InfraID, components.AvailabilitySetsArgs{
		Placement:          f.placement,
		SKU:                p.LoadBalancerSKU,
		FaultDomains:       p.Stamp.FaultDomains,
		MasterFaultDomains: p.MasterFaultDomains,
	}, p.guarded(f.claim))
	if err != nil {
		return nil, err
	}
	// ARM wants an RSA key even where the nodes get the user's own.
	f.sshKey, err = tls.NewPrivateKey(ctx, p.InfraID+"-ssh", &tls.PrivateKeyArgs{
		Algorithm: pulumi.String("RSA"),
		RsaBits:   pulumi.Int(3072),
	}, p.guarded(f.claim))
	return f, err
}

// begin runs the checks, and puts a way to undo the install into the state before its first write.
func (p *plan) begin(ctx *pulumi.Context, identity *components.Identity) (root pulumi.Resource, _ error) {
	preflight, err := components.NewPreflight(ctx, "preflight", p.preflightArgs(), p.after(identity))
	if err != nil {
		return nil, err
	}
	// Deleting first has the engine ask every resource's Diff before it replaces the root.
	return components.NewSweeper(ctx, p.InfraID+"-leftovers", p.sweeperArgs(false), p.guarded(preflight), pulumi.DeleteBeforeReplace(true))
}

// claimGroup makes the first write.
func (p *plan) claimGroup(ctx *pulumi.Context) (*foundation, error) {
	placement := components.Placement{
		InfraID:        p.InfraID,
		SubscriptionID: p.SubscriptionID,
		ResourceGroup:  pulumi.String(p.ResourceGroup),
		OwnerID:        p.ownerID,
		Tags:           p.Cluster.Tags,
	}
	if p.SharedGroup {
		return &foundation{placement: placement, claim: p.root}, nil
	}
	group, err := components.NewResourceGroup(ctx, p.ResourceGroup, placement, p.guarded(p.root))
	if err != nil {
		return nil, err
	}
	placement.ResourceGroup = group.Name
	return &foundation{placement: placement, claim: group}, nil
}

func (f *foundation) masterArgs(ignition pulumi.StringInput) components.MachineArgs {
	return components.MachineArgs{
		Placement:         f.placement,
		ImageID:           f.image.ImageID,
		SubnetID:          f.network.MasterSubnetID,
		AvailabilitySetID: f.sets.MasterSetID,
		PoolIDs:           f.balancers.MasterPoolIDs,
		SecurityGroupID:   f.network.NICSecurityGroupID,
		Storage:           f.storage,
		SSHPublicKey:      f.sshKey.PublicKeyOpenssh,
		Ignition:          ignition,
	}
}

func (f *foundation) workerArgs() components.MachineArgs {
	args := f.masterArgs(nil)
	args.SubnetID, args.AvailabilitySetID, args.PoolIDs = f.network.WorkerSubnetID, f.sets.WorkerSetID, f.balancers.WorkerPoolIDs
	return args
}
