package components

import (
	"cmp"
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// IdentityArgs names a cluster. InfraID, ResourceGroup, LoadBalancerSKU and Image may be left empty.
type IdentityArgs struct {
	Name            string
	BaseDomain      string
	InfraID         string
	ResourceGroup   string
	LoadBalancerSKU string
	// NodeDNS says that the nodes answer for the cluster's names.
	NodeDNS bool
	// Installer is the path of openshift-install, or its name on PATH.
	Installer string
	Image     Image
	// FollowImage says that another step takes a new Image to the live cluster.
	FollowImage bool
	// Resolvers, if set, names the VMs' DNS servers. Before bootstrap is over, a change to it or to NodeDNS adds one to Facts.Restarts.
	Resolvers string
	// Assets holds, by config path, a digest of each further setting that goes into the install assets. A change counts as one to Resolvers does.
	Assets map[string]string
	// ControlPlaneFaultDomains and StampFaultDomains are those that were asked for, or zero. Facts.MasterFaultDomains follows from them.
	ControlPlaneFaultDomains int
	StampFaultDomains        int
	// Fixed holds, by config path, further settings whose change is refused once the cluster exists.
	Fixed map[string]string
}

// ElementType implements pulumi.Input.
func (IdentityArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.Identity]() }

// Identity freezes the facts that a cluster keeps for life, and gives it the
// random owner ID that is in the state before the first write to the stamp.
type Identity struct {
	pulumi.CustomResourceState

	SubscriptionID     pulumi.StringOutput    `pulumi:"subscriptionId"`
	InfraID            pulumi.StringOutput    `pulumi:"infraId"`
	ResourceGroup      pulumi.StringOutput    `pulumi:"resourceGroup"`
	Release            pulumi.StringOutput    `pulumi:"release"`
	LoadBalancerSKU    pulumi.StringOutput    `pulumi:"loadBalancerSku"`
	OwnerID            pulumi.StringOutput    `pulumi:"ownerId"`
	Image              pulumi.StringMapOutput `pulumi:"image"`
	SharedGroup        pulumi.BoolOutput      `pulumi:"sharedGroup"`
	NodeDNS            pulumi.BoolOutput      `pulumi:"nodeDns"`
	MasterFaultDomains pulumi.IntOutput       `pulumi:"masterFaultDomains"`
	Restarts           pulumi.IntOutput       `pulumi:"restarts"`
	// InstalledMasterSize is empty until the masters are first resized.
	InstalledMasterSize pulumi.StringOutput `pulumi:"installedMasterSize"`
	// SignedImageURL is the image's URL if that has a login or a query, which Image leaves out.
	SignedImageURL pulumi.StringOutput `pulumi:"signedImageUrl"`
}

// NewIdentity declares an Identity.
func NewIdentity(ctx *pulumi.Context, name string, args IdentityArgs, opts ...pulumi.ResourceOption) (*Identity, error) {
	var check checker
	check.require("Name", args.Name)
	check.require("BaseDomain", args.BaseDomain)
	if err := check.Err("in IdentityArgs"); err != nil {
		return nil, err
	}
	args.Installer = cmp.Or(args.Installer, spec.DefaultInstaller)
	identity := &Identity{}
	return identity, declare[schema.Identity](ctx, schema.TypeIdentity, name, args, identity, deleteFirst, pulumi.Composite(opts...))
}

// Facts are an Identity's outputs as plain values. OwnerID is empty in a first preview.
type Facts = spec.IdentityState

// Await blocks until the facts are known, since they decide which resources
// there are. It returns nil if they never will be, as when an empty stack is destroyed.
func (i *Identity) Await(ctx context.Context) (*Facts, error) {
	var facts schema.StoredIdentity
	var image map[string]string
	err := cmp.Or(
		await(ctx, i.SubscriptionID, &facts.SubscriptionID),
		await(ctx, i.InfraID, &facts.InfraID),
		await(ctx, i.ResourceGroup, &facts.ResourceGroup),
		await(ctx, i.Release, &facts.Release),
		await(ctx, i.LoadBalancerSKU, &facts.LoadBalancerSKU),
		await(ctx, i.OwnerID, &facts.OwnerID),
		await(ctx, i.SharedGroup, &facts.SharedGroup),
		await(ctx, i.NodeDNS, &facts.NodeDNS),
		await(ctx, i.MasterFaultDomains, &facts.MasterFaultDomains),
		await(ctx, i.Restarts, &facts.Restarts),
		await(ctx, i.InstalledMasterSize, &facts.InstalledMasterSize),
		await(ctx, i.Image, &image),
		await(ctx, i.SignedImageURL, &facts.SignedImageURL),
	)
	if err != nil || facts.InfraID == "" {
		return nil, err
	}
	facts.Image = Image{Source: image["source"], SHA256: image["sha256"], BlobURL: image["blobUrl"]}
	return new(facts.Facts()), nil
}
