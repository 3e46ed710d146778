package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

type readyStep = provider.Step[spec.ClusterReady, spec.ClusterReadyState]

func (cs *clusters) ready() provider.Resource {
	return provider.Typed[spec.ClusterReady, spec.ClusterReadyState]{
		Secrets: []string{"kubeconfig"},
		OnCreate: func(ctx context.Context, s readyStep) (state spec.ClusterReadyState, _ error) {
			api, wait, err := cs.waitOn(s.Call, s.In.API, "timeouts.cluster", s.In.Timeout)
			if err != nil {
				return state, err
			}
			err = wait.For(ctx, "the cluster's operators", func(ctx context.Context) (err error) {
				if state.Version, err = api.Installed(ctx); err != nil {
					return err
				}
				if state.IngressAddress, err = api.IngressAddress(ctx); err != nil {
					return err
				}
				state.Kubeconfig, err = api.TrustIngress(ctx, s.In.API.Kubeconfig)
				return err
			})
			return state, withFindings(ctx, s.Call, err, api, machineIDs(s.In.Masters)...)
		},
	}
}
