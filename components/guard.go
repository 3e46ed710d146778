package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type guardArgs struct {
	ResourceGroup, InfraID  string
	Foundation, MachineSets pulumi.StringArray
}

// guard declares a resource that refuses to be deleted while its cluster is live. The engine deletes
// dependents first, so a destroy of any part that it depends on ends there, before that part is deleted.
func (p *plan) guard(ctx *pulumi.Context, name string, cluster *Cluster, parts ...pulumi.Resource) (*step, error) {
	// `destroy --exclude` can take the root Sweeper, but never the Cluster or the stack that hold what is excluded.
	var goesWith pulumi.Resource = stackOf(ctx)
	if p.Removable {
		goesWith = cluster
	}
	args := guardArgs{
		ResourceGroup: p.facts.ResourceGroup,
		InfraID:       p.facts.InfraID,
		Foundation:    idsOf(p.irreplaceable.foundation),
		MachineSets:   idsOf(p.irreplaceable.machineSets),
	}
	guard := &step{}
	return guard, declare[schema.Guard](ctx, schema.TypeGuard, name, args, guard, p.protected(parts...), pulumi.DeletedWith(goesWith))
}

// irreplaceable collects, as the components declare them, the resources that the guard must be asked about.
type irreplaceable struct {
	foundation, machineSets []pulumi.CustomResource
}

func (r *irreplaceable) option() pulumi.ResourceOption {
	return whenDeclared(func(token string, member pulumi.Resource) {
		declared, custom := member.(pulumi.CustomResource)
		switch {
		case custom && armtype.WithToken(token).Guard != armtype.Unguarded:
			r.foundation = append(r.foundation, declared)
		case custom && token == schema.TypeMachineSet:
			r.machineSets = append(r.machineSets, declared)
		}
	})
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
		ids = append(ids, idOf(r))
	}
	return ids
}
