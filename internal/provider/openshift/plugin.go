// Package openshift serves the steps of an install that ARM has no resource for.
package openshift

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Plugin returns the openshift package.
func Plugin() provider.Plugin {
	clusters := &clusters{clients: map[schema.API]*cluster.Client{}, silent: map[schema.API]time.Time{}}
	return provider.Plugin{Name: "openshift", Version: schema.OpenShiftVersion, OnStamp: true, Resources: map[string]provider.Resource{
		schema.TypeIdentity:          identity(),
		schema.TypePreflight:         preflightChecks(),
		schema.TypeVhdUpload:         vhdUpload(),
		schema.TypeInstallAssets:     installAssets(),
		schema.TypeSweeper:           sweeper(),
		schema.TypeGuard:             guard(),
		schema.TypeBootstrap:         bootstrap(),
		schema.TypeBootstrapComplete: clusters.bootstrapComplete(),
		schema.TypeMasterMaintenance: clusters.masterMaintenance(),
		schema.TypeBootImage:         clusters.bootImage(),
		schema.TypeNode:              clusters.node(),
		schema.TypeClusterReady:      clusters.ready(),
		schema.TypeClusterSettings:   clusters.settings(),
		schema.TypeJoinConfig:        clusters.joinConfig(),
		schema.TypeMachineSet:        clusters.machineSet(),
		schema.TypeInfraPlacement:    clusters.infraPlacement(),
		schema.TypeManifests:         clusters.manifests(),
		schema.TypeRoster:            roster(),
		schema.TypeCleanup:           clusters.cleanup(),
		schema.TypeBlobContainer:     blobContainer(),
	}, Functions: map[string]provider.Function{
		schema.FunctionGetSite:       provider.NewFunction(getSite),
		schema.FunctionSurveyVolumes: provider.NewFunction(clusters.surveyVolumes),
	}}
}

// clusters keeps one client for each cluster, so that all its nodes share one look at the CSRs.
type clusters struct {
	mu      sync.Mutex
	clients map[schema.API]*cluster.Client
	// silent holds when each cluster last kept a look waiting in vain.
	silent map[schema.API]time.Time
}

func (cs *clusters) client(api schema.API) (*cluster.Client, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.clients[api] == nil {
		client, err := cluster.New(api, os.Getenv)
		if err != nil {
			return nil, err
		}
		cs.clients[api] = client
	}
	return cs.clients[api], nil
}

// waitOn returns a cluster's client, and a wait that reports to the call's status line.
func (cs *clusters) waitOn(call *provider.Call, api schema.API, setting, timeout string) (*cluster.Client, *cluster.Wait, error) {
	limit, err := time.ParseDuration(timeout)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", setting, err)
	}
	client, err := cs.client(api)
	return client, &cluster.Wait{Setting: setting, Timeout: limit, Status: call.Status, Warn: call.Warn}, err
}

// isLive reports whether a cluster has finished its bootstrap.
func isLive(ctx context.Context, call *provider.Call, group, infraID string) (bool, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return false, err
	}
	return c.IsLive(ctx, c.Group(group), names.Cluster(infraID))
}
