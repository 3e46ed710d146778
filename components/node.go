package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// step is a resource without outputs.
type step struct {
	pulumi.CustomResourceState
}

type nodeInputs struct {
	API         apiInputs
	Machine     machineInputs
	Incarnation pulumi.StringInput
	Labels      map[string]string
	Taints      []Taint
	Timeout     string
}

func (nodeInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.Node]() }

func newNode(ctx *pulumi.Context, name string, machine Machine, inputs nodeInputs, opts ...pulumi.ResourceOption) (*step, error) {
	inputs.Machine, inputs.Incarnation = inputsOf(machine)[0], machine.incarnation
	return register[step](ctx, spec.TypeNode, name, inputs, opts...)
}

// JoinConfigArgs says where new workers get their config.
type JoinConfigArgs struct {
	API ClusterAPI
	// Host is the machine config server's name or address. Fallback, if set, is used if its certificate lacks Host.
	Host     pulumi.StringInput
	Fallback string
	// Installed is InstallAssets.WorkerIgnition, for a cluster that keeps no pointer.
	Installed pulumi.StringInput
	// Joining is every pool's WorkerPoolArgs.Joining. With any, the cluster must give its pointer.
	Joining []string
	Timeout string
}

// JoinConfig is the Ignition pointer for new workers, as the live cluster has it.
type JoinConfig struct {
	pulumi.CustomResourceState

	Ignition pulumi.StringOutput `pulumi:"ignition"`
}

type joinConfigInputs struct {
	API               apiInputs
	Host, Installed   pulumi.StringInput
	Fallback, Timeout string
	Joining           []string
}

func (joinConfigInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.JoinConfig]() }

// NewJoinConfig declares a JoinConfig. Make it depend on BootstrapComplete.
func NewJoinConfig(ctx *pulumi.Context, name string, args JoinConfigArgs, opts ...pulumi.ResourceOption) (*JoinConfig, error) {
	inputs := joinConfigInputs{args.API.inputs(), args.Host, conceal(args.Installed), args.Fallback, args.Timeout, args.Joining}
	return register[JoinConfig](ctx, spec.TypeJoinConfig, name, inputs, opts...)
}
