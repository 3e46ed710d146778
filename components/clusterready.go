package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// ClusterReadyArgs says which cluster to wait for.
type ClusterReadyArgs struct {
	API ClusterAPI
	// Masters have their serial logs read if the wait fails.
	Masters []Machine
	// Timeout is a Go duration.
	Timeout string
}

// ClusterReady waits until the ClusterVersion is available and at rest.
type ClusterReady struct {
	pulumi.CustomResourceState

	Version        pulumi.StringOutput `pulumi:"version"`
	IngressAddress pulumi.StringOutput `pulumi:"ingressAddress"`
	// Kubeconfig is the admin's, and also trusts the router's CA.
	Kubeconfig pulumi.StringOutput `pulumi:"kubeconfig"`
}

type clusterReadyInputs struct {
	API     apiInputs
	Masters []machineInputs
	Timeout string
}

func (clusterReadyInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.ClusterReady]() }

// NewClusterReady declares a ClusterReady. Make it depend on the worker pools.
func NewClusterReady(ctx *pulumi.Context, name string, args ClusterReadyArgs, opts ...pulumi.ResourceOption) (*ClusterReady, error) {
	return register[ClusterReady](ctx, spec.TypeClusterReady, name, clusterReadyInputs{args.API.inputs(), inputsOf(args.Masters...), args.Timeout},
		pulumi.Composite(opts...), pulumi.AdditionalSecretOutputs([]string{"kubeconfig"}))
}
