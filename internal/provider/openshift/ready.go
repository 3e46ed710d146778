package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

type readyStep = provider.Step[spec.ClusterReady, spec.ClusterReadyState]

func (cs *clusters) ready() provider.Resource {
	return provider.Typed[spec.ClusterReady, spec.ClusterReadyState]{
		Updates:  []string{"update", "updateTerms"},
		Secrets:  []string{"kubeconfig"},
		OnDiff:   cs.reviewCluster,
		OnCreate: cs.awaitCluster,
		OnUpdate: cs.awaitCluster,
	}
}

// upgradeOf leaves out a version that an earlier run has seen through.
func upgradeOf(s readyStep) cluster.Upgrade {
	upgrade := cluster.Upgrade{Terms: s.In.UpdateTerms, FormerTerms: s.Old.UpdateTerms}
	if s.In.Update != s.Old.Update {
		upgrade.Update = s.In.Update
	}
	return upgrade
}

// reviewCluster refuses at preview what the cluster would not take. A preview must also work without the cluster.
func (cs *clusters) reviewCluster(ctx context.Context, s readyStep) (*provider.Change, error) {
	api, err := cs.client(s.In.API)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()

	upgrade := upgradeOf(s)
	if s.In.LoadBalancerSKU == names.Basic && upgrade.Version != "" && release.Version(upgrade.Version).Minor().LoadBalancerSKU != names.Basic {
		s.Warn("cluster.version: the load balancers stay Basic, which is unproven past 4.18")
	}
	review, err := api.ReviewUpgrade(ctx, upgrade)
	if err != nil {
		s.Warn("the cluster did not answer, so its release and its workers' layout were not checked: " + err.Error())
		return nil, nil
	}
	if placement, err := api.Placement(ctx); err == nil {
		for _, shortage := range s.In.Layout.Shortages(placement) {
			review.Warnings.Addf("workers", "%s; until then the cluster is degraded, and a drain may not end", shortage)
		}
	}
	for _, warning := range review.Warnings {
		s.Warn(warning.String())
	}
	if review.Abandoned != "" {
		// No refusal may keep the update from running. It withdraws the request first, and then meets the same problems.
		s.Warn("an interrupted run left its request for " + review.Abandoned + " waiting; `up` withdraws that first")
		return &provider.Change{Path: "update"}, nil
	}
	return nil, review.Problems.Err("with the update to " + upgrade.Version)
}

func (cs *clusters) awaitCluster(ctx context.Context, s readyStep) (spec.ClusterReadyState, error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, "timeouts.cluster", s.In.Timeout)
	if err != nil {
		return s.Out, err
	}
	state := s.Out
	observe := func(ctx context.Context) (err error) {
		if state.Version, err = api.Installed(ctx); err != nil {
			return err
		}
		if state.IngressAddress, err = api.IngressAddress(ctx); err != nil {
			return err
		}
		state.Kubeconfig, err = api.TrustIngress(ctx, s.In.API.Kubeconfig)
		return err
	}
	explain := func(err error) error { return withFindings(ctx, s.Call, err, api, machineIDs(s.In.Masters)...) }

	// A live cluster need not be at rest: the update may be a second try, or the cure.
	if s.Creating() {
		if err := wait.For(ctx, "the cluster's operators", observe); err != nil {
			return state, explain(err)
		}
	}
	if _, wait, err = cs.waitOn(s.Call, s.In.API, rolloutTimeout, s.In.UpdateTimeout); err != nil {
		return state, err
	}
	upgrade := upgradeOf(s)
	err = api.Upgrade(ctx, wait, upgrade)
	if err == nil && upgrade.Version != "" {
		err = wait.For(ctx, "the cluster's operators", observe)
	}
	return state, explain(err)
}
