package openshift

import (
	"context"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type placementStep = provider.Step[schema.InfraPlacement, provider.None]

// infraPlacement patches objects that their operators create, so it waits for them.
func (cs *clusters) infraPlacement() provider.Resource {
	onInfra := func(ctx context.Context, s placementStep) (provider.None, error) {
		return provider.None{}, cs.place(ctx, s.Call, s.In, true)
	}
	return provider.Typed[schema.InfraPlacement, provider.None]{
		OnLook:   cs.lookAtPlacement,
		OnCreate: onInfra,
		OnUpdate: onInfra,
		OnDelete: func(ctx context.Context, s placementStep) error { return cs.place(ctx, s.Call, s.In, false) },
	}
}

func (cs *clusters) lookAtPlacement(ctx context.Context, s placementStep) (differing []string, _ error) {
	patches, err := manifest.InfraPlacement(s.In, true)
	if err != nil || !slices.Equal(s.Old.Taints, s.In.Taints) {
		return nil, err
	}
	err = cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) error {
		differing = nil
		for _, patch := range patches {
			live, err := api.Read(ctx, patch.Key)
			if err != nil {
				return err
			}
			// Its operator makes a missing one again, and the next look then finds that.
			if fields, _ := manifest.Differences(live, patch.JSON); len(fields) > 0 {
				warnOfDrift(s.Call, patch.String()+" was changed in the cluster, in "+listed(fields))
				differing = append(differing, patch.String())
			}
		}
		return nil
	})
	return unlessUnread(differing, err)
}

func (cs *clusters) place(ctx context.Context, call *provider.Call, in schema.InfraPlacement, onInfra bool) error {
	api, wait, err := cs.waitOn(call, in.API, clusterTimeout, in.Timeout)
	if err != nil {
		return err
	}
	patches, err := manifest.InfraPlacement(in, onInfra)
	if err != nil {
		return err
	}
	return wait.For(ctx, "the router and the registry to move", func(ctx context.Context) error {
		for _, patch := range patches {
			if err := api.Patch(ctx, patch); err != nil {
				return err
			}
		}
		return nil
	})
}
