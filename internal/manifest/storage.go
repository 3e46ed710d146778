package manifest

import (
	configv1 "github.com/openshift/api/config/v1"
	registryv1 "github.com/openshift/api/imageregistry/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func storageClass(sku string) func(Cluster) (*storagev1.StorageClass, error) {
	return func(c Cluster) (*storagev1.StorageClass, error) {
		if !c.Has(spec.CapabilityStorage) {
			return nil, nil
		}
		return &storagev1.StorageClass{
			Provisioner:          kube.DiskDriver,
			Parameters:           map[string]string{"skuname": sku},
			VolumeBindingMode:    new(storagev1.VolumeBindingWaitForFirstConsumer),
			AllowVolumeExpansion: new(true),
			ReclaimPolicy:        new(corev1.PersistentVolumeReclaimDelete),
		}, nil
	}
}

// registryFields are ours only if we make the registry's storage.
func registryFields(fields ...string) func(Cluster) []string {
	return func(c Cluster) []string {
		if !c.RegistryAccount {
			return nil
		}
		return fields
	}
}

func registryKey(c Cluster) (*corev1.Secret, error) {
	if c.Registry.Account == "" {
		return nil, nil
	}
	return secretWith(map[string]string{"REGISTRY_STORAGE_AZURE_ACCOUNTKEY": c.Registry.Key}), nil
}

func registry(c Cluster) (*registryv1.Config, error) {
	if c.Registry.Account == "" {
		return nil, nil
	}
	// Two replicas insist on two nodes. With one worker, the operator itself would choose one.
	replicas := int32(2)
	if c.WorkerCount() == 1 {
		replicas = 1
	}
	return &registryv1.Config{Spec: registryv1.ImageRegistrySpec{
		OperatorSpec: operatorv1.OperatorSpec{ManagementState: operatorv1.Managed},
		Replicas:     replicas,
		// Clients outside the site may neither reach nor trust the stamp's blob host.
		DisableRedirect: true,
		Storage: registryv1.ImageRegistryConfigStorage{
			ManagementState: registryv1.StorageManagementStateUnmanaged,
			Azure: &registryv1.ImageRegistryConfigStorageAzure{
				AccountName: c.Registry.Account,
				Container:   c.Registry.Container,
				// With a named account the operator does not fill this in, and would go to public Azure.
				CloudName: string(configv1.AzureStackCloud),
			},
		},
	}}, nil
}
