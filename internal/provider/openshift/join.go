package openshift

import (
	"context"
	"crypto/x509"
	"fmt"
	"sync"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

type joinStep = provider.Step[spec.JoinConfig, spec.JoinConfigState]

// joinConfig asks the live cluster, whose config server's CA may no longer be the installer's.
func (cs *clusters) joinConfig() provider.Resource {
	// A refresh calls Diff too, with the last run's inputs, and would show the change as drift.
	// Only an update calls Check first.
	var checked sync.Map
	return provider.Typed[spec.JoinConfig, spec.JoinConfigState]{
		Secrets:  []string{"ignition"},
		OnCreate: cs.readJoinConfig,
		OnUpdate: cs.readJoinConfig,
		OnCheck: func(_ context.Context, s joinStep) error {
			checked.Store(s.URN, true)
			return nil
		},
		OnDiff: func(_ context.Context, s joinStep) (*provider.Change, error) {
			_, updating := checked.Load(s.URN)
			if !updating || len(s.In.Joining) == 0 {
				return nil, nil
			}
			return &provider.Change{Path: "joining"}, nil
		},
	}
}

func (cs *clusters) readJoinConfig(ctx context.Context, s joinStep) (state spec.JoinConfigState, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return state, err
	}
	var pointer []byte
	var certificate *x509.Certificate
	err = wait.For(ctx, "the workers' Ignition pointer", func(ctx context.Context) (err error) {
		pointer, certificate, err = api.WorkerPointer(ctx)
		return err
	})
	if err != nil {
		return state, err
	}
	host := s.In.Host
	if certificate.VerifyHostname(host) != nil {
		lost := fmt.Sprintf("the machine config server's certificate no longer covers %s, since the cluster has reissued it", host)
		if s.In.Fallback == "" {
			return state, fmt.Errorf("%s, so no node could join; set dns.publishRecords, or issue ours again with `%s`",
				lost, replaceCommand(s.Call, "tls:index/locallySignedCert:LocallySignedCert"))
		}
		host = s.In.Fallback
		s.Warn(lost + "; new nodes will look up " + host)
	}
	if pointer == nil {
		pointer = []byte(s.In.Installed)
	}
	pointer, err = ignition.Repoint(pointer, host)
	return spec.JoinConfigState{Ignition: string(pointer)}, err
}
