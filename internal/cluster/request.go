package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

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
		return cmp.Or(c.patch(ctx, clusterVersionPath, patch), errors.New("it has been asked"))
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
	return c.patch(ctx, clusterVersionPath, patch)
}

// withdrawAfter outlasts a Ctrl-C or a timeout, and adds to the failure what became of the request.
func (c *Client) withdrawAfter(ctx context.Context, failure error) error {
	wait := &Wait{Setting: "a fixed limit", Timeout: time.Minute, Status: func(string) {}}
	if err := wait.For(context.WithoutCancel(ctx), "its withdrawal", c.withdraw); err != nil {
		return fmt.Errorf("%w\nThe request may still be waiting, and would start unattended; run `pulumi up` or `oc adm upgrade --clear`: %w", failure, err)
	}
	return fmt.Errorf("%w\nNo request is left waiting, so no update starts unattended", failure)
}
