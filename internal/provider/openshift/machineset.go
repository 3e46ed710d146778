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
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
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
	// Which of the cluster's own images a set has is for the look to say.
	cluster := names.Cluster(s.In.InfraID)
	if s.Old.ProviderSpec != "" && manifest.WithBootImage(s.Old.ProviderSpec, cluster, "") != manifest.WithBootImage(s.In.ProviderSpec, cluster, "") {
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
	s.In.ProviderSpec, err = withNewestImage(ctx, c, s.In)
	if err != nil {
		return change, err
	}
	s.In.Labels = labelsOf(s.In)
	former := s.Old
	if s.Creating() {
		former = s.In
	}
	former.ProviderSpec = cmp.Or(former.ProviderSpec, s.In.ProviderSpec)
	change.KeepCount = s.Declared && !s.Creating() && !slices.Contains(s.Drift(), countOf(s.In))
	was, is := former.Pool, s.In.Pool
	change.Resized = !strings.EqualFold(was.VMSize, is.VMSize) || was.DiskSizeGB != is.DiskSizeGB || was.DiskType != is.DiskType
	change.Autoscale = is.Autoscale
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
		if err := requireDataDiskSupport(ctx, api, s.In); err != nil {
			return err
		}
		differing, err = api.CompareAutoscaler(ctx, manifest.MachineSetOf(s.In), s.In.Pool.Autoscale)
		if err != nil {
			return err
		}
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
	if s.Old.Pool.Autoscale == s.In.Pool.Autoscale {
		for _, object := range differing {
			warnOfDrift(s.Call, object+" differs from the stack file")
		}
	}
	differing = slices.Concat(differing, lookAtCount(s, patch), lookAtRoll(s, patch))
	if len(fields) == 0 {
		return differing, nil
	}
	s.Warn(name + " differs from the stack file in " + listed(fields) + "; `up` writes those")
	return append(differing, name), nil
}

func lookAtCount(s machineSetStep, patch manifest.SetPatch) (differing []string) {
	pool := s.In.Pool
	edited := s.Old.Pool.Least() != pool.Least() || s.Old.Pool.Autoscaled() != pool.Autoscaled()
	if slices.Contains(patch.Fields, manifest.ReplicasField) && (patch.Rescaled || !edited) {
		warnOfDrift(s.Call, fmt.Sprintf("%s has other replicas than the stack file's %d", patch, pool.Least()))
		differing = append(differing, countOf(s.In))
	}
	if patch.Replicas != pool.Replicas && !pool.Autoscaled() {
		s.Warn(fmt.Sprintf("drift: %s was scaled to %d replicas in the cluster, and the stack file has %d; this run leaves that, and `up --refresh` sets it back",
			patch, patch.Replicas, pool.Replicas))
	}
	return differing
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
	change.Capacity, err = capacityOf(ctx, s)
	if err != nil {
		return none, err
	}
	newWait := func() *cluster.Wait { return new(*wait) }
	if err := convergeMachineSet(ctx, api, s.In, change, newWait); err != nil {
		return none, withFindings(ctx, s.Call, err, api)
	}
	return none, requireDataDisks(ctx, s, api, newWait())
}

func convergeMachineSet(ctx context.Context, api *cluster.Client, in schema.MachineSet, change manifest.SetChange, newWait func() *cluster.Wait) error {
	set := manifest.MachineSetOf(in)
	goal := "MachineSet " + set.Name
	var patch manifest.SetPatch
	err := newWait().For(ctx, goal, func(ctx context.Context) (err error) {
		if err := requireDataDiskSupport(ctx, api, in); err != nil {
			return err
		}
		// An autoscaler that is to go must not undo our count, and one that is to come needs the set.
		if !in.Pool.Autoscaled() {
			if err := api.Autoscale(ctx, set, spec.Autoscale{}); err != nil {
				return err
			}
		}
		patch, err = api.WriteMachineSet(ctx, change)
		if err != nil || !in.Pool.Autoscaled() {
			return err
		}
		return api.Autoscale(ctx, set, in.Pool.Autoscale)
	})
	if err != nil {
		return err
	}
	if patch.Rolls {
		if err := api.RollMachineSet(ctx, set, in.Pool.AtOnce(), newWait); err != nil {
			return err
		}
	}
	// The set itself now records what we have asked of it.
	change.Resized = false
	return newWait().For(ctx, goal, func(ctx context.Context) error { return api.ScaleMachineSet(ctx, change) })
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
