package openshift

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

const (
	clusterTimeout  = "timeouts.cluster"
	manifestsLedger = "manifests"
)

type manifestsStep = provider.Step[schema.Manifests, provider.None]

// manifests has no Delete: the objects go when they leave the inputs, or with the cluster.
func (cs *clusters) manifests() provider.Resource {
	return provider.Typed[schema.Manifests, provider.None]{
		OnCheck:   checkCollisions,
		OnLook:    cs.lookAtManifests,
		OnPreview: cs.previewManifests,
		OnCreate:  cs.applyManifests,
		OnUpdate:  cs.applyManifests,
	}
}

// checkCollisions lets one stand that an older program took, since an upgrade must leave `up` working.
func checkCollisions(_ context.Context, s manifestsStep) error {
	var problems problem.List
	for _, id := range slices.Sorted(maps.Keys(s.In.Collisions)) {
		_, known := s.Old.Collisions[id]
		if known || s.Creating() && !followedManifests(s.In.Installed) {
			s.Warn(s.In.Sources[id] + ": " + s.In.Collisions[id] + " (it is left out, and a new cluster would be refused)")
		} else {
			problems.Addf(s.In.Sources[id], "%s", s.In.Collisions[id])
		}
	}
	return problems.Err("with the manifests")
}

func (cs *clusters) lookAtManifests(ctx context.Context, s manifestsStep) (differing []string, _ error) {
	err := cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) error {
		plan, err := planManifests(ctx, s, api, s.Declared)
		if err == nil {
			differing = announce(s.Call, plan)
		}
		return err
	})
	if errors.Is(err, errNotRead) && len(allOf(s.In.Objects)) > 0 {
		s.Warn("could not compare the manifests with the cluster: " + err.Error())
		if !s.Declared {
			return []string{unread}, nil
		}
	}
	return unlessUnread(differing, err)
}

// previewManifests gives a create, which has no Diff, the same warnings.
func (cs *clusters) previewManifests(ctx context.Context, s manifestsStep) (none provider.None, _ error) {
	if !s.Creating() {
		return none, nil
	}
	live, err := isLive(ctx, s.Call, s.In.ResourceGroup, s.In.InfraID)
	if live {
		_, err = cs.lookAtManifests(ctx, s)
	}
	return none, err
}

func (cs *clusters) applyManifests(ctx context.Context, s manifestsStep) (none provider.None, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, clusterTimeout, s.In.Timeout)
	if err != nil {
		return none, err
	}
	if err := reach(ctx, s.Call, api, wait, s.In.API); err != nil {
		return none, err
	}
	var plan *converge.Plan
	err = wait.For(ctx, "a look at the manifests' objects", func(ctx context.Context) (err error) {
		plan, err = planManifests(ctx, s, api, false)
		return err
	})
	if err != nil {
		return none, err
	}
	announce(s.Call, plan)
	return none, withFindings(ctx, s.Call, plan.Run(ctx, wait, func() error { return nil }), api)
}

func planManifests(ctx context.Context, s manifestsStep, api *cluster.Client, review bool) (*converge.Plan, error) {
	objects := userObjects{
		wanted:       s.In.Objects,
		former:       s.Old.Objects,
		sources:      s.In.Sources,
		bootstrapped: s.In.Bootstrapped,
		fresh:        s.Creating() && followedManifests(s.In.Installed),
	}
	known, err := objects.ledger()
	if err != nil {
		return nil, cluster.RefusedError(err.Error())
	}
	plan, err := converge.Open(ctx, api, manifestsLedger, known)
	if err != nil {
		return nil, err
	}
	adopting := plan.IsFirst() && s.Creating() && !followedManifests(s.In.Installed)
	manifests, err := objects.manifests(adopting)
	if err != nil {
		return nil, cluster.RefusedError(err.Error())
	}
	if err := plan.AddManifests(ctx, manifests, review); err != nil {
		return nil, err
	}
	return plan, plan.AddRemovals(ctx)
}
