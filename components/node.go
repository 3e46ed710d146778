package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// step is a resource without outputs.
type step struct {
	pulumi.CustomResourceState
}

type nodeArgs struct {
	API         ClusterAPI
	Machine     Machine
	Incarnation pulumi.StringInput
	Labels      map[string]string
	Taints      []Taint
	Timeout     string
}

// newNode declares a VM's membership of the cluster. It is created after the VM and deleted before it, which is when to drain.
func newNode(ctx *pulumi.Context, name string, args nodeArgs, opts ...pulumi.ResourceOption) (*step, error) {
	args.Incarnation = args.Machine.incarnation
	node := &step{}
	return node, declare[schema.Node](ctx, schema.TypeNode, name, args, node, opts...)
}
