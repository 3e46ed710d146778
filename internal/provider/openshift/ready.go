package openshift

import (
	"context"
	"errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

type readyStep = provider.Step[spec.ClusterReady, spec.ClusterReadyState]

func (cs *clusters) ready() provider.Resource {
	return provider.Typed[spec.ClusterReady, spec.ClusterReadyState]{
		Updates:  []string{"update"},
		Secrets:  []string{"kubeconfig"},
		OnDiff:   cs.checkUpdate,
		OnCreate: cs.awaitCluster,
		OnUpdate: cs.awaitCluster,
	}
}

// checkUpdate refuses at preview what the cluster would not take.
func (cs *clusters) checkUpdate(ctx context.Context, s readyStep) (*provider.Change, error) {
	update := s.In.Update
	if update == s.Old.Update || update.Version == "" {
		return nil, nil
	}
	if s.In.LoadBalancerSKU == names.Basic && installer.Release(update.Version).LoadBalancerSKU() != names.Basic {
		s.Warn("cluster.version: the load balancers stay Basic, which is unproven past 4.18")
	}
	api, err := cs.client(s.In.API)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	err = api.CheckUpdate(ctx, update)
	if _, refused := errors.AsType[cluster.RefusedError](err); err != nil && !refused {
		s.Warn("cluster.version: could not be checked against the cluster: " + err.Error())
		return nil, nil
	}
	return nil, err
}

func (cs *clusters) awaitCluster(ctx context.Context, s readyStep) (state spec.ClusterReadyState, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, "timeouts.cluster", s.In.Timeout)
	if err != nil {
		return state, err
	}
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
	// A cluster that is being updated need not be at rest first: this may be a second try.
	if s.Creating() || s.In.Update.Version == "" {
		err = wait.For(ctx, "the cluster's operators", observe)
	}
	if err == nil && s.In.Update.Version != "" {
		if _, wait, err = cs.waitOn(s.Call, s.In.API, rolloutTimeout, s.In.UpdateTimeout); err != nil {
			return state, err
		}
		err = wait.For(ctx, "the update to "+s.In.Update.Version, func(ctx context.Context) error {
			if err := api.Update(ctx, s.In.Update); err != nil {
				return err
			}
			return observe(ctx)
		})
	}
	return state, withFindings(ctx, s.Call, err, api, machineIDs(s.In.Masters)...)
}
