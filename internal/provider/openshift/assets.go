package openshift

import (
	"context"
	"fmt"
	"maps"
	"reflect"

	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

type assetsStep = provider.Step[schema.InstallAssets, schema.InstallAssetsState]

// installAssets reads its inputs once: new assets would be a new cluster.
// Only Identity asks for that, when an unfinished install has to begin again.
func installAssets() provider.Resource {
	return provider.Typed[schema.InstallAssets, schema.InstallAssetsState]{
		OnCheck:  checkAssets,
		OnDiff:   warnOfStaleAssets,
		OnCreate: generateAssets,
		OnDelete: func(ctx context.Context, s assetsStep) error {
			if !s.Partial() {
				return nil
			}
			return s.RefuseIfLive(ctx, s.In.ResourceGroup, names.Cluster(s.In.InfraID),
				"refusing to forget the install assets of a live cluster: they hold its only admin credentials")
		},
	}
}

func checkAssets(ctx context.Context, s assetsStep) error {
	if !s.Creating() {
		return nil
	}
	err := s.RefuseIfLive(ctx, s.In.ResourceGroup, names.Cluster(s.In.InfraID),
		"refusing to regenerate the install assets of a live cluster: they hold its only admin credentials; "+
			`if a destroy has dropped them from the state, see "Take back a destroy" in docs/operations.md`)
	if err != nil {
		return err
	}
	return checkInstaller(ctx, s.In.Installer, s.In.Release)
}

// warnOfStaleAssets is for a program, or a state, whose Identity does not know what went into the assets.
func warnOfStaleAssets(ctx context.Context, s assetsStep) (*provider.Change, error) {
	was, is := s.Old.Settings, s.In.Settings
	same := was.PullSecret == is.PullSecret && reflect.DeepEqual(was.Proxy, is.Proxy) && reflect.DeepEqual(was.Mirrors, is.Mirrors)
	if same && maps.Equal(s.Old.Manifests, s.In.Manifests) || s.Old.Restarts != s.In.Restarts {
		return nil, nil
	}
	live, err := isLive(ctx, s.Call, s.In.ResourceGroup, s.In.InfraID)
	if err == nil && !live {
		s.Warn(fmt.Sprintf("the install assets are older than the stack file, and a change reaches the cluster only after bootstrap; "+
			"if that is stalled, renew them with `%s`", renewAssetsCommand(s.Call)))
	}
	return nil, err
}

// checkInstaller must pass before a renewal deletes the old assets, and the machines that were made from them.
func checkInstaller(ctx context.Context, path, began string) error {
	release, err := installer.Installer{Path: path}.Release(ctx)
	if err == nil && string(release) != began {
		return fmt.Errorf("cluster.installer: is %s, but this install began with %s; use that one, or destroy and begin again", release, began)
	}
	return err
}

func generateAssets(ctx context.Context, s assetsStep) (assets schema.InstallAssetsState, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return assets, err
	}
	if err := checkInstaller(ctx, s.In.Installer, s.In.Release); err != nil {
		return assets, err
	}
	description := describeCluster(c, s.In.InfraID, s.In.ResourceGroup, s.In.Topology, s.In.Settings)
	description.RouterPublicIP, err = routerPublicIP(ctx, c, description)
	if err != nil {
		return assets, err
	}
	description.Registry = s.In.Registry
	s.Status("running openshift-install " + s.In.Release)
	return installer.Installer{Path: s.In.Installer}.Generate(ctx, installer.Request{
		Cluster:         description,
		Manifests:       s.In.Manifests,
		MirrorResources: s.In.MirrorResources,
	})
}

func describeCluster(c *stamp.Client, infraID, group string, topology spec.Topology, settings schema.Settings) manifest.Cluster {
	return manifest.Cluster{
		InfraID: infraID, ResourceGroup: group, Topology: topology, Settings: settings,
		Stamp: c.Config, Endpoints: c.Endpoints, Deployer: c.Principal,
	}
}
