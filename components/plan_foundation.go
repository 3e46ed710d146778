package components

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// foundation is all that stands before the first VM.
type foundation struct {
	placement Placement
	// group is what must exist before the first resource in the group.
	group   pulumi.Resource
	storage *StorageAccount
	// image is the install's, and nil once that has been deleted for a newer one. imageID is the one for new VMs.
	image     *RhcosImage
	imageID   pulumi.StringInput
	network   *Network
	balancers *ApiLoadBalancers
	dns       *PublicDns
	sets      *AvailabilitySets
	sshKey    *tls.PrivateKey
}

// foundation orders its parts only by what they need of each other, so the upload runs beside the rest.
func (p *plan) foundation(ctx *pulumi.Context) (*foundation, error) {
	f, err := p.resourceGroup(ctx)
	if err != nil {
		return nil, err
	}
	name, inGroup := p.facts.InfraID, p.protected(f.group)
	f.storage, err = NewStorageAccount(ctx, names.Cluster(name).StorageAccount(), f.placement, inGroup)
	if err != nil {
		return nil, err
	}
	if err := p.images(ctx, f, inGroup); err != nil {
		return nil, err
	}
	f.network, err = NewNetwork(ctx, name, NetworkArgs{
		Placement:       f.placement,
		MachineCIDR:     p.Network.MachineCIDR,
		SSHAllowedCIDRs: p.Network.SSHAllowedCIDRs,
		DNSServers:      p.Network.DNSServers,
		Existing:        p.Network.Existing,
	}, inGroup)
	if err != nil {
		return nil, err
	}
	f.balancers, err = NewApiLoadBalancers(ctx, name, ApiLoadBalancersArgs{
		Placement:      f.placement,
		SKU:            p.facts.LoadBalancerSKU,
		Network:        f.network,
		AllowedCIDRs:   p.Network.APIAllowedCIDRs,
		Internal:       p.Network.Internal,
		ReserveIngress: p.facts.NodeDNS,
	}, p.protected())
	if err != nil {
		return nil, err
	}
	f.dns, err = NewPublicDns(ctx, name, p.dnsArgs(f), inGroup)
	if err != nil {
		return nil, err
	}
	f.sets, err = NewAvailabilitySets(ctx, name, AvailabilitySetsArgs{
		Placement:          f.placement,
		SKU:                p.facts.LoadBalancerSKU,
		FaultDomains:       p.FaultDomains,
		MasterFaultDomains: p.facts.MasterFaultDomains,
	}, inGroup)
	if err != nil {
		return nil, err
	}
	// ARM wants an RSA key even where the nodes get the user's own.
	f.sshKey, err = tls.NewPrivateKey(ctx, name+"-ssh", &tls.PrivateKeyArgs{Algorithm: pulumi.String("RSA"), RsaBits: pulumi.Int(3072)}, inGroup)
	return f, err
}

func (p *plan) images(ctx *pulumi.Context, f *foundation, inGroup pulumi.ResourceOption) (err error) {
	if !p.site.InstallImageGone {
		f.image, err = NewRhcosImage(ctx, p.facts.InfraID, RhcosImageArgs{Placement: f.placement, Image: p.facts.Image, StorageAccountID: idOf(f.storage)}, inGroup)
		if err != nil {
			return err
		}
		f.imageID = f.image.ImageID
	}
	if p.site.BootImage != "" {
		f.imageID = f.placement.id(armtype.Image, p.site.BootImage)
	}
	return nil
}

// resourceGroup makes the first write, unless the group is somebody else's.
func (p *plan) resourceGroup(ctx *pulumi.Context) (*foundation, error) {
	placement := Placement{
		InfraID:        p.facts.InfraID,
		SubscriptionID: p.facts.SubscriptionID,
		ResourceGroup:  pulumi.String(p.facts.ResourceGroup),
		OwnerID:        p.identity.OwnerID,
		Tags:           p.Tags,
	}
	if p.facts.SharedGroup {
		return &foundation{placement: placement, group: p.root}, nil
	}
	group, err := NewResourceGroup(ctx, p.facts.ResourceGroup, placement, p.protected(p.root))
	if err != nil {
		return nil, err
	}
	placement.ResourceGroup = group.Name
	return &foundation{placement: placement, group: group}, nil
}

func (f *foundation) masterArgs(ignition pulumi.StringInput) MachineArgs {
	return MachineArgs{
		Placement:         f.placement,
		ImageID:           f.imageID,
		SubnetID:          f.network.MasterSubnetID,
		AvailabilitySetID: f.sets.MasterSetID,
		PoolIDs:           f.balancers.MasterPoolIDs,
		SecurityGroupID:   f.network.NICSecurityGroupID,
		Storage:           f.storage,
		SSHPublicKey:      f.sshKey.PublicKeyOpenssh,
		Ignition:          ignition,
	}
}

func (f *foundation) workerArgs(ignition pulumi.StringInput) MachineArgs {
	args := f.masterArgs(ignition)
	args.SubnetID = f.network.WorkerSubnetID
	args.AvailabilitySetID = f.sets.WorkerSetID
	args.PoolIDs = f.balancers.WorkerPoolIDs
	return args
}
