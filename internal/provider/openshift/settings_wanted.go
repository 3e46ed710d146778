package openshift

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/intent"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

var errNotRead = errors.New("the cluster did not answer")

// wantedSettings is what a run would leave in the cluster.
type wantedSettings struct {
	objects []manifest.Object
	// An object is written if its entry in digests differs from that in applied.
	digests, applied map[string]string
	cas              intent.Trust
	// notes say what becomes of the cluster's principal and CAs.
	notes []string
}

// settingsPlanner works out wantedSettings.
type settingsPlanner struct {
	wantedSettings
	step        settingsStep
	stamp       *stamp.Client
	api         *cluster.Client
	description manifest.Cluster
	// try reads the cluster: once in a preview, and until it answers in an update.
	try func(read func(context.Context) error) error
	// bundle, if set, is written in place of our own CAs alone.
	bundle string
}

func (cs *clusters) wanted(ctx context.Context, s settingsStep, try func(read func(context.Context) error) error) (*wantedSettings, error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	api, err := cs.client(s.In.API)
	if err != nil {
		return nil, err
	}
	p := &settingsPlanner{step: s, stamp: c, api: api, try: try}
	p.applied = map[string]string{}
	if s.Creating() {
		maps.Copy(p.applied, s.In.Installed)
	} else {
		maps.Copy(p.applied, s.Out.Applied)
	}
	p.description = describeCluster(c, s.In.InfraID, s.In.ResourceGroup, s.In.Topology, s.In.Settings)
	for _, plan := range []func(context.Context) error{p.planLogins, p.planTrust, p.planRouter} {
		if err := plan(ctx); err != nil {
			return nil, err
		}
	}
	return &p.wantedSettings, p.render()
}

func (p *settingsPlanner) planRouter(ctx context.Context) (err error) {
	p.description.RouterPublicIP, err = routerPublicIP(ctx, p.stamp, p.description)
	if dns := p.description.NodeDNS; err == nil && dns.APIAddress != "" && dns.IngressAddress == "" {
		p.description.RouterAddress, err = p.api.IngressAddress(ctx)
	}
	return err
}

func (p *settingsPlanner) render() (err error) {
	server := p.step.In.ConfigServer
	p.description.ConfigServer = server
	p.objects, err = p.description.Later()
	if err != nil {
		return err
	}
	p.digests = manifest.Digests(p.objects)
	p.digests[pointerKey] = fmt.Sprintf("%x", sha256.Sum256([]byte(server.Host)))
	// The digest stays that of our own CAs, so that a bundle with others' in it is never deleted as ours.
	i := slices.IndexFunc(p.objects, func(o manifest.Object) bool { return o.Key == kube.TrustBundle.Key })
	if i < 0 || p.bundle == "" {
		return nil
	}
	merged, err := manifest.TrustBundle(p.bundle)
	p.objects[i].JSON = merged.JSON
	return err
}
