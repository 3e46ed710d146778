package schema

import "github.com/openshift-azurestack/openshift-azurestack/spec"

// VhdUpload is a VHD as a page blob.
type VhdUpload struct {
	StorageAccountID string `pulumi:"storageAccountId" change:"replace"`
	Source           string `pulumi:"source" change:"update" secret:"url"`
	SHA256           string `pulumi:"sha256" change:"update"`
}

// VhdUploadState locates a complete blob.
type VhdUploadState struct {
	BlobURL string `pulumi:"blobUrl"`
}

// BlobContainer is a private container.
type BlobContainer struct {
	StorageAccountID string `pulumi:"storageAccountId" change:"replace"`
	Name             string `pulumi:"name" change:"replace"`
}

// RegistryStorage is a container for the image registry. If it is empty, the registry's operator makes one.
type RegistryStorage struct {
	Account   string `pulumi:"account"`
	Container string `pulumi:"container"`
	Key       string `pulumi:"key" secret:"always"`
}

// InstallAssets is one run of openshift-install. A second run would make another cluster.
type InstallAssets struct {
	Installer     string        `pulumi:"installer" change:"ignore: only the install needs it"`
	Release       string        `pulumi:"release" change:"ignore: the Identity fixes it"`
	InfraID       string        `pulumi:"infraId" change:"ignore: the Identity fixes it"`
	ResourceGroup string        `pulumi:"resourceGroup" change:"ignore: the Identity fixes it"`
	Topology      spec.Topology `pulumi:"topology" change:"ignore: the Identity fixes all of it but the pools, which follow their own inputs"`
	Settings      Settings      `pulumi:"settings" change:"ignore: ClusterSettings takes a change to the live cluster"`
	// Manifests holds the user's own, by file name, and MirrorResources those of oc-mirror.
	Manifests       map[string]string `pulumi:"manifests" change:"ignore: Manifests takes a change to the live cluster" secret:"always"`
	MirrorResources map[string]string `pulumi:"mirrorResources" change:"ignore: Manifests takes a change to the live cluster" secret:"always"`
	Registry        RegistryStorage   `pulumi:"registry" change:"ignore: the Identity fixes who makes the storage"`
	// Restarts is that of the Identity's facts.
	Restarts int `pulumi:"restarts" change:"replace"`
}

// InstallAssetsState is what the installer wrote.
type InstallAssetsState struct {
	// ClusterID is the UUID of this run.
	ClusterID         string `pulumi:"clusterId"`
	CreatedAt         string `pulumi:"createdAt"`
	BootstrapIgnition string `pulumi:"bootstrapIgnition" secret:"always"`
	MasterIgnition    string `pulumi:"masterIgnition" secret:"always"`
	WorkerIgnition    string `pulumi:"workerIgnition" secret:"always"`
	Kubeconfig        string `pulumi:"kubeconfig" secret:"always"`
	KubeadminPassword string `pulumi:"kubeadminPassword" secret:"always"`
	Metadata          string `pulumi:"metadata"`
	// Applied holds the digests of the Settings that are in the assets.
	Applied map[string]string `pulumi:"applied" secret:"always"`
	// The root CA signs the machine config server's certificate.
	RootCACertificate string `pulumi:"rootCaCertificate"`
	RootCAKey         string `pulumi:"rootCaKey" secret:"always"`
}

// BootImage gives a live cluster's new VMs the image of the release that it runs.
type BootImage struct {
	API           API    `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	InfraID       string `pulumi:"infraId" change:"ignore: the Identity fixes it"`
	ResourceGroup string `pulumi:"resourceGroup" change:"ignore: the Identity fixes it"`
	// Tags hold the owner ID.
	Tags map[string]string `pulumi:"tags" change:"update"`
	// Installed and Release are what the install began with. Given is the stack file's image.
	Installed spec.Image `pulumi:"installed" change:"ignore: it is only the starting point"`
	Release   string     `pulumi:"release" change:"ignore: the Identity fixes it"`
	Given     spec.Image `pulumi:"given" change:"update"`
	// Version is here so that the preview of an upgrade shows this step, which can tell its work only afterwards.
	Version string `pulumi:"version" change:"update"`
	// KeepInstalled spares the install's image, which Pulumi could not forget while it is protected.
	KeepInstalled bool   `pulumi:"keepInstalled" change:"ignore: the work that it leads to is compared"`
	Timeout       string `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}
