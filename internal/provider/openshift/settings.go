package openshift

import (
	"context"
	"errors"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

const rolloutTimeout = "timeouts.rollout"

type settingsStep = provider.Step[schema.ClusterSettings, schema.ClusterSettingsState]

// settings looks at the cluster in every run. That also shows a secret which has changed in the environment, as no input does.
func (cs *clusters) settings() provider.Resource {
	return provider.Typed[schema.ClusterSettings, schema.ClusterSettingsState]{
		OnLook:    cs.lookAtSettings,
		OnPreview: cs.previewSettings,
		OnCreate:  cs.applySettings,
		OnUpdate:  cs.applySettings,
	}
}

func (cs *clusters) lookAtSettings(ctx context.Context, s settingsStep) (differing []string, _ error) {
	if losesLastWorker(s) {
		s.Warn("workers: with none left, the masters become schedulable before the last is drained, and stay so")
	}
	err := cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) error {
		p, err := planSettings(ctx, s, api, s.Declared)
		if err != nil {
			return err
		}
		// Every other change to the cluster comes after this resource's, so it is here that a request must be withdrawn.
		abandoned, err := api.Abandoned(ctx)
		if err != nil {
			return err
		}
		differing = p.announce()
		if abandoned != "" {
			s.Warn("an interrupted run left its request for " + abandoned + " waiting; `up` withdraws that first")
			differing = append(differing, kube.ClusterVersion.String())
		}
		return nil
	})
	if !errors.Is(err, errNotRead) {
		return differing, err
	}
	s.Warn("could not compare the cluster with the stack file: " + err.Error() + ". " + reachAdvice(s.In.API))
	if !s.Declared || losesLastWorker(s) || offersOtherLogins(ctx, s) {
		return []string{unread}, nil
	}
	return nil, nil
}

// previewSettings gives a forced replacement, which has no Diff, the same warnings.
func (cs *clusters) previewSettings(ctx context.Context, s settingsStep) (schema.ClusterSettingsState, error) {
	if !s.Creating() {
		return s.Out, nil
	}
	live, err := isLive(ctx, s.Call, s.In.ResourceGroup, s.In.InfraID)
	if live {
		_, err = cs.lookAtSettings(ctx, s)
	}
	return s.Out, err
}

func (cs *clusters) applySettings(ctx context.Context, s settingsStep) (state schema.ClusterSettingsState, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, rolloutTimeout, s.In.Timeout)
	if err != nil {
		return state, err
	}
	// Just after bootstrap the API comes and goes, and gets the whole timeout.
	if !s.Creating() {
		if err := reach(ctx, s.Call, api, wait, s.In.API); err != nil {
			return state, err
		}
	}
	if err := api.WithdrawAbandoned(ctx, wait); err != nil {
		return state, err
	}
	var p *settingsPlan
	err = wait.For(ctx, "a look at the cluster's settings", func(ctx context.Context) (err error) {
		p, err = planSettings(ctx, s, api, false)
		return err
	})
	if err != nil {
		return state, err
	}
	if !p.isInstalling() {
		p.announce()
	}
	// These come first, since a roll-out that they could not reach might never end.
	for _, c := range p.chores {
		if err := wait.For(ctx, c.name, c.do); err != nil {
			return state, err
		}
	}
	err = p.Run(ctx, wait, func() error { return p.settle(ctx, wait) })
	return schema.ClusterSettingsState{Applied: p.digests, CAs: p.cas, Recorded: true}, withFindings(ctx, s.Call, err, api)
}

// losesLastWorker says that the last drain would never end, unless the masters take the pods.
func losesLastWorker(s settingsStep) bool {
	return s.Old.Topology.WorkerCount() > 0 && s.In.Topology.WorkerCount() == 0
}

// settle does what follows from the writes, and waits for the operators that they have set to work.
func (p *settingsPlan) settle(ctx context.Context, wait *cluster.Wait) error {
	if p.Writes(kube.DNS.Key) {
		if err := p.leaveZone(ctx); err != nil {
			return err
		}
	}
	// The operators of a new cluster are never at rest before it has workers. ClusterReady waits for them.
	if p.isInstalling() {
		return nil
	}
	if p.Has(manifest.ChangesRouter) {
		if err := p.awaitRouter(ctx, wait); err != nil {
			return err
		}
	}
	if p.Has(manifest.ChangesAPIServers) {
		return p.awaitAPIServers(ctx, wait)
	}
	return nil
}

func (p *settingsPlan) awaitRouter(ctx context.Context, wait *cluster.Wait) error {
	chain, former := p.step.In.Settings.IngressCertificate.Chain, p.step.Old.Settings.IngressCertificate.Chain
	err := wait.For(ctx, "the router's certificate", func(ctx context.Context) error { return p.api.RouterHas(ctx, chain, former) })
	if err != nil {
		return err
	}
	return wait.For(ctx, "the router", func(ctx context.Context) error { return p.api.AtRest(ctx, "ingress") })
}

func (p *settingsPlan) awaitAPIServers(ctx context.Context, wait *cluster.Wait) error {
	const goal = "the API's certificate"
	chain := p.step.In.Settings.APICertificate.Chain
	presents := func(ctx context.Context) error { return p.api.Presents(ctx, "api."+p.description.Domain(), chain) }
	var err error
	if chain != "" {
		err = wait.For(ctx, goal, presents)
	} else if p.Writes(kube.APICertificate.Key) {
		// An administrator may have a certificate of their own for the name, which then takes the place of ours.
		const revisionTime = 15 * time.Minute
		err = wait.Briefly(ctx, goal, revisionTime, presents)
	}
	if err != nil {
		return err
	}
	if err := wait.For(ctx, "etcd's encryption", p.api.Encrypted); err != nil {
		return err
	}
	return wait.For(ctx, "the API servers", func(ctx context.Context) error { return p.api.AtRest(ctx, "kube-apiserver") })
}
