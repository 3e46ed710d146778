package openshift

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// volumesTimeout is short because a destroy must not wait for a cluster that is dead.
const volumesTimeout = 5 * time.Second

func (cs *clusters) listVolumes(ctx context.Context, api schema.API) (sweep.Answer, error) {
	client, err := cs.client(api)
	if err != nil {
		return sweep.Answer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, volumesTimeout)
	defer cancel()
	volumes, err := client.Volumes(ctx)
	answer := sweep.Answer{Complete: err == nil}
	for _, volume := range volumes {
		answer.Listings = append(answer.Listings, sweep.Listing(volume))
	}
	return answer, err
}

// surveyVolumes is a function and not a resource, so that it runs at every `up` and yet a new volume changes nothing.
func (cs *clusters) surveyVolumes(ctx context.Context, call *provider.Call, in schema.VolumeSurvey) (schema.Volumes, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return schema.Volumes{}, err
	}
	answer, err := cs.listVolumes(ctx, in.API)
	if err != nil && in.Label {
		call.Warn("the cluster did not list its volumes, so a new one with the reclaim policy Retain is not yet tagged to be kept: " + err.Error())
	}
	claim := sweep.Claim{Owner: in.OwnerID, Cluster: names.Cluster(in.InfraID)}
	storage, err := sweep.FindStorage(ctx, c, c.Group(in.ResourceGroup), claim, answer)
	if err != nil {
		return schema.Volumes{}, err
	}
	if in.Label {
		// The cluster is as the stack file says, and a destroy tries again before it deletes anything.
		if err := storage.Label(ctx); err != nil {
			call.Warn(err.Error())
		}
	}
	count, sizeGB := storage.Volumes()
	return schema.Volumes{Count: count, SizeGB: sizeGB}, nil
}

// recordVolumes is ClusterReady's Delete, which comes early in a destroy, while the cluster can still be asked.
func (cs *clusters) recordVolumes(ctx context.Context, s readyStep) error {
	// Sign in even if there is nothing to record: a destroy that cannot must end here, with its state whole.
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	group, claim, err := claimOfMasters(ctx, c, s.In.Masters)
	// A program of parts need not give its resources an owner.
	if errors.Is(err, errNoOwner) && !s.Guarded {
		return nil
	}
	if err != nil || claim.Owner == "" {
		return err
	}
	answer, err := cs.listVolumes(ctx, s.In.API)
	if err != nil {
		s.Warn("the cluster did not list its volumes, so only those that had the reclaim policy Retain at the last `up` are known to have it: " + err.Error())
		if len(answer.Listings) == 0 {
			return nil
		}
	}
	storage, err := sweep.FindStorage(ctx, c, group, claim, answer)
	if err != nil {
		return err
	}
	if err := storage.Label(ctx); err != nil {
		return fmt.Errorf("%w\nthe destroy would go by these tags; remove the cause or set the tag by hand, and destroy again", err)
	}
	return nil
}

var errNoOwner = errors.New("the masters have lost the tag " + names.OwnerTag + ", so a destroy could not tell what is this cluster's; " +
	"run `pulumi up --refresh` to put it back, and destroy again")

// claimOfMasters reads the owner from the stamp, since the state of an earlier release does not give it to ClusterReady.
// The masters are ours if they go on to accept our kubeconfig.
func claimOfMasters(ctx context.Context, c *stamp.Client, masters []schema.Machine) (armid.GroupID, sweep.Claim, error) {
	var untagged error
	for _, master := range masters {
		vm, err := stamp.Find[stamp.Resource](ctx, c, master.ID)
		switch {
		case err != nil:
			return "", sweep.Claim{}, err
		case vm == nil:
		case vm.Tags.Owner() != "":
			return armid.GroupOf(master.ID), sweep.ClaimOf(vm.Tags), nil
		default:
			untagged = errNoOwner
		}
	}
	return "", sweep.Claim{}, untagged
}
