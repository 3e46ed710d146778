package cluster

import (
	"cmp"
	"context"
	"errors"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
)

type clusterVersion struct {
	configv1.ClusterVersion
}

func (c *Client) clusterVersion(ctx context.Context) (clusterVersion, error) {
	found, err := get(ctx, c, kube.ClusterVersion)
	return clusterVersion{ClusterVersion: found}, err
}

// condition returns an empty one if the cluster reports none of this type.
func (cv clusterVersion) condition(name configv1.ClusterStatusConditionType) configv1.ClusterOperatorStatusCondition {
	return findCondition(cv.Status.Conditions, name)
}

func findCondition(conditions []configv1.ClusterOperatorStatusCondition, name configv1.ClusterStatusConditionType) configv1.ClusterOperatorStatusCondition {
	for _, found := range conditions {
		if found.Type == name {
			found.Message = oneLine(found.Message)
			return found
		}
	}
	return configv1.ClusterOperatorStatusCondition{}
}

// target is the release that the cluster runs, or is on its way to.
func (cv clusterVersion) target() release.Version { return release.Version(cv.Status.Desired.Version) }

// completed is the last release that the cluster has reached.
func (cv clusterVersion) completed() release.Version {
	for _, entry := range cv.Status.History {
		if entry.State == configv1.CompletedUpdate {
			return release.Version(entry.Version)
		}
	}
	return cv.target()
}

// pending names an update that has been asked for and has not begun, or returns "". A request may have only an image.
func (cv clusterVersion) pending() string {
	switch update := cv.Spec.DesiredUpdate; {
	case update == nil:
		return ""
	case update.Version == "" && update.Image != cv.Status.Desired.Image:
		return update.Image
	case update.Version != cv.Status.Desired.Version:
		return update.Version
	}
	return ""
}

// offered returns the image of a recommended update, or "".
func (cv clusterVersion) offered(version string) string {
	for _, update := range cv.Status.AvailableUpdates {
		if update.Version == version {
			return update.Image
		}
	}
	return ""
}

// atRest is the installer's own condition for success.
func (cv clusterVersion) atRest() error {
	failing, progressing := cv.condition("Failing"), cv.condition(configv1.OperatorProgressing)
	switch {
	case failing.Status == configv1.ConditionTrue:
		return errors.New(failing.Message)
	case progressing.Status == configv1.ConditionTrue || cv.condition(configv1.OperatorAvailable).Status != configv1.ConditionTrue:
		return errors.New(cmp.Or(progressing.Message, "the cluster is not available"))
	}
	return nil
}

// Installed returns the cluster's version once it is available and at rest.
func (c *Client) Installed(ctx context.Context) (string, error) {
	cv, err := c.clusterVersion(ctx)
	if err != nil {
		return "", err
	}
	return cv.Status.Desired.Version, cv.atRest()
}
