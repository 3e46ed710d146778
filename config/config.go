// Package config turns stack config into one checked and defaulted value.
// It reads files and the environment, but never the network.
package config

// Namespace is the project's name, and the prefix of its config keys.
const Namespace = "openshift-azurestack"

// Config is one cluster on one stamp. docs/configuration.md describes each key.
type Config struct {
	Stamp        Stamp        `json:"stamp"`
	Credentials  Credentials  `json:"credentials"`
	Cluster      Cluster      `json:"cluster"`
	Network      Network      `json:"network"`
	DNS          DNS          `json:"dns"`
	Image        Image        `json:"image"`
	ControlPlane ControlPlane `json:"controlPlane"`
	Workers      []WorkerPool `json:"workers"`
	Registry     Registry     `json:"registry"`
	Preflight    Preflight    `json:"preflight"`
	Timeouts     Timeouts     `json:"timeouts"`
	// Warnings are for the user to read. None of them stops a run.
	Warnings []string
}

// Stamp locates the Azure Stack Hub installation. Load folds Domain into ARMEndpoint.
type Stamp struct {
	Region      string `json:"region"`
	ARMEndpoint string `json:"armEndpoint"`
	Domain      string `json:"domain"`
	Trust
	Endpoints    Endpoints         `json:"endpoints"`
	APIVersions  map[string]string `json:"apiVersions"`
	FaultDomains int               `json:"faultDomains"`
	VMBatch      VMBatch           `json:"vmBatch"`
	// FaultDomainsGiven tells a FaultDomains that the stack file gives from the default.
	FaultDomainsGiven bool
	// CAFromEnvironment says that the stack file names no CA, so that CABundle is that of STAMP_CA_FILE, or empty.
	CAFromEnvironment bool
}

// VMBatch is how many VMs may be started within Pause.
type VMBatch struct {
	Size  int    `json:"size"`
	Pause string `json:"pause"`
}

// Trust names a private CA. Load folds CABundleFile into CABundle.
type Trust struct {
	CABundle     string `json:"caBundle"`
	CABundleFile string `json:"caBundleFile"`
}

// Endpoints overrides what the stamp's metadata says.
type Endpoints struct {
	Login         string `json:"login"`
	Audience      string `json:"audience"`
	Graph         string `json:"graph"`
	StorageSuffix string `json:"storageSuffix"`
}

// Credentials holds only what the stack file gives. The plugins read the rest
// from the environment, so that it never reaches the state.
type Credentials struct {
	SubscriptionID            string `json:"subscriptionId"`
	TenantID                  string `json:"tenantId"`
	ClientID                  string `json:"clientId"`
	ClientSecret              string `json:"clientSecret"`
	ClientCertificateFile     string `json:"clientCertificateFile"`
	ClientCertificatePassword string `json:"clientCertificatePassword" config:"verbatim"`

	Cluster   *Principal           `json:"cluster"`
	Operators map[string]Principal `json:"operators"`
}

// Principal is a service principal of the cluster's own, in the deployer's tenant.
type Principal struct {
	ClientID     string `json:"clientId"`
	ClientSecret string `json:"clientSecret"`
}

// Cluster describes OpenShift itself. Load folds PullSecretFile into PullSecret.
type Cluster struct {
	Name                 string            `json:"name"`
	BaseDomain           string            `json:"baseDomain"`
	PullSecret           string            `json:"pullSecret"`
	PullSecretFile       string            `json:"pullSecretFile"`
	SSHKey               string            `json:"sshKey"`
	Installer            string            `json:"installer"`
	InfraID              string            `json:"infraId"`
	ResourceGroup        string            `json:"resourceGroup"`
	APIProxy             string            `json:"apiProxy"`
	Protect              bool              `json:"protect"`
	KeepVolumes          bool              `json:"keepVolumes"`
	FIPS                 bool              `json:"fips"`
	Tags                 map[string]string `json:"tags"`
	Publish              string            `json:"publish"`
	Version              string            `json:"version"`
	ReleaseImage         string            `json:"releaseImage"`
	Channel              string            `json:"channel"`
	Acknowledge          []string          `json:"acknowledge"`
	ReleaseSignatureFile string            `json:"releaseSignatureFile"`
	Capabilities         []string          `json:"capabilities"`
	Proxy                Proxy             `json:"proxy"`
	Mirrors              []Mirror          `json:"mirrors"`
	NTPServers           []string          `json:"ntpServers"`
	ManifestsDir         string            `json:"manifestsDir"`
	// Manifests holds the files of ManifestsDir, by name.
	Manifests map[string]string
	// ReleaseSignatures holds those of ReleaseSignatureFile, in base64, by key.
	ReleaseSignatures map[string]string
}

// Ways to publish a cluster.
const (
	External = "External"
	Internal = "Internal"
)

// Proxy is the cluster's way out of the site.
type Proxy struct {
	HTTPProxy  string   `json:"httpProxy"`
	HTTPSProxy string   `json:"httpsProxy"`
	NoProxy    []string `json:"noProxy"`
	Trust
}

// Mirror lists where a repository's images are pulled from instead.
type Mirror struct {
	Source  string   `json:"source"`
	Mirrors []string `json:"mirrors"`
	Trust
}

// Domain is the cluster's own DNS domain.
func (c Cluster) Domain() string { return c.Name + "." + c.BaseDomain }

// Network holds the address ranges, and who may connect.
type Network struct {
	MachineCIDR     string          `json:"machineCidr"`
	PodCIDR         string          `json:"podCidr"`
	ServiceCIDR     string          `json:"serviceCidr"`
	APIAllowedCIDRs []string        `json:"apiAllowedCidrs"`
	SSHAllowedCIDRs []string        `json:"sshAllowedCidrs"`
	LoadBalancerSKU string          `json:"loadBalancerSku"`
	DNSServers      []string        `json:"dnsServers"`
	IngressAddress  string          `json:"ingressAddress"`
	Existing        ExistingNetwork `json:"existing"`
}

// ExistingNetwork is a VNet that is used, but never changed.
type ExistingNetwork struct {
	ResourceGroup  string `json:"resourceGroup"`
	VirtualNetwork string `json:"virtualNetwork"`
	MasterSubnet   string `json:"masterSubnet"`
	WorkerSubnet   string `json:"workerSubnet"`
}

// DNS says where the cluster's names live.
type DNS struct {
	Mode              string              `json:"mode"`
	ZoneResourceGroup string              `json:"zoneResourceGroup"`
	PublishRecords    bool                `json:"publishRecords"`
	Forwarders        map[string][]string `json:"forwarders"`
	Overrides         map[string]string   `json:"overrides"`
}

// UsesZone reports whether the cluster's records are written to a zone.
func (d DNS) UsesZone() bool { return d.Mode == DNSZone || d.PublishRecords }

// DNS modes.
const (
	DNSZone = "zone"
	DNSNode = "node"
)

// Image says where RHCOS comes from. Empty, it is the installer's own.
type Image struct {
	Source  string `json:"source"`
	SHA256  string `json:"sha256"`
	BlobURL string `json:"blobUrl"`
}

// ControlPlane sizes the masters.
type ControlPlane struct {
	Machines
	// Rebuild lists, by index, lost masters that may be made again.
	Rebuild []int `json:"rebuild"`
	// FaultDomains stays zero unless it is given: the default depends on the balancers' SKU, and on what is installed.
	FaultDomains int `json:"faultDomains"`
}

// WorkerPool is one named group of workers.
type WorkerPool struct {
	Name string `json:"name"`
	Machines
	Labels    map[string]string `json:"labels"`
	Taints    []Taint           `json:"taints"`
	Role      string            `json:"role"`
	ManagedBy string            `json:"managedBy"`
}

// Roles of a pool, and who makes its VMs.
const (
	RoleWorker = "worker"
	RoleInfra  = "infra"

	ByPulumi     = "pulumi"
	ByMachineAPI = "machine-api"
)

// Registry configures the cluster's image registry.
type Registry struct {
	Storage string `json:"storage"`
}

// Who makes the registry's storage.
const (
	RegistryOperator = "operator"
	RegistryBlob     = "blob"
)

// Taint keeps pods off a pool's nodes.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect"`
}

// Preflight tunes the checks against the stamp.
type Preflight struct {
	Skip []string `json:"skip"`
}

// Timeouts bounds the waits, as Go durations such as "45m".
type Timeouts struct {
	Bootstrap string `json:"bootstrap"`
	Node      string `json:"node"`
	Cluster   string `json:"cluster"`
	Rollout   string `json:"rollout"`
}
