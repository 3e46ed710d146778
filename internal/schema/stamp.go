package schema

import "github.com/openshift-azurestack/openshift-azurestack/spec"

// Stamp configures the azure-native and openshift providers. No change to it replaces a resource.
type Stamp struct {
	ARMEndpoint string            `pulumi:"armEndpoint" change:"refuse"`
	Region      string            `pulumi:"location" change:"update"`
	CABundle    string            `pulumi:"caBundle" change:"update"`
	Endpoints   spec.Endpoints    `pulumi:"endpoints" change:"update"`
	APIVersions map[string]string `pulumi:"apiVersions" change:"update"`
	VMBatch     spec.VMBatch      `pulumi:"vmBatch" change:"update"`
	// KeepVolumes is here because provider config is the only input that `destroy --run-program` renews.
	KeepVolumes bool `pulumi:"keepVolumes" change:"update"`
	// DrainTimeout is here because a resource is deleted with the inputs that it had, however the stack file has changed.
	DrainTimeout string `pulumi:"drainTimeout" change:"update"`
	// Guarded says that the program makes its resources DeletedWith one Sweeper.
	Guarded bool `pulumi:"guarded" change:"update"`

	SubscriptionID            string `pulumi:"subscriptionId" change:"refuse"`
	TenantID                  string `pulumi:"tenantId" change:"update"`
	ClientID                  string `pulumi:"clientId" change:"update"`
	ClientSecret              string `pulumi:"clientSecret" change:"update" secret:"always"`
	ClientCertificateFile     string `pulumi:"clientCertificateFile" change:"update"`
	ClientCertificatePassword string `pulumi:"clientCertificatePassword" change:"update" secret:"always"`
}

// API says how to reach a cluster.
type API struct {
	Kubeconfig string `pulumi:"kubeconfig" secret:"always"`
	// Address is the balancer's, so that the workstation needs no DNS.
	Address string `pulumi:"address"`
	Domain  string `pulumi:"domain"`
	Proxy   string `pulumi:"proxy" secret:"always"`
}
