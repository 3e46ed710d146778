package openshift

import (
	"context"
	"errors"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/bootimage"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
)

type bootImageStep = provider.Step[schema.BootImage, provider.None]

// bootImage has no Delete: new VMs go on using the newest image, and that goes with the cluster.
func (cs *clusters) bootImage() provider.Resource {
	return provider.Typed[schema.BootImage, provider.None]{
		OnLook: cs.lookAtBootImage,
		// A create has no Diff, and must give the same warnings.
		OnPreview: func(ctx context.Context, s bootImageStep) (none provider.None, _ error) {
			live, err := isLive(ctx, s.Call, s.In.ResourceGroup, s.In.InfraID)
			if live && s.Creating() {
				_, err = cs.lookAtBootImage(ctx, s)
			}
			return none, err
		},
		OnCreate: cs.followCluster,
		OnUpdate: cs.followCluster,
	}
}

func (cs *clusters) followerOf(ctx context.Context, s bootImageStep) (bootimage.Follower, error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return bootimage.Follower{}, err
	}
	api, err := cs.client(s.In.API)
	return bootimage.Follower{BootImage: s.In, Stamp: c, Cluster: api, Status: s.Status}, err
}

func (cs *clusters) lookAtBootImage(ctx context.Context, s bootImageStep) (differing []string, _ error) {
	follower, err := cs.followerOf(ctx, s)
	if err != nil {
		return nil, err
	}
	var plan bootimage.Plan
	err = cs.look(ctx, s.In.API, func(ctx context.Context, _ *cluster.Client) (err error) {
		plan, err = follower.Plan(ctx)
		return err
	})
	if err != nil {
		return unlessUnread(nil, err)
	}
	for _, note := range plan.Notes {
		s.Warn(note)
	}
	if plan.Upload != nil {
		differing = append(differing, "the boot image")
		// A mistake in the stack file should show before an upgrade, and not after it.
		if s.Declared && s.In.Given.Source != "" {
			if err := (vhd.Image{Location: s.In.Given.Source, Client: follower.Stamp.HTTP}).Probe(ctx); err != nil {
				return nil, fmt.Errorf("image.source: %w", err)
			}
		}
	}
	for _, patch := range plan.Patches {
		differing = append(differing, patch.String())
	}
	for _, image := range plan.Unused {
		s.Warn("image.followCluster: nothing names the image " + image.Name + " any more; `up` deletes it")
		differing = append(differing, "the image "+image.Name)
	}
	return differing, nil
}

// followCluster looks again after each kind of step, so that an image goes only once the cluster has been seen not to name it.
func (cs *clusters) followCluster(ctx context.Context, s bootImageStep) (none provider.None, _ error) {
	follower, err := cs.followerOf(ctx, s)
	if err != nil {
		return none, err
	}
	api, wait, err := cs.waitOn(s.Call, s.In.API, clusterTimeout, s.In.Timeout)
	if err != nil {
		return none, err
	}
	var plan bootimage.Plan
	settle := func(ctx context.Context) (err error) {
		plan, err = follower.Plan(ctx)
		if err != nil || len(plan.Patches) == 0 {
			return err
		}
		for _, patch := range plan.Patches {
			if err := api.Patch(ctx, patch); err != nil {
				return err
			}
		}
		return errors.New("the cluster has been told")
	}
	const goal = "the cluster to have its boot image"
	if err := new(*wait).For(ctx, goal, settle); err != nil {
		return none, err
	}
	if plan.Upload != nil {
		if err := follower.Make(ctx, plan); err != nil {
			return none, fmt.Errorf("%w\nThe cluster is not affected, and new VMs boot from the former image. "+
				"If this machine cannot fetch the new one, give a copy as image.source", err)
		}
		if err := wait.For(ctx, goal, settle); err != nil {
			return none, err
		}
	}
	for _, note := range plan.Notes {
		s.Warn(note)
	}
	for _, image := range plan.Unused {
		if err := follower.Remove(ctx, image); err != nil {
			return none, err
		}
	}
	return none, follower.Retag(ctx, s.Old.Tags)
}
