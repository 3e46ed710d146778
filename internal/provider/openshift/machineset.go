package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

type machineSetStep = provider.Step[spec.MachineSet, provider.None]

func (cs *clusters) machineSet() provider.Resource {
	scale := func(ctx context.Context, s machineSetStep) (provider.None, error) {
		return provider.None{}, cs.driveMachineSet(ctx, s, s.In.Pool.Replicas, false)
	}
	return provider.Typed[spec.MachineSet, provider.None]{
		Updates: []string{"pool", "labels", "taints"},
		OnDiff: func(_ context.Context, s machineSetStep) (*provider.Change, error) {
			return labelChange(s.Old.Labels, s.In.Labels), nil
		},
		OnCreate: scale,
		OnUpdate: scale,
		// Scaled to nothing first, so that the cluster has drained its nodes when this returns.
		OnDelete: func(ctx context.Context, s machineSetStep) error { return cs.driveMachineSet(ctx, s, 0, true) },
	}
}

func (cs *clusters) driveMachineSet(ctx context.Context, s machineSetStep, replicas int, remove bool) error {
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return err
	}
	s.In.Pool.Replicas = replicas
	set, err := manifest.MachineSet(s.In, s.Old.Labels, c.Config.Region)
	if err != nil {
		return err
	}
	err = wait.For(ctx, "MachineSet "+set.Name, func(ctx context.Context) error {
		if err := api.ScaleMachineSet(ctx, set, replicas); err != nil || !remove {
			return err
		}
		return api.Delete(ctx, set.Path())
	})
	return withFindings(ctx, s.Call, err, api)
}

type placementStep = provider.Step[spec.InfraPlacement, provider.None]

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
	return provider.Typed[spec.InfraPlacement, provider.None]{
		Updates:  []string{"taints"},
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
