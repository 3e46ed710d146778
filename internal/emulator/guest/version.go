package guest

import (
	"fmt"
	"slices"
	"strings"
)

type release struct {
	Version string `json:"version"`
	Image   string `json:"image,omitempty"`
	State   string `json:"state,omitempty"`
}

type clusterVersion struct {
	Spec   struct{ DesiredUpdate release }
	Status versionStatus
}

type versionStatus struct {
	conditions
	Desired          release   `json:"desired"`
	AvailableUpdates []release `json:"availableUpdates"`
	History          []release `json:"history"`
}

func parts(version string) (major, minor, patch int) {
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // what is missing is 0
	return major, minor, patch
}

// reportVersion is the cluster version operator. It offers the next patch and the next minor release.
func (c controllers) reportVersion(ailing []string) {
	cv := load[clusterVersion](c.Cluster, "clusterversions", "version")
	status, refusal := versionStatus{History: cv.Status.History}, ""
	if len(status.History) == 0 {
		status.History = []release{{Version: c.Release, State: "Completed"}}
	}
	major, minor, patch := parts(c.Release)
	if !c.stamp.Disconnected {
		status.AvailableUpdates = []release{{Version: fmt.Sprintf("%d.%d.%d", major, minor, patch+1)}, {Version: fmt.Sprintf("%d.%d.0", major, minor+1)}}
	}
	wanted := cv.Spec.DesiredUpdate
	_, wantedMinor, _ := parts(wanted.Version)
	_, readyFor, _ := parts(c.field("cloudcredentials", "cluster", "metadata", "annotations", "cloudcredential.openshift.io/upgradeable-to"))
	switch {
	case status.History[0].State != "Completed":
		if len(ailing) == 0 && c.waited("update") {
			status.History[0].State = "Completed"
		}
	case wanted.Version == "" || wanted.Version == c.Release:
	case wanted.Image == "" && !slices.Contains(status.AvailableUpdates, wanted):
		refusal = "the version is not among the available updates"
	case wantedMinor > minor && readyFor < wantedMinor:
		refusal = "Upgradeable=False: the cloud credentials in Manual mode are not marked as upgradeable"
	default:
		c.Release = wanted.Version
		status.History = slices.Insert(status.History, 0, release{Version: c.Release, Image: wanted.Image, State: "Partial"})
	}
	healthy, message := len(ailing) == 0, "Working towards "+c.Release
	if !healthy {
		message = "Cluster operators " + strings.Join(ailing, ", ") + " are not available"
	}
	status.Desired = release{Version: c.Release}
	status.Conditions = []condition{
		when("Available", healthy, ""), when("Failing", !healthy, message), when("ReleaseAccepted", refusal == "", refusal),
		when("Progressing", !healthy || status.History[0].State != "Completed", message),
	}
	c.setStatus("clusterversions", "version", status)
}
