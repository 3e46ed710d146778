package spec

import (
	"cmp"
	"strings"
)

// Type tokens of the openshift package.
const (
	TypeIdentity          = "openshift:index:Identity"
	TypePreflight         = "openshift:index:Preflight"
	TypeVhdUpload         = "openshift:index:VhdUpload"
	TypeInstallAssets     = "openshift:index:InstallAssets"
	TypeSweeper           = "openshift:index:Sweeper"
	TypeGuard             = "openshift:index:Guard"
	TypeBootstrap         = "openshift:index:Bootstrap"
	TypeBootstrapComplete = "openshift:index:BootstrapComplete"
	TypeNode              = "openshift:index:Node"
	TypeClusterReady      = "openshift:index:ClusterReady"
	TypeClusterSettings   = "openshift:index:ClusterSettings"
	TypeJoinConfig        = "openshift:index:JoinConfig"
	TypeMachineSet        = "openshift:index:MachineSet"
	TypeInfraPlacement    = "openshift:index:InfraPlacement"
	TypeBlobContainer     = "openshift:index:BlobContainer"

	FunctionGetSite = "openshift:index:getSite"
)

// A fault domain is one host of a stamp. The default is less than the most because a stamp
// of four nodes cannot place a VM in three while it is being updated.
const (
	DefaultFaultDomains = 2
	MaxFaultDomains     = 3
)

// Identity asks for the facts that a cluster keeps for life.
type Identity struct {
	Name            string `pulumi:"name"`
	BaseDomain      string `pulumi:"baseDomain"`
	InfraID         string `pulumi:"infraId"`
	ResourceGroup   string `pulumi:"resourceGroup"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	NodeDNS         bool   `pulumi:"nodeDns"`
	Installer       string `pulumi:"installer"`
	Image           Image  `pulumi:"image"`
	// Resolvers names the VMs' DNS servers. Empty, as in an older state, it tells nothing.
	Resolvers string `pulumi:"resolvers"`
	// ControlPlaneFaultDomains and StampFaultDomains are zero unless the stack file gives them.
	ControlPlaneFaultDomains int `pulumi:"controlPlaneFaultDomains"`
	StampFaultDomains        int `pulumi:"stampFaultDomains"`
	// Fixed holds, by config path, settings that an installed cluster cannot change.
	Fixed map[string]string `pulumi:"fixed"`
}

// Resolvers describes a VNet's DNS servers for Identity.Resolvers.
func Resolvers(servers []string) string { return cmp.Or(strings.Join(servers, ", "), "the stamp's") }

// IdentityState is those facts.
type IdentityState struct {
	SubscriptionID  string `pulumi:"subscriptionId"`
	InfraID         string `pulumi:"infraId"`
	ResourceGroup   string `pulumi:"resourceGroup"`
	Release         string `pulumi:"release"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	OwnerID         string `pulumi:"ownerId"`
	Image           Image  `pulumi:"image"`
	// SharedGroup says that the group was there before the cluster, and outlives it.
	SharedGroup bool `pulumi:"sharedGroup"`
	// NodeDNS says that the cluster was installed with DNS on its nodes, and did not move there later.
	NodeDNS bool `pulumi:"nodeDns"`
	// MasterFaultDomains is that of the masters' availability set. It is zero for a cluster from
	// before that could differ, whose sets all have stamp.faultDomains.
	MasterFaultDomains int `pulumi:"masterFaultDomains"`
	// Restarts counts the times that an unfinished install had to begin again, with new assets and machines.
	Restarts int `pulumi:"restarts"`
	// SignedImageURL is a secret output: the image's URL, if that has a login or a query. Image then has the URL without them.
	SignedImageURL string `pulumi:"signedImageUrl"`
}

// Image says where RHCOS comes from: Source, or BlobURL if it is on the stamp already.
type Image struct {
	Source  string `pulumi:"source"`
	SHA256  string `pulumi:"sha256"`
	BlobURL string `pulumi:"blobUrl"`
}

// VhdUpload is a VHD as a page blob.
type VhdUpload struct {
	StorageAccountID string `pulumi:"storageAccountId"`
	Source           string `pulumi:"source"`
	SHA256           string `pulumi:"sha256"`
}

// VhdUploadState locates a complete blob.
type VhdUploadState struct {
	BlobURL string `pulumi:"blobUrl"`
}

// InstallAssets is one run of openshift-install.
type InstallAssets struct {
	Installer     string   `pulumi:"installer"`
	Release       string   `pulumi:"release"`
	InfraID       string   `pulumi:"infraId"`
	ResourceGroup string   `pulumi:"resourceGroup"`
	Topology      Topology `pulumi:"topology"`
	Settings      Settings `pulumi:"settings"`
	// Manifests holds the user's own, by file name.
	Manifests map[string]string `pulumi:"manifests"`
	Registry  RegistryStorage   `pulumi:"registry"`
	// Restarts is IdentityState's. Alone among the inputs, its change makes new assets.
	Restarts int `pulumi:"restarts"`
}

// RegistryStorage is a container for the image registry. Empty, its operator makes one.
type RegistryStorage struct {
	Account   string `pulumi:"account"`
	Container string `pulumi:"container"`
	Key       string `pulumi:"key"`
}

// BlobContainer is a private container.
type BlobContainer struct {
	StorageAccountID string `pulumi:"storageAccountId"`
	Name             string `pulumi:"name"`
}

// InstallAssetsState is what the installer wrote.
type InstallAssetsState struct {
	// ClusterID is the UUID of this run.
	ClusterID         string `pulumi:"clusterId"`
	CreatedAt         string `pulumi:"createdAt"`
	BootstrapIgnition string `pulumi:"bootstrapIgnition"`
	MasterIgnition    string `pulumi:"masterIgnition"`
	WorkerIgnition    string `pulumi:"workerIgnition"`
	Kubeconfig        string `pulumi:"kubeconfig"`
	KubeadminPassword string `pulumi:"kubeadminPassword"`
	Metadata          string `pulumi:"metadata"`
	// Applied holds the digests of the Settings that are in the assets.
	Applied map[string]string `pulumi:"applied"`
	// The root CA signs the machine config server's certificate.
	RootCACertificate string `pulumi:"rootCaCertificate"`
	RootCAKey         string `pulumi:"rootCaKey"`
}

// Sweeper removes, when it is deleted, what Pulumi's state does not list.
type Sweeper struct {
	ResourceGroup string `pulumi:"resourceGroup"`
	InfraID       string `pulumi:"infraId"`
	OwnerID       string `pulumi:"ownerId"`
	// ZoneID is a zone that may hold the cluster's records.
	ZoneID string `pulumi:"zoneId"`
	// MachinesOnly stops at what pins the network: VMs, their NICs and disks, and records.
	MachinesOnly bool `pulumi:"machinesOnly"`
}

// Guard refuses what would take a part from a live cluster.
type Guard struct {
	ResourceGroup string `pulumi:"resourceGroup"`
	InfraID       string `pulumi:"infraId"`
	// The IDs are never read. They are here so that the engine asks before it deletes one of their resources.
	Foundation  []string `pulumi:"foundation"`
	MachineSets []string `pulumi:"machineSets"`
}

// SecretAssets names the secret fields of InstallAssetsState.
func SecretAssets() []string {
	return []string{"bootstrapIgnition", "masterIgnition", "workerIgnition", "kubeconfig", "kubeadminPassword", "rootCaKey", "applied"}
}
