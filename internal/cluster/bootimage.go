package cluster

import (
	"cmp"
	"context"

	machinev1 "github.com/openshift/api/machine/v1beta1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
)

// BootImages is what a cluster says about the images that its nodes boot from.
type BootImages struct {
	// Release is the one that the cluster runs, and Updating says that it is on its way to another.
	Release  release.Version
	Updating bool
	// Stream is the release's CoreOS stream. From 5.0, Streams has one for each major version of RHEL, as a JSON object.
	Stream, Streams string
	Sets            []machinev1.MachineSet
	Machines        []machinev1.Machine
}

// BootImages only reads.
func (c *Client) BootImages(ctx context.Context) (BootImages, error) {
	cv, cvErr := c.clusterVersion(ctx)
	streams, streamsErr := get(ctx, c, kube.BootImages)
	sets, setsErr := listIfServed(ctx, c, kube.MachineSets)
	machines, machinesErr := listIfServed(ctx, c, kube.Machines)
	return BootImages{
		Release:  cv.completed(),
		Updating: cv.completed() != cv.target(),
		Stream:   streams.Data["stream"],
		Streams:  streams.Data["streams"],
		Sets:     sets,
		Machines: machines,
	}, cmp.Or(cvErr, streamsErr, setsErr, machinesErr)
}

// Version returns the last release that the cluster has reached.
func (c *Client) Version(ctx context.Context) (release.Version, error) {
	cv, err := c.clusterVersion(ctx)
	return cv.completed(), err
}
