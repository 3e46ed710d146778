package stacks

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// foundationTypes are those whose loss a live cluster would not survive, or only with other addresses or without its data.
var foundationTypes = []string{
	"azure-native:resources:ResourceGroup",
	"azure-native:storage:StorageAccount",
	"azure-native:compute:AvailabilitySet",
	"azure-native:compute:Image",
	"azure-native:network:LoadBalancer",
	"azure-native:network:NetworkSecurityGroup",
	"azure-native:network:PublicIPAddress",
	"azure-native:network:Subnet",
	"azure-native:network:VirtualNetwork",
	"azure-native:network:Zone",
}

// irreplaceable collects, as the components declare them, the resources that the Guard must be asked about.
type irreplaceable struct {
	foundation, machineSets []pulumi.CustomResource
}

func (r *irreplaceable) option() pulumi.ResourceOption {
	return pulumi.Transformations([]pulumi.ResourceTransformation{
		func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			declared, custom := args.Resource.(pulumi.CustomResource)
			switch {
			case custom && slices.Contains(foundationTypes, args.Type):
				r.foundation = append(r.foundation, declared)
			case custom && args.Type == spec.TypeMachineSet:
				r.machineSets = append(r.machineSets, declared)
			}
			return nil
		},
	})
}

// guard declares the last resource, and waits until the engine has answered for it, and so for all the others.
// Only the stack's own deletion gets past it: `destroy --exclude` can take the root Sweeper, but never the stack.
func (p *plan) guard(ctx *pulumi.Context, ready *components.ClusterReady) error {
	guard, err := components.NewGuard(ctx, p.InfraID, components.GuardArgs{
		ResourceGroup: p.ResourceGroup,
		InfraID:       p.InfraID,
		Foundation:    idsOf(p.irreplaceable.foundation),
		MachineSets:   idsOf(p.irreplaceable.machineSets),
	}, p.guarded(ready), pulumi.DeletedWith(stackOf(ctx)))
	if err != nil {
		return err
	}
	_, err = internals.UnsafeAwaitOutput(ctx.Context(), guard.URN())
	return err
}

// stack stands for the stack's own resource, which the SDK registers but does not hand out.
type stack struct {
	pulumi.ResourceState
	urn pulumi.URNOutput
}

func (s *stack) URN() pulumi.URNOutput { return s.urn }

func stackOf(ctx *pulumi.Context) *stack {
	urn := resource.DefaultRootStackURN(tokens.QName(ctx.Stack()), tokens.PackageName(ctx.Project()))
	return &stack{urn: pulumi.URN(urn).ToURNOutput()}
}

func idsOf(resources []pulumi.CustomResource) (ids pulumi.StringArray) {
	for _, r := range resources {
		ids = append(ids, r.ID().ToStringOutput())
	}
	return ids
}
