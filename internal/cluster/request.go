package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
)

// requestAnnotation holds the version that we asked for, which tells our request from an administrator's.
const requestAnnotation = "openshift-azurestack/requested-update"

type metadataPatch struct {
	ResourceVersion string             `json:"resourceVersion,omitempty"`
	Annotations     map[string]*string `json:"annotations"`
}

// requestPatch sets or, with nothing filled in, withdraws a request.
type requestPatch struct {
	Metadata metadataPatch `json:"metadata"`
	Spec     struct {
		DesiredUpdate *desiredUpdate `json:"desiredUpdate"`
	} `json:"spec"`
}

// desiredUpdate names every field that a patch must not inherit from an earlier request. Above all, that is force.
type desiredUpdate struct {
	Version      string `json:"version"`
	Image        string `json:"image"`
	Force        bool   `json:"force"`
	Architecture string `json:"architecture"`
}

// requestUpdate returns nil once the cluster has begun the update.
func (c *Client) requestUpdate(ctx context.Context, patience *patience, version, image string) error {
	cv, err := c.clusterVersion(ctx)
	if err != nil || cv.target() == release.Version(version) {
		return err
	}
	if !cv.pendingIsOurs() || cv.pending() != version {
		var patch requestPatch
		patch.Metadata.Annotations = map[string]*string{requestAnnotation: &version}
		// With both, the cluster checks that the image is of that version.
		patch.Spec.DesiredUpdate = &desiredUpdate{Version: version, Image: image}
		return cmp.Or(c.patch(ctx, kube.ClusterVersion.Key, patch), errors.New("it has been asked"))
	}
	// The cluster tries again by itself, which may get it past a registry's hiccup.
	accepted := cv.condition("ReleaseAccepted")
	if accepted.Status == configv1.ConditionFalse && strings.Contains(accepted.Message, version) {
		return patience.tolerate(fmt.Errorf("cluster.version: the cluster rejects %s: %s", version, accepted.Message))
	}
	if invalid := cv.condition("Invalid"); invalid.Status == configv1.ConditionTrue {
		return patience.tolerate(fmt.Errorf("cluster.version: the cluster rejects %s: %s", version, invalid.Message))
	}
	return errors.New("it is verifying the release")
}

// pendingIsOurs reports whether a request is waiting that we made.
func (cv clusterVersion) pendingIsOurs() bool {
	return cv.pending() != "" && cv.pending() == cv.Annotations[requestAnnotation]
}

// withdraw takes back a request of ours, unless the cluster has accepted it.
func (c *Client) withdraw(ctx context.Context) error {
	cv, err := c.clusterVersion(ctx)
	if err != nil || !cv.pendingIsOurs() {
		return err
	}
	var patch requestPatch
	patch.Metadata = metadataPatch{ResourceVersion: cv.ResourceVersion, Annotations: map[string]*string{requestAnnotation: nil}}
	return c.patch(ctx, kube.ClusterVersion.Key, patch)
}

// Abandoned returns the version of a request of ours that a killed run left waiting, or "".
func (c *Client) Abandoned(ctx context.Context) (string, error) {
	cv, err := c.clusterVersion(ctx)
	if err != nil || !cv.pendingIsOurs() {
		return "", err
	}
	return cv.pending(), nil
}

// WithdrawAbandoned must come before any other change to the cluster, which might remove what holds the request back.
func (c *Client) WithdrawAbandoned(ctx context.Context, wait *Wait) error {
	return wait.For(ctx, "the ClusterVersion", c.withdraw)
}

// withdrawAfter outlasts a Ctrl-C or a timeout, and adds to the failure what became of the request.
func (c *Client) withdrawAfter(ctx context.Context, version string, failure error) error {
	var cv clusterVersion
	wait := &Wait{Setting: "a fixed limit", Timeout: time.Minute, Status: func(string) {}}
	err := wait.For(context.WithoutCancel(ctx), "its withdrawal", func(ctx context.Context) (err error) {
		if err := c.withdraw(ctx); err != nil {
			return err
		}
		// The cluster may be in the middle of accepting the request, and reads its spec again only afterwards.
		cv, err = c.clusterVersion(ctx)
		if err == nil && cv.Status.ObservedGeneration < cv.Generation {
			return errors.New("the cluster has not confirmed it")
		}
		return err
	})
	switch {
	case err != nil:
		return fmt.Errorf("%w\nThe update may yet start; look with `oc adm upgrade`, and withdraw it with --clear: %w", failure, err)
	case cv.target() == release.Version(version):
		return fmt.Errorf("%w\nThe cluster had already begun the update, and goes on with it; run `pulumi up` to follow it", failure)
	}
	return fmt.Errorf("%w\nThe request is withdrawn, so no update starts unattended", failure)
}
