package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type machineSetStep = provider.Step[schema.MachineSet, provider.None]

func (cs *clusters) machineSet() provider.Resource {
	return provider.Typed[schema.MachineSet, provider.None]{
		OnDiff:   diffMachineSet,
		OnCreate: cs.scaleMachineSet,
		OnUpdate: cs.scaleMachineSet,
		OnDelete: cs.removeMachineSet,
	}
}

func diffMachineSet(_ context.Context, s machineSetStep) (*provider.Change, error) {
	if s.Old.ProviderSpec != "" && s.Old.ProviderSpec != s.In.ProviderSpec {
		return &provider.Change{Path: "providerSpec"}, nil
	}
	return labelChange(s.Old.Labels, s.In.Labels), nil
}

func (cs *clusters) scaleMachineSet(ctx context.Context, s machineSetStep) (none provider.None, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return none, err
	}
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return none, err
	}
	set, err := manifest.MachineSet(s.In, s.Old.Labels, c.Config.Region)
	if err != nil {
		return none, err
	}
	err = wait.For(ctx, "MachineSet "+set.Name, func(ctx context.Context) error { return api.ScaleMachineSet(ctx, set, s.In.Pool.Replicas) })
	return none, withFindings(ctx, s.Call, err, api)
}

func (cs *clusters) removeMachineSet(ctx context.Context, s machineSetStep) error {
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return err
	}
	set := manifest.MachineSetOf(s.In)
	err = wait.For(ctx, "MachineSet "+set.Name, func(ctx context.Context) error { return api.RemoveMachineSet(ctx, set) })
	return withFindings(ctx, s.Call, err, api)
}
