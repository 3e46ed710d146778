package stacks

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// formerNames holds, by type, the names that resources had before they took the Cluster's.
var formerNames = map[string]string{
	"pulumi:providers:azure-native": "stamp",
	"pulumi:providers:openshift":    "stamp",
	"pulumi:providers:tls":          "stamp",
	schema.TypeIdentity:             "identity",
	schema.TypePreflight:            "preflight",
}

// formerURNs lets the Cluster's children be found in a state from before it was their parent. The engine derives the aliases of their own children.
func formerURNs() pulumi.ResourceOption {
	return pulumi.Transformations([]pulumi.ResourceTransformation{
		func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			options, err := pulumi.NewResourceOptions(args.Opts...)
			if err != nil {
				return nil // the registration reports it
			}
			if _, isChild := options.Parent.(*components.Cluster); !isChild {
				return nil
			}
			former := pulumi.Alias{Name: pulumi.String(cmp.Or(formerNames[args.Type], args.Name)), NoParent: pulumi.Bool(true)}
			return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(slices.Clone(args.Opts), pulumi.Aliases([]pulumi.Alias{former}))}
		},
	})
}
