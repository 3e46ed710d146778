package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// BootstrapCompleteArgs says what to wait for.
type BootstrapCompleteArgs struct {
	API       ClusterAPI
	Bootstrap *Bootstrap
	Masters   []Machine
	// NameServers are those of a new zone, named if the masters stall.
	NameServers pulumi.StringArrayInput
	// ZoneID is the zone in which the masters look up api-int, and InternalBalancer the name of
	// the balancer behind that. Either may be left empty. They are examined if the masters stall.
	ZoneID           string
	InternalBalancer string
	// Timeout is a Go duration.
	Timeout string
}

// BootstrapComplete waits until the masters run the cluster, and then removes the bootstrap machine and its config.
type BootstrapComplete struct {
	pulumi.CustomResourceState

	// API is the one in the Args, for the steps that need a cluster which runs by itself.
	API ClusterAPI
}

// NewBootstrapComplete declares a BootstrapComplete.
func NewBootstrapComplete(ctx *pulumi.Context, name string, args BootstrapCompleteArgs, opts ...pulumi.ResourceOption) (*BootstrapComplete, error) {
	var check checker
	check.api(args.API)
	check.require("Bootstrap", args.Bootstrap)
	check.require("Masters", args.Masters)
	check.duration("Timeout", &args.Timeout, spec.DefaultBootstrapTimeout)
	if err := check.Err("in BootstrapCompleteArgs"); err != nil {
		return nil, err
	}
	complete := &BootstrapComplete{}
	complete.API = args.API.after(complete)
	return complete, declare[schema.BootstrapComplete](ctx, schema.TypeBootstrapComplete, name, args, complete, opts...)
}
