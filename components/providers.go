package components

import (
	"reflect"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// StampArgs locates a stamp and signs in to it. The plugins take credentials
// that are left empty from ARM_* variables, and then from osServicePrincipal.json.
type StampArgs struct {
	// ARMEndpoint is https://management.<region>.<domain>.
	ARMEndpoint string
	Region      string
	// CABundle is PEM, trusted beside the system's roots.
	CABundle  string
	Endpoints Endpoints
	// APIVersions overrides the pinned ones, by family or by resource type.
	APIVersions map[string]string
	VMBatch     VMBatch
	// KeepVolumes has a destroy leave volumes, snapshots and the registry's data.
	KeepVolumes bool
	// Guarded is for a program that makes every resource DeletedWith one Sweeper. The plugins then
	// refuse to delete what a live cluster needs, since only a partial destroy would ask them to.
	Guarded bool

	SubscriptionID            string
	TenantID                  string
	ClientID                  string
	ClientSecret              string
	ClientCertificateFile     string
	ClientCertificatePassword string
}

type stampInputs struct {
	ARMEndpoint, Region, CABundle                             string
	Endpoints                                                 Endpoints
	APIVersions                                               map[string]string
	SubscriptionID, TenantID, ClientID, ClientCertificateFile string
	VMBatch                                                   VMBatch
	KeepVolumes, Guarded                                      bool
	ClientSecret, ClientCertificatePassword                   pulumi.StringInput
}

func (stampInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.Stamp]() }

type stampProvider struct {
	pulumi.ProviderResourceState
}

// Providers are the explicit providers of the three packages.
type Providers struct {
	AzureNative, OpenShift, TLS pulumi.ProviderResource
}

// Option gives them to a resource or a component.
func (p *Providers) Option() pulumi.ResourceOption {
	return pulumi.Providers(p.AzureNative, p.OpenShift, p.TLS)
}

// NewProviders declares the Providers for a stamp.
func NewProviders(ctx *pulumi.Context, name string, args StampArgs, opts ...pulumi.ResourceOption) (*Providers, error) {
	if err := args.refuseSecretURLs(); err != nil {
		return nil, err
	}
	inputs := stampInputs{
		ARMEndpoint:               args.ARMEndpoint,
		Region:                    args.Region,
		CABundle:                  args.CABundle,
		Endpoints:                 args.Endpoints,
		APIVersions:               args.APIVersions,
		VMBatch:                   args.VMBatch,
		KeepVolumes:               args.KeepVolumes,
		Guarded:                   args.Guarded,
		SubscriptionID:            args.SubscriptionID,
		TenantID:                  args.TenantID,
		ClientID:                  args.ClientID,
		ClientSecret:              secret(args.ClientSecret),
		ClientCertificateFile:     args.ClientCertificateFile,
		ClientCertificatePassword: secret(args.ClientCertificatePassword),
	}
	// The SDK's ProviderArgs has no CA and no table of versions.
	var azure, openshift stampProvider
	err := ctx.RegisterResource("pulumi:providers:azure-native", name, inputs, &azure, pulumi.Composite(opts...), pulumi.Version(spec.AzureNativeVersion))
	if err != nil {
		return nil, err
	}
	// In turn, so that a wrong endpoint or secret is reported once.
	err = ctx.RegisterResource("pulumi:providers:openshift", name, inputs, &openshift, pulumi.Composite(opts...), pulumi.Version(spec.OpenShiftVersion), after(&azure))
	if err != nil {
		return nil, err
	}
	keys, err := tls.NewProvider(ctx, name, nil, pulumi.Composite(opts...), pulumi.Version(spec.TLSVersion))
	return &Providers{&azure, &openshift, keys}, err
}

// refuseSecretURLs lets the state, the cluster's config and every error show the endpoints as they are.
func (a StampArgs) refuseSecretURLs() error {
	var problems problem.List
	problems.Add("ARMEndpoint", redact.Refuse(a.ARMEndpoint))
	problems.Add("Endpoints.Login", redact.Refuse(a.Endpoints.Login))
	problems.Add("Endpoints.Audience", redact.Refuse(a.Endpoints.Audience))
	problems.Add("Endpoints.Graph", redact.Refuse(a.Endpoints.Graph))
	return problems.Err("in StampArgs")
}

func after(resources ...pulumi.Resource) pulumi.ResourceOption { return pulumi.DependsOn(resources) }
