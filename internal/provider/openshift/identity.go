package openshift

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
)

type identityStep = provider.Step[spec.Identity, spec.IdentityState]

// identity freezes what a newer installer on PATH would otherwise change. It
// freezes them when the first resource is made; until then they follow the config.
func identity() provider.Resource {
	save := func(ctx context.Context, s identityStep) (spec.IdentityState, error) {
		state, err := currentIdentity(ctx, s)
		state.OwnerID = cmp.Or(state.OwnerID, strings.ToLower(rand.Text()))
		return state, err
	}
	return provider.Typed[spec.Identity, spec.IdentityState]{
		Secrets:   []string{"signedImageUrl"},
		OnDiff:    diffIdentity,
		OnPreview: currentIdentity,
		OnCreate:  save,
		OnUpdate:  save,
	}
}

func diffIdentity(ctx context.Context, s identityStep) (*provider.Change, error) {
	state, err := currentIdentity(ctx, s)
	if err != nil {
		return nil, err
	}
	warnOfKeptFaultDomains(s, state)
	switch {
	case state == s.Out:
		return nil, nil
	case withoutSignature(state) == withoutSignature(s.Out):
		// An older state has the SAS in plain text, where a diff of the image would show it.
		return &provider.Change{Path: "signedImageUrl"}, nil
	case state.Restarts == s.Out.Restarts && s.In.Image != s.Old.Image:
		return &provider.Change{Path: "image"}, nil
	case state.Restarts == s.Out.Restarts:
		return &provider.Change{Path: "installer"}, nil
	}
	s.Warn(cmp.Or(restartCause(s), "network.dnsServers") + " has changed before bootstrap was over, so the install begins again: the assets, the bootstrap VM and the masters are made anew")
	if s.In.NodeDNS != s.Out.NodeDNS {
		return &provider.Change{Path: "nodeDns"}, nil
	}
	if s.In.Resolvers != s.Old.Resolvers {
		return &provider.Change{Path: "resolvers"}, nil
	}
	return &provider.Change{Path: "fixed"}, nil
}

func withoutSignature(state spec.IdentityState) spec.IdentityState {
	state = state.WithImageURLSplit()
	state.SignedImageURL = ""
	return state
}

// currentIdentity returns the facts as the state is to hold them.
func currentIdentity(ctx context.Context, s identityStep) (spec.IdentityState, error) {
	s.Out = s.Out.WithWholeImageURL()
	state, err := currentFacts(ctx, s)
	return state.WithImageURLSplit(), err
}

func currentFacts(ctx context.Context, s identityStep) (spec.IdentityState, error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return s.Out, err
	}
	var begun bool
	if !s.Creating() {
		if begun, err = hasBegun(ctx, c, s.Out.ResourceGroup, s.Out.InfraID, s.Out.OwnerID); err != nil {
			return s.Out, err
		}
	}
	if !begun {
		return resolveIdentity(ctx, c, s.In, s.Out)
	}
	live, err := isLive(ctx, s.Call, s.Out.ResourceGroup, s.Out.InfraID)
	if err != nil {
		return s.Out, err
	}
	if err := refuseChanges(s, live); err != nil {
		return s.Out, err
	}
	state := s.Out
	if !live {
		if state, err = restartIfNeeded(ctx, c, s); err != nil {
			return s.Out, err
		}
	}
	// The frozen image takes a renewed SAS, which an upload needs if the blob is ever lost.
	if s.In.Image.Source != "" && vhd.SameFile(state.Image.Source, s.In.Image.Source) {
		state.Image.Source = s.In.Image.Source
	}
	if sameImage(s.Old.Image, s.In.Image) {
		return state, nil
	}
	image, err := stamp.Find[stamp.Resource](ctx, c, c.Group(state.ResourceGroup).Resource(names.TypeImage, names.Cluster(state.InfraID).Image()))
	if err != nil {
		return state, err
	}
	if live || image != nil && !image.Failed() {
		s.Warn("image: has no effect once the cluster's image exists; nodes take their OS from the cluster's release")
		return state, nil
	}
	state.Image, err = resolveImage(ctx, s.In)
	return state, err
}

func sameImage(a, b spec.Image) bool {
	return vhd.SameFile(a.Source, b.Source) && a.SHA256 == b.SHA256 && a.BlobURL == b.BlobURL
}

func resolveIdentity(ctx context.Context, c *stamp.Client, in spec.Identity, old spec.IdentityState) (spec.IdentityState, error) {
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

func resolveImage(ctx context.Context, in spec.Identity) (spec.Image, error) {
	artifacts, err := installer.Installer{Path: in.Installer}.Artifacts(ctx)
	switch image := in.Image; {
	case err != nil:
		return image, err
	case image.SHA256 != "" && slices.Contains(artifacts.AzureSHA256, image.SHA256):
		return image, fmt.Errorf("image.sha256: %w", vhd.ErrAzureArtifact)
	case image.Source != "" || image.BlobURL != "":
		return image, nil
	case artifacts.AzureStack.Source == "":
		return image, errors.New("image.source: is required, since this installer's stream has no azurestack image for x86_64")
	default:
		return spec.Image{Source: artifacts.AzureStack.Source, SHA256: cmp.Or(image.SHA256, artifacts.AzureStack.SHA256)}, nil
	}
}

// refuseChanges names each setting whose change would rebuild the cluster.
func refuseChanges(s identityStep, live bool) error {
	var problems problem.List
	compare := func(path, was, is string) {
		if !strings.EqualFold(was, is) {
			problems.Addf(path, "is %q, but the cluster was built with %q and cannot change it; set it back, or destroy the cluster first", is, was)
		}
	}
	compare("cluster.name", s.Old.Name, s.In.Name)
	compare("cluster.baseDomain", s.Old.BaseDomain, s.In.BaseDomain)
	compare("cluster.infraId", s.Out.InfraID, cmp.Or(s.In.InfraID, s.Out.InfraID))
	compare("cluster.resourceGroup", s.Out.ResourceGroup, cmp.Or(s.In.ResourceGroup, s.Out.ResourceGroup))
	compare("network.loadBalancerSku", s.Out.LoadBalancerSKU, cmp.Or(s.In.LoadBalancerSKU, s.Out.LoadBalancerSKU))
	if live && s.Out.NodeDNS && !s.In.NodeDNS {
		problems.Addf("dns.mode", "can change only on a running cluster that was installed in zone mode, or before bootstrap is over; set it back")
	}
	if built := builtFaultDomains(s); built != 0 && s.In.ControlPlaneFaultDomains != 0 {
		compare("controlPlane.faultDomains", strconv.Itoa(built), strconv.Itoa(s.In.ControlPlaneFaultDomains))
	}
	// Behind Basic balancers either key may have given the number for the one set.
	sharedSet := s.Out.LoadBalancerSKU == names.Basic && s.Out.MasterFaultDomains != 0
	if sharedSet && s.In.StampFaultDomains != 0 {
		compare("stamp.faultDomains", strconv.Itoa(s.Out.MasterFaultDomains), strconv.Itoa(s.In.StampFaultDomains))
	}
	for _, path := range slices.Sorted(maps.Keys(s.In.Fixed)) {
		if sharedSet && path == "stamp.faultDomains" {
			continue
		}
		// A state from before a setting existed has nothing to hold it to.
		was, recorded := s.Old.Fixed[path]
		mayChange := !live && (strings.HasPrefix(path, "controlPlane.") || slices.Contains(onlyInAssets, path))
		if recorded && !mayChange {
			compare(path, was, s.In.Fixed[path])
		}
	}
	return problems.Err("with changing this cluster")
}
