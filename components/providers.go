package components

import (
	"cmp"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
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

	SubscriptionID            string
	TenantID                  string
	ClientID                  string
	ClientSecret              string
	ClientCertificateFile     string
	ClientCertificatePassword string
}

// providerArgs adds what only a whole Cluster can keep its side of.
type providerArgs struct {
	StampArgs
	KeepVolumes  bool
	DrainTimeout string
	// Guarded promises that every resource is DeletedWith one Sweeper. The plugins then
	// refuse to delete what a live cluster needs, since only a partial destroy would ask them to.
	Guarded bool
}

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
	var check checker
	check.stamp("", args)
	if err := check.Err("in StampArgs"); err != nil {
		return nil, err
	}
	return newProviders(ctx, name, providerArgs{StampArgs: args}, opts...)
}

func newProviders(ctx *pulumi.Context, name string, args providerArgs, opts ...pulumi.ResourceOption) (*Providers, error) {
	if args.VMBatch.Size > 0 {
		args.VMBatch.Pause = cmp.Or(args.VMBatch.Pause, spec.DefaultBatchPause)
	}
	inputs, err := inputsFor[schema.Stamp](args)
	if err != nil {
		return nil, err
	}
	// The SDK's ProviderArgs has no CA and no table of versions.
	var azure, openshift stampProvider
	err = ctx.RegisterResource("pulumi:providers:azure-native", name, inputs, &azure, pulumi.Composite(opts...), pulumi.Version(schema.AzureNativeVersion))
	if err != nil {
		return nil, err
	}
	// This one comes second, so that a wrong endpoint or secret is reported once.
	err = ctx.RegisterResource("pulumi:providers:openshift", name, inputs, &openshift, pulumi.Composite(opts...), pulumi.Version(schema.OpenShiftVersion), after(&azure))
	if err != nil {
		return nil, err
	}
	keys, err := tls.NewProvider(ctx, name, nil, pulumi.Composite(opts...), pulumi.Version(schema.TLSVersion))
	return &Providers{AzureNative: &azure, OpenShift: &openshift, TLS: keys}, err
}

func (c *checker) stamp(prefix string, a StampArgs) {
	c.require(prefix+"ARMEndpoint", a.ARMEndpoint)
	c.require(prefix+"Region", a.Region)
	// The state, the cluster's config and every error show the endpoints as they are.
	c.Add(prefix+"ARMEndpoint", redact.Refuse(a.ARMEndpoint))
	c.Add(prefix+"Endpoints.Login", redact.Refuse(a.Endpoints.Login))
	c.Add(prefix+"Endpoints.Audience", redact.Refuse(a.Endpoints.Audience))
	c.Add(prefix+"Endpoints.Graph", redact.Refuse(a.Endpoints.Graph))
}
