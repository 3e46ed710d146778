// Package spec is the contract between the program and its plugins: the
// inputs and outputs of every resource of ours. These names are stored in
// stacks' state, so fields are added but never renamed.
package spec

// Plugin versions. Pulumi warns unless a plugin reports its SDK's.
const (
	AzureNativeVersion = "2.92.3"
	TLSVersion         = "4.11.4"
	OpenShiftVersion   = "1.0.0"
)

// Stamp configures the azure-native and openshift providers.
type Stamp struct {
	ARMEndpoint string            `pulumi:"armEndpoint"`
	Region      string            `pulumi:"location"`
	CABundle    string            `pulumi:"caBundle"`
	Endpoints   Endpoints         `pulumi:"endpoints"`
	APIVersions map[string]string `pulumi:"apiVersions"`
	VMBatch     VMBatch           `pulumi:"vmBatch"`
	// KeepVolumes is here because provider config is the only input that `destroy --run-program` renews.
	KeepVolumes bool `pulumi:"keepVolumes"`
	// Guarded says that the program makes its resources DeletedWith one Sweeper.
	Guarded bool `pulumi:"guarded"`

	SubscriptionID            string `pulumi:"subscriptionId"`
	TenantID                  string `pulumi:"tenantId"`
	ClientID                  string `pulumi:"clientId"`
	ClientSecret              string `pulumi:"clientSecret"`
	ClientCertificateFile     string `pulumi:"clientCertificateFile"`
	ClientCertificatePassword string `pulumi:"clientCertificatePassword"`
}

// VMBatch is how many VMs may be started within Pause, a Go duration. A zero Size is no limit.
type VMBatch struct {
	Size  int    `pulumi:"size"`
	Pause string `pulumi:"pause"`
}

// Endpoints replaces what discovery finds. Empty fields are discovered.
type Endpoints struct {
	Login         string `pulumi:"login"`
	Audience      string `pulumi:"audience"`
	Graph         string `pulumi:"graph"`
	StorageSuffix string `pulumi:"storageSuffix"`
}

// API families, the keys of DefaultAPIVersions.
const (
	APIResources     = "resources"
	APISubscriptions = "subscriptions"
	APIAuthorization = "authorization"
	APINetwork       = "network"
	APIDNS           = "dns"
	APICompute       = "compute"
	APIDisks         = "disks"
	APIStorage       = "storage"
	APIBlob          = "blob"
)

// DefaultAPIVersions is Microsoft's profile 2020-09-01-hybrid.
func DefaultAPIVersions() map[string]string {
	return map[string]string{
		APIResources:     "2019-10-01",
		APISubscriptions: "2016-06-01",
		APIAuthorization: "2015-07-01",
		APINetwork:       "2018-11-01",
		APIDNS:           "2016-04-01",
		APICompute:       "2020-06-01",
		APIDisks:         "2019-07-01",
		APIStorage:       "2019-06-01",
		APIBlob:          "2019-07-07",
	}
}
