package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// ClusterSettingsArgs describes a live cluster's settings.
type ClusterSettingsArgs struct {
	API                    ClusterAPI
	InfraID, ResourceGroup string
	Topology               Topology
	Settings               SettingsArgs
	ConfigServer           ConfigServerArgs
	// Installed is InstallAssets.Applied.
	Installed pulumi.StringMapInput
	// Timeout, a Go duration, bounds a roll-out to all nodes.
	Timeout string
}

// ClusterSettings writes each setting that differs in the cluster, and waits until that has taken it up.
type ClusterSettings struct {
	pulumi.CustomResourceState

	// API is the one in the Args, for steps that must wait until the settings are in force.
	API ClusterAPI
}

// NewClusterSettings declares ClusterSettings.
func NewClusterSettings(ctx *pulumi.Context, name string, args ClusterSettingsArgs, opts ...pulumi.ResourceOption) (*ClusterSettings, error) {
	return newClusterSettings(ctx, name, clusterSettingsArgs{ClusterSettingsArgs: args}, opts...)
}

// clusterSettingsArgs adds what only a whole Cluster gives.
type clusterSettingsArgs struct {
	ClusterSettingsArgs
	objectArgs
}

// objectArgs is some of the administrator's objects.
type objectArgs struct {
	Objects      schema.Objects
	Sources      map[string]string
	Bootstrapped pulumi.StringInput
}

func newClusterSettings(ctx *pulumi.Context, name string, args clusterSettingsArgs, opts ...pulumi.ResourceOption) (*ClusterSettings, error) {
	var check checker
	check.api(args.API)
	check.require("InfraID", args.InfraID)
	check.require("ResourceGroup", args.ResourceGroup)
	check.topology(&args.Topology)
	check.settings(&args.Settings)
	check.require("Installed", args.Installed)
	check.duration("Timeout", &args.Timeout, spec.DefaultRolloutTimeout)
	if err := check.Err("in ClusterSettingsArgs"); err != nil {
		return nil, err
	}
	settings := &ClusterSettings{}
	settings.API = args.API.after(settings)
	return settings, declare[schema.ClusterSettings](ctx, schema.TypeClusterSettings, name, args, settings, pulumi.Composite(opts...), after(args.API.After))
}
