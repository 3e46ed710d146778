package components

import (
	"cmp"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// InstallAssetsArgs is read once, when the assets are made.
type InstallAssetsArgs struct {
	// Installer is the path of openshift-install, which must be of this Release.
	Installer     string
	Release       string
	InfraID       string
	ResourceGroup string
	Topology      Topology
	Settings      SettingsArgs
	// Manifests holds further ones, by file name. They are kept secret.
	Manifests pulumi.StringMap
	// MirrorResources holds those that oc-mirror wrote. The bootstrap machine goes only by the mirrors in the Settings.
	MirrorResources pulumi.StringMap
	// Registry is storage for the image registry. Without it, the operator makes its own.
	Registry RegistryStorageArgs
	// Restarts is Facts.Restarts. Alone among these, its change makes new assets, which a live cluster refuses.
	Restarts int
}

// ElementType implements pulumi.Input.
func (InstallAssetsArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.InstallAssets]() }

// InstallAssets is one run of openshift-install. Its results live in the
// state, so that any machine with the state can run the next operation.
type InstallAssets struct {
	pulumi.CustomResourceState

	ClusterID         pulumi.StringOutput    `pulumi:"clusterId"`
	CreatedAt         pulumi.StringOutput    `pulumi:"createdAt"`
	BootstrapIgnition pulumi.StringOutput    `pulumi:"bootstrapIgnition"`
	MasterIgnition    pulumi.StringOutput    `pulumi:"masterIgnition"`
	WorkerIgnition    pulumi.StringOutput    `pulumi:"workerIgnition"`
	Kubeconfig        pulumi.StringOutput    `pulumi:"kubeconfig"`
	KubeadminPassword pulumi.StringOutput    `pulumi:"kubeadminPassword"`
	RootCACertificate pulumi.StringOutput    `pulumi:"rootCaCertificate"`
	RootCAKey         pulumi.StringOutput    `pulumi:"rootCaKey"`
	Applied           pulumi.StringMapOutput `pulumi:"applied"`
}

// NewInstallAssets declares InstallAssets.
func NewInstallAssets(ctx *pulumi.Context, name string, args InstallAssetsArgs, opts ...pulumi.ResourceOption) (*InstallAssets, error) {
	var check checker
	check.require("Release", args.Release)
	check.require("InfraID", args.InfraID)
	check.require("ResourceGroup", args.ResourceGroup)
	check.topology(&args.Topology)
	check.settings(&args.Settings)
	if err := check.Err("in InstallAssetsArgs"); err != nil {
		return nil, err
	}
	args.Installer = cmp.Or(args.Installer, spec.DefaultInstaller)
	assets := &InstallAssets{}
	return assets, declare[schema.InstallAssets](ctx, schema.TypeInstallAssets, name, args, assets,
		pulumi.Composite(opts...), secretOutputs[schema.InstallAssetsState]())
}
