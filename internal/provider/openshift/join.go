package openshift

import (
	"context"
	"crypto/x509"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

type joinStep = provider.Step[schema.JoinConfig, schema.JoinConfigState]

// joinConfig asks the live cluster, whose config server's CA may no longer be the installer's.
func (cs *clusters) joinConfig() provider.Resource {
	return provider.Typed[schema.JoinConfig, schema.JoinConfigState]{
		OnDiff:   cs.diffJoinConfig,
		OnCreate: cs.readJoinConfig,
		OnUpdate: cs.readJoinConfig,
	}
}

func (cs *clusters) diffJoinConfig(ctx context.Context, s joinStep) (*provider.Change, error) {
	// A refresh calls Diff too, with the last run's inputs, and would show the change as drift.
	if !s.Declared {
		return nil, nil
	}
	// The program cannot see `--replace`, so a worker may be about to join although it lists none.
	var host, current string
	err := cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) error {
		pointer, certificate, err := api.Pointer(ctx, names.Worker)
		if err != nil {
			return err
		}
		host = joinHost(s.In, certificate)
		current, err = joinPointer(s.In, pointer, host)
		return err
	})
	// A preview must also work without the cluster, but no VM may be made with a pointer that could be stale.
	known := err == nil && host != ""
	if known && current == s.Out.Ignition || !known && len(s.In.Joining) == 0 {
		return nil, nil
	}
	return &provider.Change{Thing: "the workers' Ignition pointer"}, nil
}

func (cs *clusters) readJoinConfig(ctx context.Context, s joinStep) (state schema.JoinConfigState, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return state, err
	}
	if !s.Creating() {
		if err := reach(ctx, s.Call, api, wait, s.In.API); err != nil {
			return state, err
		}
	}
	state.Ignition, err = awaitPointer(ctx, s.Call, api, wait, s.In, names.Worker)
	return state, err
}

// awaitPointer returns the config that a new node of a role is to boot from.
func awaitPointer(ctx context.Context, call *provider.Call, api *cluster.Client, wait *cluster.Wait, in schema.JoinConfig, role string) (string, error) {
	var pointer []byte
	var certificate *x509.Certificate
	err := wait.For(ctx, "the "+role+"s' Ignition pointer", func(ctx context.Context) (err error) {
		pointer, certificate, err = api.Pointer(ctx, role)
		return err
	})
	if err != nil {
		return "", err
	}
	host := joinHost(in, certificate)
	lost := fmt.Sprintf("the machine config server's certificate no longer covers %s, since the cluster has reissued it", in.Host)
	if host == "" {
		return "", fmt.Errorf("%s, so no node could join; set dns.publishRecords, or issue ours again with `%s`",
			lost, replaceCommand(call, "tls:index/locallySignedCert:LocallySignedCert", resource.URN(call.URN).Name(), "-config-server"))
	}
	if host != in.Host {
		call.Warn(lost + "; new nodes will look up " + host)
	}
	return joinPointer(in, pointer, host)
}

// joinHost is where a new node finds a config server with this certificate, or "" if it cannot.
func joinHost(in schema.JoinConfig, certificate *x509.Certificate) string {
	if certificate.VerifyHostname(in.Host) == nil {
		return in.Host
	}
	return in.Fallback
}

func joinPointer(in schema.JoinConfig, pointer []byte, host string) (string, error) {
	if pointer == nil {
		pointer = []byte(in.Installed)
	}
	pointer, err := ignition.Repoint(pointer, host)
	return string(pointer), err
}
