package components

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// IdentityArgs names a cluster. InfraID, ResourceGroup, LoadBalancerSKU and Image may be left empty.
type IdentityArgs struct {
	Name            string
	BaseDomain      string
	InfraID         string
	ResourceGroup   string
	LoadBalancerSKU string
	// Installer is the path of openshift-install, or its name on PATH.
	Installer string
	Image     Image
	// Fixed holds, by config path, further settings whose change is refused once the cluster exists.
	Fixed map[string]string
}

// ElementType implements pulumi.Input.
func (IdentityArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Identity]() }

// Identity freezes the facts that a cluster keeps for life, and gives it the
// random owner ID that is in the state before the first write to the stamp.
type Identity struct {
	pulumi.CustomResourceState

	SubscriptionID  pulumi.StringOutput    `pulumi:"subscriptionId"`
	InfraID         pulumi.StringOutput    `pulumi:"infraId"`
	ResourceGroup   pulumi.StringOutput    `pulumi:"resourceGroup"`
	Release         pulumi.StringOutput    `pulumi:"release"`
	LoadBalancerSKU pulumi.StringOutput    `pulumi:"loadBalancerSku"`
	OwnerID         pulumi.StringOutput    `pulumi:"ownerId"`
	Image           pulumi.StringMapOutput `pulumi:"image"`
}

// NewIdentity declares an Identity.
func NewIdentity(ctx *pulumi.Context, name string, args IdentityArgs, opts ...pulumi.ResourceOption) (*Identity, error) {
	return register[Identity](ctx, spec.TypeIdentity, name, args, opts...)
}

// Facts are an Identity's outputs as plain values. OwnerID is empty in a first preview.
type Facts = spec.IdentityState

// Await blocks until the facts are known, since they decide which resources
// there are. It returns nil if they never will be, as when an empty stack is destroyed.
func (i *Identity) Await(ctx context.Context) (*Facts, error) {
	var facts Facts
	for target, output := range map[*string]pulumi.StringOutput{
		&facts.SubscriptionID:  i.SubscriptionID,
		&facts.InfraID:         i.InfraID,
		&facts.ResourceGroup:   i.ResourceGroup,
		&facts.Release:         i.Release,
		&facts.LoadBalancerSKU: i.LoadBalancerSKU,
		&facts.OwnerID:         i.OwnerID,
		&facts.Image.Source:    i.Image.MapIndex(pulumi.String("source")),
		&facts.Image.SHA256:    i.Image.MapIndex(pulumi.String("sha256")),
		&facts.Image.BlobURL:   i.Image.MapIndex(pulumi.String("blobUrl")),
	} {
		result, err := internals.UnsafeAwaitOutput(ctx, output)
		if err != nil {
			return nil, err
		}
		*target, _ = result.Value.(string)
	}
	if facts.InfraID == "" {
		return nil, nil
	}
	return &facts, nil
}
