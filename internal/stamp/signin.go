package stamp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// adfsTenant is the tenant's name in every client library, whatever its GUID.
const adfsTenant = "adfs"

// tenantName is what azidentity takes.
var tenantName = regexp.MustCompile(`^[A-Za-z0-9.-]+$`)

// FindPrincipal completes the credentials in config from the environment.
func FindPrincipal(config schema.Stamp, getenv func(string) string) (principal.Principal, error) {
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
	switch {
	case !strings.HasPrefix(strings.ToLower(env.Login), "https://"):
		return nil, env.blame(loginSetting, fmt.Sprintf("%q is not an https URL", env.Login))
	case p.TenantID == "" && env.advertisesADFS():
		return nil, env.blame(loginSetting, env.Login+" does not end in /adfs, though this stamp signs in with AD FS")
	case p.TenantID == "":
		return nil, errors.New("credentials.tenantId: is required, since this stamp signs in with Entra ID; set it, or ARM_TENANT_ID")
	case !tenantName.MatchString(p.TenantID):
		return nil, env.blame(tenantSetting, fmt.Sprintf("%q is neither a GUID nor a domain name", p.TenantID))
	}
	authority := strings.TrimSuffix(env.Login, "/")
	if env.ADFS() {
		authority = authority[:len(authority)-len("/"+adfsTenant)]
	}
	library, err := newCredential(p, policy.ClientOptions{
		Cloud:     cloud.Configuration{ActiveDirectoryAuthorityHost: authority},
		Transport: recordingTransport{client: client},
		Retry:     briefRetries(),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", proofSetting(p), err)
	}
	signedIn := &credential{library: library, env: env, principal: p}
	// With the options that the pipeline will use, so that it finds this token cached.
	_, err = signedIn.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{env.scope()}, EnableCAE: true})
	return signedIn, err
}

// TrySecret fails if another client of the same tenant cannot sign in.
func (c *Client) TrySecret(ctx context.Context, clientID, secret string) error {
	_, err := signIn(ctx, c.HTTP, c.Environment, principal.Principal{TenantID: c.Principal.TenantID, ClientID: clientID, Secret: secret})
	// The caller knows under which key these two settings are.
	if refusal, ok := errors.AsType[*signInError](err); ok && (refusal.setting == clientSetting || refusal.setting == secretSetting) {
		return fmt.Errorf("%s; check its %s", refusal.cause, strings.TrimPrefix(refusal.setting, "credentials."))
	}
	return err
}

func (e Environment) scope() string { return e.Audience + "/.default" }

func newCredential(p principal.Principal, options policy.ClientOptions) (azcore.TokenCredential, error) {
	if p.CertificateFile == "" {
		return azidentity.NewClientSecretCredential(p.TenantID, p.ClientID, p.Secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	}
	certificate, err := p.Certificate()
	if err != nil {
		return nil, err
	}
	return azidentity.NewClientCertificateCredential(p.TenantID, p.ClientID, certificate.Chain, certificate.Key,
		&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true, SendCertificateChain: true})
}

// credential explains every failure to get a token, a renewal's too.
type credential struct {
	library   azcore.TokenCredential
	env       Environment
	principal principal.Principal
}

func (c *credential) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	var last exchange
	token, err := c.library.GetToken(context.WithValue(ctx, exchangeKey{}, &last), options)
	switch {
	case err == nil:
		return token, nil
	case ctx.Err() != nil:
		return token, ctx.Err()
	case last.err != nil:
		return token, unreachable(loginSetting, c.env.Login, last.err)
	case last.response == nil:
		return token, c.env.blame(loginSetting, fmt.Sprintf("%s cannot be used (%v)", c.env.Login, err))
	default:
		return token, c.env.explainRefusal(c.principal, last.response)
	}
}

// exchange is how the last request of a sign-in ended. azidentity keeps only the text of most errors.
type exchange struct {
	response *http.Response
	err      error
}

type exchangeKey struct{}

type recordingTransport struct{ client *http.Client }

func (t recordingTransport) Do(request *http.Request) (*http.Response, error) {
	response, err := t.client.Do(request)
	if last, ok := request.Context().Value(exchangeKey{}).(*exchange); ok {
		*last = exchange{response: response, err: err}
	}
	return response, err
}
