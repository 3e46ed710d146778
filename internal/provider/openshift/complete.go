package openshift

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

type completeStep = provider.Step[schema.BootstrapComplete, provider.None]

// bootstrapComplete removes the bootstrap machine, since the engine cannot create and delete a resource in one run.
func (cs *clusters) bootstrapComplete() provider.Resource {
	return provider.Typed[schema.BootstrapComplete, provider.None]{
		OnCreate: func(ctx context.Context, s completeStep) (none provider.None, _ error) {
			c, err := s.Stamp(ctx)
			if err != nil {
				return none, err
			}
			api, wait, err := cs.waitOn(s.Call, s.In.API, "timeouts.bootstrap", s.In.Timeout)
			if err != nil {
				return none, err
			}
			if err := awaitControlPlane(ctx, api, wait, s.In.Masters); err != nil {
				return none, explainBootstrap(ctx, s, c, api, err)
			}
			if err := recordBootstrap(ctx, c, s.In.Bootstrap, names.Complete); err != nil {
				return none, err
			}
			s.Status("removing the bootstrap VM")
			return none, removeBootstrap(ctx, s.Call, s.In.Bootstrap)
		},
	}
}

func awaitControlPlane(ctx context.Context, api *cluster.Client, wait *cluster.Wait, masters []schema.Machine) error {
	// Bootstrap approves every CSR, but may stop before the masters' last.
	defer api.Admit(masters...)()
	for _, step := range []struct {
		goal  string
		probe func(context.Context) error
	}{
		{goal: "the Kubernetes API", probe: api.Answers},
		{goal: "the masters to join", probe: func(ctx context.Context) error { return api.Joined(ctx, masters...) }},
		{goal: "bootstrap to complete", probe: api.Bootstrapped},
		{goal: "etcd to drop the bootstrap member", probe: api.EtcdLeftBootstrap},
	} {
		if err := wait.For(ctx, step.goal, step.probe); err != nil {
			return err
		}
	}
	return nil
}
