package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// CheckUpdate returns a RefusedError for a downgrade, or a version that is not on offer.
func (c *Client) CheckUpdate(ctx context.Context, update spec.Update) error {
	cv, err := get[conditioned](ctx, c, clusterVersionPath)
	if err != nil {
		return err
	}
	return cv.accepts(update)
}

func (o conditioned) accepts(update spec.Update) error {
	current := o.Status.Desired.Version
	var offered []string
	for _, r := range o.Status.AvailableUpdates {
		offered = append(offered, r.Version)
	}
	switch {
	case semver.Compare("v"+update.Version, "v"+current) < 0:
		return RefusedError(fmt.Sprintf("cluster.version: is %s, but the cluster is at %s and cannot be downgraded", update.Version, current))
	case update.Version == current || update.Image != "" || slices.Contains(offered, update.Version):
		return nil
	}
	return RefusedError(fmt.Sprintf("cluster.version: %s is not among the updates offered from %s (%s); choose one, change the channel with `oc adm upgrade channel`, or set cluster.releaseImage",
		update.Version, current, cmp.Or(strings.Join(offered, ", "), "none")))
}

// Update starts an update unless it has begun, and returns nil once it is complete.
func (c *Client) Update(ctx context.Context, update spec.Update) error {
	cv, err := get[conditioned](ctx, c, clusterVersionPath)
	if err != nil {
		return err
	}
	if history := cv.Status.History; len(history) > 0 && history[0].Version == update.Version && history[0].State == "Completed" {
		return nil
	}
	if cv.Status.Desired.Version == update.Version {
		return errors.New(cmp.Or(cv.message("Progressing"), "the update is under way"))
	}
	if err := cv.accepts(update); err != nil {
		return err
	}
	var ready struct {
		Metadata struct {
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}
	// In Manual mode the cluster takes no minor update until it is told that its Secrets are ready for it.
	ready.Metadata.Annotations = map[string]string{"cloudcredential.openshift.io/upgradeable-to": update.Version}
	if err := c.patch(ctx, "/apis/operator.openshift.io/v1/cloudcredentials/cluster", ready); err != nil {
		return err
	}
	var start struct {
		Spec struct {
			DesiredUpdate struct {
				Version string `json:"version"`
				Image   string `json:"image"`
			} `json:"desiredUpdate"`
		} `json:"spec"`
	}
	// With both, the cluster checks that the image is of that version.
	start.Spec.DesiredUpdate.Version, start.Spec.DesiredUpdate.Image = update.Version, update.Image
	if err := c.patch(ctx, clusterVersionPath, start); err != nil {
		return err
	}
	return fmt.Errorf("the cluster has not accepted the release yet: %s", cv.message("ReleaseAccepted"))
}
