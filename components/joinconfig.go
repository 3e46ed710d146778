package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// JoinConfigArgs says where new workers get their config.
type JoinConfigArgs struct {
	API ClusterAPI
	// Host is the machine config server's name or address. Fallback, if set, is used if its certificate lacks Host.
	Host     pulumi.StringInput
	Fallback string
	// Installed is InstallAssets.WorkerIgnition, for a cluster that keeps no pointer.
	Installed pulumi.StringInput
	// Joining names VMs that this run creates. With any, the run waits until the cluster gives its pointer.
	// Without, the last pointer is used if the cluster does not answer at once.
	Joining []string
	Timeout string
}

// JoinConfig is the Ignition pointer for new workers, as the live cluster has it.
type JoinConfig struct {
	pulumi.CustomResourceState

	Ignition pulumi.StringOutput `pulumi:"ignition"`
}

// NewJoinConfig declares a JoinConfig.
func NewJoinConfig(ctx *pulumi.Context, name string, args JoinConfigArgs, opts ...pulumi.ResourceOption) (*JoinConfig, error) {
	var check checker
	check.api(args.API)
	check.require("Installed", args.Installed)
	check.duration("Timeout", &args.Timeout, spec.DefaultNodeTimeout)
	if err := check.Err("in JoinConfigArgs"); err != nil {
		return nil, err
	}
	if isZero(args.Host) {
		args.Host = pulumi.String("api-int." + args.API.Domain)
	}
	join := &JoinConfig{}
	return join, declare[schema.JoinConfig](ctx, schema.TypeJoinConfig, name, args, join, pulumi.Composite(opts...), after(args.API.After))
}
