package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

type readyStep = provider.Step[schema.ClusterReady, schema.ClusterReadyState]

func (cs *clusters) ready() provider.Resource {
	return provider.Typed[schema.ClusterReady, schema.ClusterReadyState]{
		OnDiff:   cs.reviewCluster,
		OnCreate: cs.awaitCluster,
		OnUpdate: cs.awaitCluster,
		OnDelete: cs.recordVolumes,
	}
}

// upgradeOf leaves out a version that an earlier run has seen through.
func upgradeOf(s readyStep) cluster.Upgrade {
	upgrade := cluster.Upgrade{Terms: s.In.UpdateTerms, FormerChannel: s.Old.UpdateTerms.Channel}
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
	ctx, cancel := context.WithTimeout(ctx, previewTimeout)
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
			review.Warnings.Addf("workers", "%s (a new cluster would be refused)", shortage)
		}
	}
	if upgrade.Version == "" {
		noteOtherRelease(s.In.Update.Version, &review)
	}
	for _, warning := range review.Warnings {
		s.Warn(warning.String())
	}
	// A refusal would keep `up` from withdrawing an abandoned request. It meets the same problems once it has.
	if err := review.Problems.Err("with the update to " + upgrade.Version); err != nil && !review.Abandoned {
		return nil, err
	}
	if review.TermsDiffer {
		return &provider.Change{Path: "updateTerms"}, nil
	}
	return nil, nil
}

// noteOtherRelease is for a run that asks for no update, while the cluster has taken one from an earlier run or from somebody else.
func noteOtherRelease(wanted string, review *cluster.Review) {
	switch {
	case review.Updating && wanted != review.Target:
		review.Warnings.Addf("cluster.version", "the cluster is on its way to %s, and cannot go back; set this to %[1]s, and `up` follows the update", review.Target)
	case wanted != "" && wanted != review.Target:
		review.Warnings.Addf("cluster.version", "is %s, but the cluster is at %s; set it to that", wanted, review.Target)
	}
}

func (cs *clusters) awaitCluster(ctx context.Context, s readyStep) (schema.ClusterReadyState, error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, "timeouts.cluster", s.In.Timeout)
	if err != nil {
		return s.Out, err
	}
	state := s.Out
	observe := func(ctx context.Context) (err error) {
		state.Version, err = api.Installed(ctx)
		if err != nil {
			return err
		}
		state.IngressAddress, err = api.IngressAddress(ctx)
		if err != nil {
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
	_, wait, err = cs.waitOn(s.Call, s.In.API, rolloutTimeout, s.In.UpdateTimeout)
	if err != nil {
		return state, err
	}
	upgrade := upgradeOf(s)
	err = api.Upgrade(ctx, wait, upgrade)
	if err == nil && upgrade.Version != "" {
		err = wait.For(ctx, "the cluster's operators", observe)
	}
	return state, explain(err)
}
