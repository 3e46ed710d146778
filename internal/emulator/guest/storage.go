package guest

import (
	"fmt"
	"slices"
	"strings"

	registryv1 "github.com/openshift/api/imageregistry/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// databasePod is a workload with a volume, there to be drained and to leave a disk behind.
const databasePod = "default/database-0"

// runRegistry uses the storage that it is given, or makes an account.
func (c controllers) runRegistry(on *Guest, grants []arm.Grant) error {
	config := load[registryv1.Config](c.Cluster, "configs", "cluster")
	if config == nil {
		config = &registryv1.Config{Spec: registryv1.ImageRegistrySpec{Replicas: int32(c.infraReplicas())}}
		c.save("configs", "cluster", config)
	}
	// Only a pair must be apart (cluster-image-registry-operator, pkg/resource/podtemplatespec.go).
	pods := deployment{replicas: 1, selector: config.Spec.NodeSelector, tolerations: config.Spec.Tolerations}
	if config.Spec.Replicas == 2 {
		pods.replicas = 2
	}
	if err := c.place("image-registry", pods); err != nil {
		return err
	}
	if given := config.Spec.Storage.Azure; given != nil && given.AccountName != "" {
		key := c.mounted("openshift-image-registry/image-registry-private-configuration-user")["REGISTRY_STORAGE_AZURE_ACCOUNTKEY"]
		if given.CloudName != "AzureStackCloud" || !c.stamp.Blobs.Opens(given.AccountName, given.Container, string(key)) {
			return fmt.Errorf("container %s of account %s is not on this cloud, or the key does not fit", given.Container, given.AccountName)
		}
		return c.reachOut(on, given.AccountName+".blob."+c.stamp.Suffix, c.trustBundle())
	}
	name := "imageregistry" + strings.ReplaceAll(c.InfraID, "-", "")
	id := c.stamp.Cloud.ID(c.group(), arm.TypeAccount, name[:min(len(name), 19)]+c.ID[:5])
	if arm.Get[*arm.Account](c.stamp.Cloud, id) != nil {
		return nil
	}
	return c.write(grants, id, &arm.Account{Envelope: arm.Envelope{Tags: c.ownedTag()}, Kind: "Storage", SKU: arm.SKU{Name: "Standard_LRS"}})
}

// runStorage is the disk driver: it keeps the volume attached where its pod runs.
func (c controllers) runStorage(_ *Guest, grants []arm.Grant) error {
	id := c.stamp.Cloud.ID(c.group(), arm.TypeDisk, "pvc-"+c.ID)
	host := c.placeDatabase()
	// The storage class waits for its first consumer.
	if host != "" {
		if err := c.provision(grants, id); err != nil {
			return err
		}
	}
	// Detach first: a disk has one VM at a time.
	for _, g := range c.members("") {
		if g.Name != host {
			if err := c.setAttached(grants, g, id, false); err != nil {
				return err
			}
		}
	}
	if i := slices.IndexFunc(c.members(""), func(g *Guest) bool { return g.Name == host }); i >= 0 {
		return c.setAttached(grants, c.members("")[i], id, true)
	}
	return nil
}

// placeDatabase returns the pod's node, or "" while it has none.
func (c controllers) placeDatabase() string {
	if pod := load[corev1.Pod](c.Cluster, "pods", databasePod); pod != nil && load[named](c.Cluster, "nodes", pod.Spec.NodeName) != nil {
		return pod.Spec.NodeName
	}
	c.remove("pods", databasePod)
	nodes := c.schedule(deployment{replicas: 1})
	if len(nodes) == 0 {
		return ""
	}
	g := nodes[0]
	pod := corev1.Pod{Spec: corev1.PodSpec{NodeName: g.Name}, Status: corev1.PodStatus{Phase: corev1.PodRunning}}
	pod.Labels = map[string]string{"app": "database"}
	pod.OwnerReferences = []metav1.OwnerReference{{Kind: "StatefulSet", Name: "database", Controller: new(true)}}
	c.save("pods", databasePod, pod)
	return g.Name
}

func (c controllers) setAttached(grants []arm.Grant, g *Guest, diskID string, attached bool) error {
	isOurs := func(disk arm.AttachedDisk) bool { return strings.EqualFold(disk.Managed.ID, diskID) }
	if slices.ContainsFunc(c.vm(g).Properties.StorageProfile.DataDisks, isOurs) == attached {
		return nil
	}
	vm, node := arm.Clone(c.vm(g)), load[corev1.Node](c.Cluster, "nodes", g.Name)
	// The driver leaves the disks that others have attached.
	disks := slices.DeleteFunc(vm.Properties.StorageProfile.DataDisks, isOurs)
	var volumes []corev1.AttachedVolume
	if attached {
		disk := arm.AttachedDisk{LUN: new(freeLUN(disks)), Name: "pvc-" + c.ID, CreateOption: "Attach"}
		disk.Managed.ID = diskID
		disks = append(disks, disk)
		volumes = []corev1.AttachedVolume{{Name: corev1.UniqueVolumeName(diskID)}}
	}
	vm.Properties.StorageProfile.DataDisks = disks
	if err := c.write(grants, vm.ID, vm); err != nil || node == nil {
		return err
	}
	node.Status.VolumesAttached = volumes
	c.save("nodes", g.Name, node)
	return nil
}

func freeLUN(disks []arm.AttachedDisk) int {
	lun := 0
	for slices.ContainsFunc(disks, func(disk arm.AttachedDisk) bool { return disk.LUN != nil && *disk.LUN == lun }) {
		lun++
	}
	return lun
}
