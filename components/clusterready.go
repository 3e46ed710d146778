package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// ClusterReadyArgs says which cluster to wait for.
type ClusterReadyArgs struct {
	API ClusterAPI
	// Pools are waited for first, since the cluster's operators need their nodes.
	Pools []*WorkerPool
	// Masters have their serial logs read if the wait fails.
	Masters []Machine
	// Update, if it has a version, is the release to bring the cluster to.
	Update      Update
	UpdateTerms UpdateTerms
	// Certificates holds the chains that the API and the router present, as PEM, for Kubeconfig to trust.
	Certificates []string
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

// NewClusterReady declares a ClusterReady.
func NewClusterReady(ctx *pulumi.Context, name string, args ClusterReadyArgs, opts ...pulumi.ResourceOption) (*ClusterReady, error) {
	var check checker
	check.api(args.API)
	check.duration("Timeout", &args.Timeout, spec.DefaultClusterTimeout)
	check.duration("UpdateTimeout", &args.UpdateTimeout, spec.DefaultRolloutTimeout)
	if err := check.Err("in ClusterReadyArgs"); err != nil {
		return nil, err
	}
	ready := &ClusterReady{}
	return ready, declare[schema.ClusterReady](ctx, schema.TypeClusterReady, name, args, ready,
		pulumi.Composite(opts...), after(args.API.After), after(args.Pools...), secretOutputs[schema.ClusterReadyState]())
}
