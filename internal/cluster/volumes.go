package cluster

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// provisionedBy is on a PersistentVolume that a provisioner made, and not an administrator.
const provisionedBy = "pv.kubernetes.io/provisioned-by"

// Volume is a managed disk or a snapshot that an object of the cluster's stands for.
type Volume struct {
	// ID is the ARM ID.
	ID string
	// Provisioned says that the cluster made it.
	Provisioned bool
	// Retain says that it is to outlive its claim.
	Retain bool
}

// Volumes lists the disks of the cluster's PersistentVolumes, and the snapshots of its VolumeSnapshotContents.
func (c *Client) Volumes(ctx context.Context) ([]Volume, error) {
	persistent, err := list(ctx, c, kube.PersistentVolumes)
	if err != nil {
		return nil, err
	}
	var volumes []Volume
	for _, pv := range persistent {
		if id := diskOf(pv.Spec); id != "" {
			volumes = append(volumes, Volume{
				ID:          id,
				Provisioned: pv.Annotations[provisionedBy] == kube.DiskDriver,
				Retain:      pv.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete,
			})
		}
	}
	snapshots, err := c.snapshots(ctx)
	return append(volumes, snapshots...), err
}

func diskOf(spec corev1.PersistentVolumeSpec) string {
	switch {
	case spec.CSI != nil && spec.CSI.Driver == kube.DiskDriver:
		return spec.CSI.VolumeHandle
	case spec.AzureDisk != nil:
		return spec.AzureDisk.DataDiskURI
	}
	return ""
}

func (c *Client) snapshots(ctx context.Context) ([]Volume, error) {
	contents, err := listIfServed(ctx, c, kube.SnapshotContents) // the capability CSISnapshot may be off
	var snapshots []Volume
	for _, item := range contents {
		if item.Spec.Driver == kube.DiskDriver && item.Status.SnapshotHandle != "" {
			snapshots = append(snapshots, Volume{
				ID:          item.Status.SnapshotHandle,
				Provisioned: item.Spec.Source.VolumeHandle != "",
				Retain:      item.Spec.DeletionPolicy != "Delete",
			})
		}
	}
	return snapshots, err
}
