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
	// Update, if it has a version, is the release to bring the cluster to.
	Update      Update
	UpdateTerms UpdateTerms
	// Layout, if set, draws a warning when it leaves the live cluster's own pods without nodes.
	Layout          Layout
	LoadBalancerSKU string
	// Timeout and UpdateTimeout are Go durations.
	Timeout, UpdateTimeout string
}

// ClusterReady waits until the ClusterVersion is available and at rest, and carries out updates.
type ClusterReady struct {
	pulumi.CustomResourceState

	Version        pulumi.StringOutput `pulumi:"version"`
	IngressAddress pulumi.StringOutput `pulumi:"ingressAddress"`
	// Kubeconfig is the admin's, and also trusts the router's CA.
	Kubeconfig pulumi.StringOutput `pulumi:"kubeconfig"`
}

type clusterReadyInputs struct {
	API                                     apiInputs
	Masters                                 []machineInputs
	Update                                  Update
	UpdateTerms                             UpdateTerms
	Layout                                  Layout
	LoadBalancerSKU, Timeout, UpdateTimeout string
}

func (clusterReadyInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.ClusterReady]() }

// NewClusterReady declares a ClusterReady. Make it depend on the worker pools.
func NewClusterReady(ctx *pulumi.Context, name string, args ClusterReadyArgs, opts ...pulumi.ResourceOption) (*ClusterReady, error) {
	inputs := clusterReadyInputs{
		API:             args.API.inputs(),
		Masters:         inputsOf(args.Masters...),
		Update:          args.Update,
		UpdateTerms:     args.UpdateTerms,
		Layout:          args.Layout,
		LoadBalancerSKU: args.LoadBalancerSKU,
		Timeout:         args.Timeout,
		UpdateTimeout:   args.UpdateTimeout,
	}
	return register[ClusterReady](ctx, spec.TypeClusterReady, name, inputs,
		pulumi.Composite(opts...), pulumi.AdditionalSecretOutputs([]string{"kubeconfig"}))
}
