package guest

import (
	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

const diskDriver = "disk.csi.azure.com"

// VolumeSnapshotContent is as much of the type in kubernetes-csi/external-snapshotter as is emulated.
type VolumeSnapshotContent struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Driver         string `json:"driver"`
		DeletionPolicy string `json:"deletionPolicy"`
		Source         struct {
			VolumeHandle   string `json:"volumeHandle,omitempty"`
			SnapshotHandle string `json:"snapshotHandle,omitempty"`
		} `json:"source"`
	} `json:"spec"`
	Status struct {
		SnapshotHandle string `json:"snapshotHandle,omitempty"`
	} `json:"status"`
}

// DriverDisk returns a volume's disk as the disk driver makes it. No tag names the cluster (openshift/azure-disk-csi-driver,
// azure_managedDiskController.go and pkg/azureutils/azure_disk_utils.go; its operator adds none in 4.16 or 4.22).
func DriverDisk(name string, sizeGB int) *arm.Disk {
	disk := &arm.Disk{SKU: arm.SKU{Name: "Premium_LRS"}}
	disk.Tags = map[string]string{
		"k8s-azure-created-by":                    "kubernetes-azure-dd",
		"kubernetes.io-created-for-pv-name":       name,
		"kubernetes.io-created-for-pvc-name":      "database",
		"kubernetes.io-created-for-pvc-namespace": "default",
	}
	disk.Properties.DiskSizeGB = sizeGB
	disk.Properties.CreationData.CreateOption = "Empty"
	return disk
}

// ProvisionedVolume returns the PersistentVolume that the CSI provisioner writes for a disk.
func ProvisionedVolume(disk *arm.Disk, policy corev1.PersistentVolumeReclaimPolicy) corev1.PersistentVolume {
	const gibibyte = 1 << 30
	size := apiresource.NewQuantity(int64(disk.Properties.DiskSizeGB)*gibibyte, apiresource.BinarySI)
	return corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: disk.Name, Annotations: map[string]string{"pv.kubernetes.io/provisioned-by": diskDriver}},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes:                   []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *size},
			PersistentVolumeReclaimPolicy: policy,
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: diskDriver, VolumeHandle: disk.ID, FSType: "ext4"},
			},
			StorageClassName: "managed-csi",
		},
		Status: corev1.PersistentVolumeStatus{Phase: corev1.VolumeBound},
	}
}

// provision makes the database's disk and its PersistentVolume, where they are missing.
func (c controllers) provision(grants []arm.Grant, id string) error {
	name := "pvc-" + c.ID
	if arm.Get[*arm.Disk](c.stamp.Cloud, id) == nil {
		if err := c.write(grants, id, DriverDisk(name, 1)); err != nil {
			return err
		}
	}
	if load[named](c.Cluster, "persistentvolumes", name) == nil {
		c.save("persistentvolumes", name, ProvisionedVolume(arm.Get[*arm.Disk](c.stamp.Cloud, id), corev1.PersistentVolumeReclaimDelete))
	}
	return nil
}
