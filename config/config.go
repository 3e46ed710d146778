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
	Preflight    Preflight    `json:"preflight"`
	Timeouts     Timeouts     `json:"timeouts"`
}

// Stamp locates the Azure Stack Hub installation. Load folds Domain into
// ARMEndpoint, and CABundleFile into CABundle.
type Stamp struct {
	Region       string            `json:"region"`
	ARMEndpoint  string            `json:"armEndpoint"`
	Domain       string            `json:"domain"`
	CABundle     string            `json:"caBundle"`
	CABundleFile string            `json:"caBundleFile"`
	Endpoints    Endpoints         `json:"endpoints"`
	APIVersions  map[string]string `json:"apiVersions"`
	FaultDomains int               `json:"faultDomains"`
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
}

// Cluster describes OpenShift itself. Load folds PullSecretFile into PullSecret.
type Cluster struct {
	Name           string            `json:"name"`
	BaseDomain     string            `json:"baseDomain"`
	PullSecret     string            `json:"pullSecret"`
	PullSecretFile string            `json:"pullSecretFile"`
	SSHKey         string            `json:"sshKey"`
	Installer      string            `json:"installer"`
	InfraID        string            `json:"infraId"`
	ResourceGroup  string            `json:"resourceGroup"`
	APIProxy       string            `json:"apiProxy"`
	Protect        bool              `json:"protect"`
	FIPS           bool              `json:"fips"`
	Tags           map[string]string `json:"tags"`
}

// Domain is the cluster's own DNS domain.
func (c Cluster) Domain() string { return c.Name + "." + c.BaseDomain }

// Network holds the address ranges, and who may connect.
type Network struct {
	MachineCIDR     string   `json:"machineCidr"`
	PodCIDR         string   `json:"podCidr"`
	ServiceCIDR     string   `json:"serviceCidr"`
	APIAllowedCIDRs []string `json:"apiAllowedCidrs"`
	SSHAllowedCIDRs []string `json:"sshAllowedCidrs"`
	LoadBalancerSKU string   `json:"loadBalancerSku"`
}

// DNS says where the cluster's names live.
type DNS struct {
	Mode              string `json:"mode"`
	ZoneResourceGroup string `json:"zoneResourceGroup"`
}

// DNS modes.
const (
	DNSZone = "zone"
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
}

// Machines is a number of like VMs. After Load, Replicas is never nil.
type Machines struct {
	Replicas   *int   `json:"replicas"`
	VMSize     string `json:"vmSize"`
	DiskSizeGB int    `json:"diskSizeGB"`
	DiskType   string `json:"diskType"`
}

// WorkerPool is one named group of workers.
type WorkerPool struct {
	Name string `json:"name"`
	Machines
	Labels map[string]string `json:"labels"`
	Taints []Taint           `json:"taints"`
}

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
}
