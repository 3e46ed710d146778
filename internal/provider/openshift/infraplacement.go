package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type placementStep = provider.Step[schema.InfraPlacement, provider.None]

// infraPlacement patches objects that their operators create, so it waits for them.
func (cs *clusters) infraPlacement() provider.Resource {
	place := func(ctx context.Context, s placementStep, onInfra bool) error {
		api, wait, err := cs.waitOn(s.Call, s.In.API, "timeouts.cluster", s.In.Timeout)
		if err != nil {
			return err
		}
		patches, err := manifest.InfraPlacement(s.In, onInfra)
		if err != nil {
			return err
		}
		return wait.For(ctx, "the router and the registry to move", func(ctx context.Context) error { return patchAll(ctx, api, patches) })
	}
	onInfra := func(ctx context.Context, s placementStep) (provider.None, error) {
		return provider.None{}, place(ctx, s, true)
	}
	return provider.Typed[schema.InfraPlacement, provider.None]{
		OnCreate: onInfra,
		OnUpdate: onInfra,
		OnDelete: func(ctx context.Context, s placementStep) error { return place(ctx, s, false) },
	}
}

func patchAll(ctx context.Context, api *cluster.Client, patches []manifest.Object) error {
	for _, patch := range patches {
		if err := api.Patch(ctx, patch); err != nil {
			return err
		}
	}
	return nil
}
