package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const (
	// noticeTime outlasts a stale Upgradeable condition. The cluster version operator looks
	// every two to four minutes, and skips a turn that comes within two of its last check.
	noticeTime = 10 * time.Minute
	// retryTime lets the cluster try a rejected release a few more times.
	retryTime = 5 * time.Minute
)

// Upgrade applies the terms, and then brings the cluster and its pools to the version, if there is one.
// Every part of it can be repeated. However it ends, it leaves no request that the cluster has not accepted:
// the cluster would keep trying that, and start it unattended once the obstacle was gone.
func (c *Client) Upgrade(ctx context.Context, wait *Wait, u Upgrade) error {
	// Before the terms, which might let through what a killed run left.
	if err := c.WithdrawAbandoned(ctx, wait); err != nil {
		return err
	}
	err := wait.For(ctx, "the channel, acknowledgements and signatures", func(ctx context.Context) error { return c.applyTerms(ctx, u.Terms) })
	if err != nil || u.Version == "" {
		return err
	}
	if err := c.startUpdate(ctx, wait, u); err != nil {
		return err
	}
	if err := wait.For(ctx, "the update to "+u.Version, func(ctx context.Context) error { return c.updated(ctx, u.Version) }); err != nil {
		return err
	}
	// The ClusterVersion is complete as soon as the masters have the release.
	return c.awaitPools(ctx, wait, "every pool to have "+u.Version, c.hasRelease(u.Version))
}

func (c *Client) applyTerms(ctx context.Context, wanted spec.UpdateTerms) error {
	facts, err := c.updateFacts(ctx)
	if err != nil {
		return err
	}
	patches, err := manifest.UpdateTerms(facts.ourTerms(), wanted)
	if err != nil {
		return err
	}
	for _, patch := range patches {
		if _, err := c.Apply(ctx, patch); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) startUpdate(ctx context.Context, wait *Wait, u Upgrade) error {
	var image string
	var review Review
	patience := wait.patience(noticeTime)
	err := wait.For(ctx, "the cluster to allow the update to "+u.Version, func(ctx context.Context) error {
		facts, err := c.updateFacts(ctx)
		if err != nil || facts.target() == release.Version(u.Version) {
			return err
		}
		// A new channel or acknowledgement takes the cluster some time to notice.
		review = facts.review(u)
		if err := review.Problems.Err("with the update"); err != nil {
			return patience.tolerate(err)
		}
		image = cmp.Or(u.Image, facts.offered(u.Version))
		if facts.target().MinorName() == release.Version(u.Version).MinorName() {
			return nil
		}
		if err := c.declareCredentialsReady(ctx, u.Version); err != nil {
			return err
		}
		if block := facts.condition(configv1.OperatorUpgradeable); block.Status == configv1.ConditionFalse {
			return patience.tolerate(errors.New("cluster.version: the cluster reports Upgradeable=False: " + block.Message))
		}
		return nil
	})
	if err != nil {
		return err
	}
	// The preview could not see the risks that a new channel would name.
	if u.Terms.Channel != u.FormerChannel {
		for _, warning := range review.Warnings {
			wait.Warn(warning.String())
		}
	}

	patience = wait.patience(retryTime)
	err = wait.For(ctx, "the cluster to accept "+u.Version, func(ctx context.Context) error { return c.requestUpdate(ctx, patience, u.Version, image) })
	if err != nil {
		return c.withdrawAfter(ctx, u.Version, err)
	}
	return nil
}

// declareCredentialsReady lifts the block that Manual mode puts on every minor update.
func (c *Client) declareCredentialsReady(ctx context.Context, version string) error {
	var patch struct {
		Metadata metadataPatch `json:"metadata"`
	}
	patch.Metadata.Annotations = map[string]*string{"cloudcredential.openshift.io/upgradeable-to": &version}
	return c.patch(ctx, kube.CloudCredential.Key, patch)
}

// updated returns nil once the ClusterVersion has completed an update.
func (c *Client) updated(ctx context.Context, version string) error {
	cv, err := c.clusterVersion(ctx)
	switch {
	case err != nil:
		return err
	case cv.target() != release.Version(version):
		return RefusedError(fmt.Sprintf("cluster.version: is %s, but somebody has sent the cluster to %s", version, cv.target()))
	case len(cv.Status.History) > 0 && cv.Status.History[0].Version == version && cv.Status.History[0].State == configv1.CompletedUpdate:
		return nil
	}
	return cmp.Or(cv.atRest(), errors.New("it is under way"))
}
