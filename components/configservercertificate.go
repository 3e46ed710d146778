package components

import (
	"reflect"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// ConfigServerArgs is how nodes reach the machine config server.
type ConfigServerArgs struct {
	// Host is its name or address in pointer configs.
	Host pulumi.StringInput
	// Certificate and Key, if set, replace the installer's.
	Certificate, Key pulumi.StringInput
}

// ElementType implements pulumi.Input.
func (ConfigServerArgs) ElementType() reflect.Type { return reflect.TypeFor[schema.ConfigServer]() }

// ConfigServerCertificateArgs says what the certificate covers, and who signs it.
type ConfigServerCertificateArgs struct {
	Assets *InstallAssets
	// Domain is <cluster name>.<base domain>, and Address the internal balancer's.
	Domain  string
	Address pulumi.StringInput
}

// ConfigServerCertificate lets Ignition, which runs before a node has DNS of
// its own, reach the machine config server by address.
type ConfigServerCertificate struct {
	pulumi.ResourceState
	family

	Server ConfigServerArgs
	// BootstrapIgnition and MasterIgnition are the installer's, edited to use it.
	BootstrapIgnition, MasterIgnition pulumi.StringOutput
}

// NewConfigServerCertificate declares a ConfigServerCertificate.
func NewConfigServerCertificate(ctx *pulumi.Context, name string, args ConfigServerCertificateArgs, opts ...pulumi.ResourceOption) (*ConfigServerCertificate, error) {
	var check checker
	check.require("Assets", args.Assets)
	check.require("Domain", args.Domain)
	check.require("Address", args.Address)
	if err := check.Err("in ConfigServerCertificateArgs"); err != nil {
		return nil, err
	}
	c := &ConfigServerCertificate{}
	child, err := begin(ctx, "openshift-azurestack:index:ConfigServerCertificate", name, c, opts...)
	if err != nil {
		return nil, err
	}
	name += "-config-server"
	key, err := tls.NewPrivateKey(ctx, name, &tls.PrivateKeyArgs{Algorithm: pulumi.String("RSA"), RsaBits: pulumi.Int(2048)}, child)
	if err != nil {
		return nil, err
	}
	request, err := tls.NewCertRequest(ctx, name, &tls.CertRequestArgs{
		PrivateKeyPem: key.PrivateKeyPem,
		Subject:       tls.CertRequestSubjectArgs{CommonName: pulumi.String("system:machine-config-server")},
		DnsNames:      pulumi.StringArray{pulumi.String("api-int." + args.Domain), args.Address},
		IpAddresses:   pulumi.StringArray{args.Address},
	}, child)
	if err != nil {
		return nil, err
	}
	const tenYears = 10 * 365 * 24
	certificate, err := tls.NewLocallySignedCert(ctx, name, &tls.LocallySignedCertArgs{
		CertRequestPem:      request.CertRequestPem,
		CaCertPem:           args.Assets.RootCACertificate,
		CaPrivateKeyPem:     args.Assets.RootCAKey,
		AllowedUses:         pulumi.ToStringArray([]string{"digital_signature", "key_encipherment", "server_auth"}),
		ValidityPeriodHours: pulumi.Int(tenYears),
	}, child)
	if err != nil {
		return nil, err
	}
	c.Server = ConfigServerArgs{Host: args.Address, Certificate: certificate.CertPem, Key: key.PrivateKeyPem}
	c.BootstrapIgnition = derive(func(in []string) ([]byte, error) {
		return ignition.ServeByAddress([]byte(in[0]), schema.ConfigServer{Host: in[1], Certificate: in[2], Key: in[3]})
	}, args.Assets.BootstrapIgnition, args.Address, certificate.CertPem, key.PrivateKeyPem)
	c.MasterIgnition = derive(func(in []string) ([]byte, error) {
		return ignition.Repoint([]byte(in[0]), in[1])
	}, args.Assets.MasterIgnition, args.Address)
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"certificate": certificate.CertPem})
}
