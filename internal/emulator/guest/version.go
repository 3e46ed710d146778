package guest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"golang.org/x/mod/semver"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// The files named here are cluster-version-operator's.

type historyEntry struct {
	Version string               `json:"version"`
	Image   string               `json:"image,omitempty"`
	State   configv1.UpdateState `json:"state"`
}

type versionStatus struct {
	conditions
	Desired            configv1.Release             `json:"desired"`
	AvailableUpdates   []configv1.Release           `json:"availableUpdates"`
	ConditionalUpdates []configv1.ConditionalUpdate `json:"conditionalUpdates,omitempty"`
	History            []historyEntry               `json:"history"`
}

type clusterVersion struct {
	Spec   configv1.ClusterVersionSpec
	Status versionStatus
}

// completedVersion is the last release that the cluster has reached, or "" during the install.
func (c *Cluster) completedVersion() string {
	for _, entry := range load[clusterVersion](c, "clusterversions", "version").Status.History {
		if entry.State == configv1.CompletedUpdate {
			return entry.Version
		}
	}
	return ""
}

// reportVersion is the cluster version operator.
func (c controllers) reportVersion(degraded []string) {
	c.publishGates()
	cv := load[clusterVersion](c.Cluster, "clusterversions", "version")
	status := c.retrieveUpdates(cv.Spec.Channel)
	status.Conditions = append(status.Conditions, c.upgradeable(cv.Spec)...)
	status.History = cv.Status.History
	if len(status.History) == 0 {
		status.History = []historyEntry{{Version: c.Release, Image: releaseImage(c.Release), State: configv1.PartialUpdate}}
	}
	status.Conditions = append(status.Conditions, c.acceptUpdate(cv.Spec, &status))

	// Of the pools, only the masters' holds an update up (machine-config-operator, pkg/operator/sync.go).
	healthy, current := len(degraded) == 0, &status.History[0]
	if healthy && c.poolHasRelease(master) {
		current.State = configv1.CompletedUpdate
	}
	message := "Working towards " + c.Release
	if !healthy {
		message = "Cluster operators " + strings.Join(degraded, ", ") + " are not available"
	}
	status.Desired.Version, status.Desired.Image = current.Version, current.Image
	status.Conditions = append(status.Conditions,
		when("Available", slices.ContainsFunc(status.History, func(e historyEntry) bool { return e.State == configv1.CompletedUpdate }), ""),
		when("Failing", !healthy, message),
		when("Progressing", current.State != configv1.CompletedUpdate, message),
	)
	c.setStatus("clusterversions", "version", status)
}

// acceptUpdate starts the update that the spec asks for, or says why not. A
// request that is refused stays, and is tried again and again (pkg/cvo/cvo.go).
func (c controllers) acceptUpdate(spec configv1.ClusterVersionSpec, status *versionStatus) condition {
	const accepted = "ReleaseAccepted"
	if spec.DesiredUpdate == nil || spec.DesiredUpdate.Version == "" || spec.DesiredUpdate.Version == c.Release {
		return when(accepted, true, "Payload loaded")
	}
	wanted := *spec.DesiredUpdate
	for _, offered := range status.AvailableUpdates {
		if offered.Version == wanted.Version {
			wanted.Image = cmp.Or(wanted.Image, offered.Image)
		}
	}
	// lib/validation/validation.go
	if wanted.Image == "" {
		return when("Invalid", true, fmt.Sprintf("spec.desiredUpdate.version: Invalid value: %q: when image is empty the update must be an available update", wanted.Version))
	}
	payload := fmt.Sprintf("version=%q image=%q", wanted.Version, wanted.Image)
	if err := c.retrievePayload(wanted); err != nil {
		return denied(accepted, "RetrievePayload", fmt.Sprintf("Retrieving payload failed %s failure=%v", payload, err))
	}
	if why := c.failedPrecondition(wanted.Version, status.Conditions, spec); why != "" && !wanted.Force {
		return denied(accepted, "PreconditionChecks", fmt.Sprintf("Preconditions failed for payload loaded %s: %s", payload, why))
	}
	c.Release = wanted.Version
	status.History = slices.Insert(status.History, 0, historyEntry{Version: wanted.Version, Image: wanted.Image, State: configv1.PartialUpdate})
	return when(accepted, true, "Payload loaded "+payload)
}

// failedPrecondition follows pkg/payload/precondition/clusterversion.
func (c *Cluster) failedPrecondition(version string, reported []condition, spec configv1.ClusterVersionSpec) string {
	current, wanted := release.Of(c.Release), release.Of(version)
	leavesMinor := wanted.Name != current.Name
	switch {
	case semver.Compare("v"+version, "v"+c.Release) < 0:
		return version + " is less than the current target " + c.Release
	case leavesMinor && wanted.Name != current.Next && wanted.Name != minorAfter(c.Release) && release.AtLeast(c.Release, "4.19"):
		return version + " is more than one minor version beyond the current target " + c.Release
	}
	for _, found := range reported {
		if found.Type == string(configv1.OperatorUpgradeable) && (leavesMinor || overridden(spec)) {
			return found.Message
		}
	}
	return ""
}

func minorAfter(version string) string {
	major, minor, _ := release.Parts(version)
	return fmt.Sprintf("%d.%d", major, minor+1)
}
