package spec

// Type tokens of the openshift package.
const (
	TypeIdentity          = "openshift:index:Identity"
	TypePreflight         = "openshift:index:Preflight"
	TypeVhdUpload         = "openshift:index:VhdUpload"
	TypeInstallAssets     = "openshift:index:InstallAssets"
	TypeSweeper           = "openshift:index:Sweeper"
	TypeBootstrap         = "openshift:index:Bootstrap"
	TypeBootstrapComplete = "openshift:index:BootstrapComplete"
	TypeNode              = "openshift:index:Node"
	TypeClusterReady      = "openshift:index:ClusterReady"
)

// Identity asks for the facts that a cluster keeps for life.
type Identity struct {
	Name            string `pulumi:"name"`
	BaseDomain      string `pulumi:"baseDomain"`
	InfraID         string `pulumi:"infraId"`
	ResourceGroup   string `pulumi:"resourceGroup"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	Installer       string `pulumi:"installer"`
	Image           Image  `pulumi:"image"`
	// Fixed holds, by config path, settings that an installed cluster cannot change.
	Fixed map[string]string `pulumi:"fixed"`
}

// IdentityState is those facts.
type IdentityState struct {
	SubscriptionID  string `pulumi:"subscriptionId"`
	InfraID         string `pulumi:"infraId"`
	ResourceGroup   string `pulumi:"resourceGroup"`
	Release         string `pulumi:"release"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	OwnerID         string `pulumi:"ownerId"`
	Image           Image  `pulumi:"image"`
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
	Installer     string `pulumi:"installer"`
	Release       string `pulumi:"release"`
	InfraID       string `pulumi:"infraId"`
	ResourceGroup string `pulumi:"resourceGroup"`
	PullSecret    string `pulumi:"pullSecret"`
	SSHKey        string `pulumi:"sshKey"`
	// ZoneID is where the ingress operator writes *.apps.
	ZoneID   string   `pulumi:"zoneId"`
	Topology Topology `pulumi:"topology"`
}

// Topology is the part of an install that is known before anything exists.
type Topology struct {
	Name            string `pulumi:"name"`
	BaseDomain      string `pulumi:"baseDomain"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	MachineCIDR     string `pulumi:"machineCidr"`
	PodCIDR         string `pulumi:"podCidr"`
	ServiceCIDR     string `pulumi:"serviceCidr"`
	ControlPlane    Pool   `pulumi:"controlPlane"`
	Workers         []Pool `pulumi:"workers"`
	FIPS            bool   `pulumi:"fips"`
}

// Domain is the cluster's own DNS domain.
func (t Topology) Domain() string { return t.Name + "." + t.BaseDomain }

// WorkerCount sums the pools.
func (t Topology) WorkerCount() (count int) {
	for _, pool := range t.Workers {
		count += pool.Replicas
	}
	return count
}

// Pool is a number of like machines.
type Pool struct {
	Name       string `pulumi:"name"`
	Replicas   int    `pulumi:"replicas"`
	VMSize     string `pulumi:"vmSize"`
	DiskSizeGB int    `pulumi:"diskSizeGB"`
	DiskType   string `pulumi:"diskType"`
}

// Disk types that a stamp has.
const (
	PremiumDisk  = "Premium_LRS"
	StandardDisk = "Standard_LRS"
)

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

// Preflight describes the install for checks against the stamp.
type Preflight struct {
	InfraID           string   `pulumi:"infraId"`
	ResourceGroup     string   `pulumi:"resourceGroup"`
	OwnerID           string   `pulumi:"ownerId"`
	Release           string   `pulumi:"release"`
	Image             Image    `pulumi:"image"`
	Topology          Topology `pulumi:"topology"`
	ZoneResourceGroup string   `pulumi:"zoneResourceGroup"`
	RestrictsAPI      bool     `pulumi:"restrictsApi"`
	Skip              []string `pulumi:"skip"`
}

// Names of the preflight checks.
const (
	CheckRegion    = "region"
	CheckProviders = "providers"
	CheckRights    = "rights"
	CheckSizes     = "sizes"
	CheckQuota     = "quota"
	CheckNames     = "names"
	CheckClock     = "clock"
	CheckImage     = "image"
	CheckRelease   = "release"
)

// PreflightChecks lists the checks that Preflight.Skip may name.
func PreflightChecks() []string {
	return []string{
		CheckRegion, CheckProviders, CheckRights, CheckSizes, CheckQuota,
		CheckNames, CheckClock, CheckImage, CheckRelease,
	}
}

// SecretAssets names the secret fields of InstallAssetsState.
func SecretAssets() []string {
	return []string{"bootstrapIgnition", "masterIgnition", "workerIgnition", "kubeconfig", "kubeadminPassword", "rootCaKey"}
}
