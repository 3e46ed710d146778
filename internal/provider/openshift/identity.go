package openshift

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

type identityStep = provider.Step[schema.Identity, schema.StoredIdentity]

// identity freezes what a newer installer on PATH would otherwise change. It
// freezes them when the first resource is made; until then they follow the config.
func identity() provider.Resource {
	save := func(ctx context.Context, s identityStep) (schema.StoredIdentity, error) {
		stored, err := currentIdentity(ctx, s)
		stored.OwnerID = cmp.Or(stored.OwnerID, strings.ToLower(rand.Text()))
		return stored, err
	}
	return provider.Typed[schema.Identity, schema.StoredIdentity]{
		OnRefuse:  checkFixedSettings,
		OnDiff:    diffIdentity,
		OnPreview: currentIdentity,
		OnCreate:  save,
		OnUpdate:  save,
	}
}

func diffIdentity(ctx context.Context, s identityStep) (*provider.Change, error) {
	stored, err := currentIdentity(ctx, s)
	if err != nil {
		return nil, err
	}
	warnOfKeptFaultDomains(s, stored.IdentityState)
	switch {
	case stored == s.Out:
		return nil, nil
	case stored.IdentityState == schema.Store(s.Out.Facts()).IdentityState:
		// An older state has the SAS in plain text, where a diff of the image would show it.
		return &provider.Change{Path: "signedImageUrl"}, nil
	case stored.InstalledMasterSize != s.Out.InstalledMasterSize:
		return &provider.Change{Path: "fixed"}, nil
	case stored.Restarts == s.Out.Restarts && s.In.Image != s.Old.Image:
		return &provider.Change{Path: "image"}, nil
	case stored.Restarts == s.Out.Restarts:
		return &provider.Change{Path: "installer"}, nil
	}
	s.Warn(cmp.Or(restartCause(s), "network.dnsServers") + " has changed before bootstrap was over, so the install begins again: the assets, the bootstrap VM and the masters are made anew, and the image is kept")
	if s.In.NodeDNS != s.Out.NodeDNS {
		return &provider.Change{Path: "nodeDns"}, nil
	}
	if s.In.Resolvers != s.Old.Resolvers {
		return &provider.Change{Path: "resolvers"}, nil
	}
	if !maps.Equal(s.In.Fixed, s.Old.Fixed) {
		return &provider.Change{Path: "fixed"}, nil
	}
	return &provider.Change{Path: "assets"}, nil
}

// currentIdentity returns the facts as the state is to hold them.
func currentIdentity(ctx context.Context, s identityStep) (schema.StoredIdentity, error) {
	facts, err := currentFacts(ctx, s)
	return schema.Store(facts), err
}

func currentFacts(ctx context.Context, s identityStep) (spec.IdentityState, error) {
	facts := s.Out.Facts()
	c, err := s.Stamp(ctx)
	if err != nil {
		return facts, err
	}
	var begun bool
	if !s.Creating() {
		begun, err = hasBegun(ctx, c, facts.ResourceGroup, facts.InfraID, facts.OwnerID)
		if err != nil {
			return facts, err
		}
	}
	if !begun {
		return resolveIdentity(ctx, c, s.In, facts)
	}
	live, err := isLive(ctx, s.Call, facts.ResourceGroup, facts.InfraID)
	if err != nil {
		return facts, err
	}
	if !live {
		facts, err = restartIfNeeded(ctx, c, s)
		if err != nil {
			return facts, err
		}
	}
	if live && s.In.Installer != s.Old.Installer {
		s.Warn("cluster.installer: has no effect on an installed cluster; to upgrade that, set cluster.version")
	}
	if was := s.Old.Fixed[masterSizeKey]; live && was != s.In.Fixed[masterSizeKey] {
		facts.InstalledMasterSize = cmp.Or(facts.InstalledMasterSize, was)
	}
	facts.Image, err = currentImage(ctx, c, s, facts, live)
	return facts, err
}

func resolveIdentity(ctx context.Context, c *stamp.Client, in schema.Identity, old spec.IdentityState) (spec.IdentityState, error) {
	release, err := installer.Installer{Path: in.Installer}.Release(ctx)
	if err != nil {
		return spec.IdentityState{}, err
	}
	image, err := resolveImage(ctx, in)
	if err != nil {
		return spec.IdentityState{}, err
	}
	sku := cmp.Or(in.LoadBalancerSKU, release.Minor().LoadBalancerSKU)
	faultDomains, err := masterFaultDomains(in, sku)
	if err != nil {
		return spec.IdentityState{}, err
	}
	var group *stamp.Resource
	if in.ResourceGroup != "" {
		group, err = stamp.Find[stamp.Resource](ctx, c, string(c.Group(in.ResourceGroup)))
	}
	cluster := cmp.Or(names.Cluster(in.InfraID), names.InfraID(c.Principal.SubscriptionID, in.BaseDomain, in.Name))
	return spec.IdentityState{
		SubscriptionID:     c.Principal.SubscriptionID,
		InfraID:            string(cluster),
		ResourceGroup:      cmp.Or(in.ResourceGroup, cluster.ResourceGroup()),
		Release:            string(release),
		LoadBalancerSKU:    sku,
		OwnerID:            old.OwnerID,
		Image:              image,
		SharedGroup:        group != nil && group.Tags.Owner() == "",
		NodeDNS:            in.NodeDNS,
		MasterFaultDomains: faultDomains,
		Restarts:           old.Restarts,
	}, err
}
