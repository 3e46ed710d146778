package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

type readyStep = provider.Step[schema.ClusterReady, schema.ClusterReadyState]

func (cs *clusters) ready() provider.Resource {
	return provider.Typed[schema.ClusterReady, schema.ClusterReadyState]{
		OnDiff:   cs.reviewCluster,
		OnLook:   cs.lookAtCluster,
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

// reviewCluster refuses at preview what the cluster would not take.
func (cs *clusters) reviewCluster(ctx context.Context, s readyStep) (*provider.Change, error) {
	upgrade := upgradeOf(s)
	if s.In.LoadBalancerSKU == names.Basic && upgrade.Version != "" && release.Version(upgrade.Version).Minor().LoadBalancerSKU != names.Basic {
		s.Warn("cluster.version: the load balancers stay Basic, which is unproven past 4.18")
	}
	var review cluster.Review
	var placement spec.Placement
	err := cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) (err error) {
		review, err = api.ReviewUpgrade(ctx, upgrade)
		if err != nil {
			return err
		}
		placement, err = api.Placement(ctx)
		return err
	})
	if upgrade.Version != "" && (upgrade.Version != review.Target || review.Updating) {
		warnOfReboots(s.Call, "every node", "the update to "+upgrade.Version)
	}
	if err != nil {
		s.Warn("the cluster did not answer, so its release and its workers' layout were not checked: " + err.Error())
		return nil, nil //nolint:nilerr // a preview must also work without the cluster
	}
	for _, shortage := range s.In.Layout.Shortages(placement) {
		review.Warnings.Addf("workers", "%s (a new cluster would be refused)", shortage)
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

// lookAtCluster reports what no `up` can repair. Only a refresh takes a master without a Node for a difference.
func (cs *clusters) lookAtCluster(ctx context.Context, s readyStep) (differing []string, _ error) {
	err := cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) error {
		degraded, err := api.DegradedOperators(ctx)
		if err != nil {
			return err
		}
		for _, line := range degraded {
			s.Warn(line)
		}
		differing = nil
		for _, master := range s.In.Masters {
			node := kube.Nodes.Named(armid.Name(master.ID))
			live, err := api.Read(ctx, node.Key)
			if err != nil {
				return err
			}
			if live == nil {
				s.Warn("drift: " + node.String() + ` is missing from the cluster; restart its VM, and it registers again, or see "A lost master" in docs/masters.md`)
				differing = append(differing, node.String())
			}
		}
		return nil
	})
	if s.Declared {
		differing = nil
	}
	return unlessUnread(differing, err)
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
	api, wait, err := cs.waitOn(s.Call, s.In.API, clusterTimeout, s.In.Timeout)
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
		state.Kubeconfig, err = api.TrustIngress(ctx, s.In.API.Kubeconfig, s.In.Certificates...)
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
	if s.Creating() {
		err = wait.For(ctx, "etcd's encryption", api.Encrypted)
	} else {
		err = wait.For(ctx, "the router's CA", func(ctx context.Context) (err error) {
			state.Kubeconfig, err = api.TrustIngress(ctx, s.In.API.Kubeconfig, s.In.Certificates...)
			return err
		})
	}
	if err != nil {
		return state, explain(err)
	}
	upgrade := upgradeOf(s)
	err = api.Upgrade(ctx, wait, upgrade)
	if err == nil && upgrade.Version != "" {
		err = wait.For(ctx, "the cluster's operators", observe)
	}
	return state, explain(err)
}
