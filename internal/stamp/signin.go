package stamp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// adfsTenant is the tenant's name in every client library, whatever its GUID.
const adfsTenant = "adfs"

// FindPrincipal completes the credentials in config from the environment.
func FindPrincipal(config spec.Stamp, getenv func(string) string) (principal.Principal, error) {
	found, problems := principal.Resolve(principal.Principal{
		SubscriptionID:      config.SubscriptionID,
		TenantID:            config.TenantID,
		ClientID:            config.ClientID,
		Secret:              config.ClientSecret,
		CertificateFile:     config.ClientCertificateFile,
		CertificatePassword: config.ClientCertificatePassword,
	}, getenv)
	return found, problems.Err("with the credentials")
}

// signIn returns a credential that has just worked. It knows secrets and
// certificates only: a stamp has no managed identities.
func signIn(ctx context.Context, client *http.Client, env Environment, p principal.Principal) (azcore.TokenCredential, error) {
	if p.TenantID == "" {
		return nil, errors.New("credentials.tenantId: is required, since this stamp signs in with Entra ID; set it, or ARM_TENANT_ID")
	}
	authority := strings.TrimSuffix(env.Login, "/")
	if env.ADFS() {
		authority = authority[:len(authority)-len("/"+adfsTenant)]
	}
	credential, setting, err := newCredential(p, policy.ClientOptions{
		Cloud:     cloud.Configuration{ActiveDirectoryAuthorityHost: authority},
		Transport: client,
		Retry:     briefRetries(),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	// With the options that the pipeline will use, so that it finds this token cached.
	_, err = credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{env.scope()}, EnableCAE: true})
	if refusal, ok := errors.AsType[*azidentity.AuthenticationFailedError](err); ok && refusal.RawResponse != nil {
		cause := &refusedError{fmt.Sprintf("%s refused client %s of tenant %s (%s)", env.Login, p.ClientID, p.TenantID, reason(refusal.RawResponse))}
		return nil, fmt.Errorf("%s: %w; if the credentials changed after the last `up`, add --run-program", setting, cause)
	}
	if err != nil {
		return nil, unreachable("stamp.endpoints.login", env.Login, err)
	}
	return credential, nil
}

type refusedError struct{ message string }

func (e *refusedError) Error() string { return e.message }

// TrySecret fails if another client of the same tenant cannot sign in.
func (c *Client) TrySecret(ctx context.Context, clientID, secret string) error {
	_, err := signIn(ctx, c.HTTP, c.Environment, principal.Principal{TenantID: c.Principal.TenantID, ClientID: clientID, Secret: secret})
	if refused, ok := errors.AsType[*refusedError](err); ok {
		return refused
	}
	return err
}

func (e Environment) scope() string { return e.Audience + "/.default" }

func newCredential(p principal.Principal, options policy.ClientOptions) (_ azcore.TokenCredential, setting string, _ error) {
	if p.CertificateFile == "" {
		credential, err := azidentity.NewClientSecretCredential(p.TenantID, p.ClientID, p.Secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
		return credential, "credentials.clientSecret", err
	}
	setting = "credentials.clientCertificateFile"
	certificate, err := p.Certificate()
	if err != nil {
		return nil, setting, err
	}
	credential, err := azidentity.NewClientCertificateCredential(p.TenantID, p.ClientID, certificate.Chain, certificate.Key,
		&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true, SendCertificateChain: true})
	return credential, setting, err
}

func reason(response *http.Response) string {
	var body struct {
		Description string `json:"error_description"`
	}
	if runtime.UnmarshalAsJSON(response, &body) != nil || body.Description == "" {
		return response.Status
	}
	firstLine, _, _ := strings.Cut(body.Description, "\n")
	return strings.TrimSpace(firstLine)
}
