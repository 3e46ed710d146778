package components

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// family is part of every component, and lists the resources in it. Pulumi's SDK keeps such a list too, but
// enters a child from a goroutine, so whatever depends on a component just declared could miss its last children.
type family struct {
	members []pulumi.Resource
}

func (f *family) ownFamily() *family { return f }

type component interface {
	pulumi.Resource
	ownFamily() *family
}

// join is the option that makes a resource, and all below it, members.
func (f *family) join() pulumi.ResourceOption {
	return whenDeclared(func(_ string, r pulumi.Resource) { f.members = append(f.members, r) })
}

// whenDeclared is an option that reports a resource, and all below it, before its constructor returns. It changes none.
func whenDeclared(report func(token string, r pulumi.Resource)) pulumi.ResourceOption {
	return pulumi.Transformations([]pulumi.ResourceTransformation{
		func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			report(args.Type, args.Resource)
			return nil
		},
	})
}

// begin registers a component whose children have fixed names, and returns the option for them.
func begin(ctx *pulumi.Context, token, name string, c component, opts ...pulumi.ResourceOption) (child pulumi.ResourceOption, _ error) {
	child, err := registerComponent(ctx, token, name, c, opts...)
	return pulumi.Composite(child, deleteFirst), err
}

// registerComponent returns the option for a component's children.
// That gives them the component's dependencies and error hooks, which Pulumi does not pass down.
func registerComponent(ctx *pulumi.Context, token, name string, c component, opts ...pulumi.ResourceOption) (child pulumi.ResourceOption, _ error) {
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	child = pulumi.Composite(pulumi.Parent(c), c.ownFamily().join(), pulumi.DependsOn(options.DependsOn))
	for _, inputs := range options.DependsOnInputs {
		child = pulumi.Composite(child, pulumi.DependsOnInputs(inputs))
	}
	if options.Hooks != nil {
		child = pulumi.Composite(child, onError(options.Hooks.OnError...))
	}
	return child, ctx.RegisterComponentResource(token, name, c, opts...)
}

// after depends on those of the resources that are not nil, and on all that is in them.
func after[R pulumi.Resource](resources ...R) pulumi.ResourceOption {
	var given []pulumi.Resource
	for _, r := range resources {
		if isZero(r) {
			continue
		}
		given = append(given, r)
		if c, isComponent := pulumi.Resource(r).(component); isComponent {
			given = append(given, c.ownFamily().members...)
		}
	}
	return pulumi.DependsOn(given)
}
