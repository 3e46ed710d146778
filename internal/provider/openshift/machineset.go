package openshift

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type machineSetStep = provider.Step[schema.MachineSet, provider.None]

func (cs *clusters) machineSet() provider.Resource {
	return provider.Typed[schema.MachineSet, provider.None]{
		OnDiff:   diffMachineSet,
		OnLook:   cs.lookAtMachineSet,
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

// countOf names a set's count among the things that differ.
func countOf(set schema.MachineSet) string {
	return "the replicas of " + manifest.MachineSetOf(set).String()
}

// setChange takes back a count that was set in the cluster only once a refresh has shown it, since that removes nodes.
func setChange(ctx context.Context, s machineSetStep) (change manifest.SetChange, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return change, err
	}
	former := s.Old
	if s.Creating() {
		former = s.In
	}
	former.ProviderSpec = cmp.Or(former.ProviderSpec, s.In.ProviderSpec)
	change.KeepCount = s.Declared && !s.Creating() && !slices.Contains(s.Drift(), countOf(s.In))
	change.Former, err = manifest.MachineSet(former, c.Config.Region)
	if err != nil {
		return change, err
	}
	change.Wanted, err = manifest.MachineSet(s.In, c.Config.Region)
	return change, err
}

func (cs *clusters) lookAtMachineSet(ctx context.Context, s machineSetStep) (differing []string, _ error) {
	// A refresh has only the recorded inputs, and an older state lacks this one.
	described := s.In.ProviderSpec != ""
	s.In.ProviderSpec = cmp.Or(s.In.ProviderSpec, "{}")
	change, err := setChange(ctx, s)
	if err != nil {
		return nil, err
	}
	var patch manifest.SetPatch
	err = cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) (err error) {
		patch, err = api.CompareMachineSet(ctx, &change)
		return err
	})
	if err != nil {
		return unlessUnread(nil, err)
	}
	name := patch.String()
	if change.Live == nil {
		warnOfDrift(s.Call, name+" is missing from the cluster")
		return []string{name}, nil
	}
	fields := slices.DeleteFunc(slices.Clone(patch.Fields), func(field string) bool {
		return field == manifest.ReplicasField || !described && strings.Contains(field, ".providerSpec.")
	})
	if slices.Contains(patch.Fields, manifest.ReplicasField) && (patch.Rescaled || s.Old.Pool.Replicas == s.In.Pool.Replicas) {
		warnOfDrift(s.Call, fmt.Sprintf("%s has other replicas than the stack file's %d", name, s.In.Pool.Replicas))
		differing = append(differing, countOf(s.In))
	}
	if patch.Replicas != s.In.Pool.Replicas {
		s.Warn(fmt.Sprintf("drift: %s was scaled to %d replicas in the cluster, and the stack file has %d; this run leaves that, and `up --refresh` sets it back",
			name, patch.Replicas, s.In.Pool.Replicas))
	}
	if len(fields) == 0 {
		return differing, nil
	}
	s.Warn(name + " differs from the stack file in " + listed(fields) + "; `up` writes those")
	return append(differing, name), nil
}

func (cs *clusters) scaleMachineSet(ctx context.Context, s machineSetStep) (none provider.None, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return none, err
	}
	change, err := setChange(ctx, s)
	if err != nil {
		return none, err
	}
	err = wait.For(ctx, "MachineSet "+change.Wanted.Name, func(ctx context.Context) error { return api.ScaleMachineSet(ctx, change) })
	return none, withFindings(ctx, s.Call, err, api)
}

func (cs *clusters) removeMachineSet(ctx context.Context, s machineSetStep) error {
	api, wait, err := cs.waitToDrain(ctx, s.Call, s.In.API, s.In.Timeout)
	if err != nil {
		return err
	}
	set := manifest.MachineSetOf(s.In)
	err = wait.For(ctx, "MachineSet "+set.Name, func(ctx context.Context) error { return api.RemoveMachineSet(ctx, set) })
	return withFindings(ctx, s.Call, err, api)
}
