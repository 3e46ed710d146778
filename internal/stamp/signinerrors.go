package stamp

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
)

// The settings that a sign-in depends on.
const (
	loginSetting       = "stamp.endpoints.login"
	audienceSetting    = "stamp.endpoints.audience"
	tenantSetting      = "credentials.tenantId"
	clientSetting      = "credentials.clientId"
	secretSetting      = "credentials.clientSecret"
	certificateSetting = "credentials.clientCertificateFile"
)

// faultByNumber goes by the code that starts an error's description: AADSTS on Entra ID, MSIS on AD FS.
// AD FS answers invalid_client to both a wrong client ID and a wrong secret, so only this tells them apart.
var faultByNumber = map[string]string{
	"AADSTS90002":   tenantSetting,   // no such tenant
	"AADSTS900023":  tenantSetting,   // not a tenant's name
	"AADSTS700016":  clientSetting,   // no such application in the tenant
	"AADSTS7000112": clientSetting,   // the application is disabled
	"AADSTS500011":  audienceSetting, // no such resource in the tenant
	"MSIS9607":      clientSetting,   // no such client
	"MSIS9602":      audienceSetting, // no such resource
}

// faultByOAuthError is for the other numbers. What neither table has is put down to the secret or certificate.
var faultByOAuthError = map[string]string{
	"invalid_tenant":      tenantSetting,
	"unauthorized_client": clientSetting,
	"invalid_resource":    audienceSetting,
	"invalid_scope":       audienceSetting,
}

// faultByARMCode is for a token that was issued, but for another tenant or service than the stamp's.
var faultByARMCode = map[string]string{
	"InvalidAuthenticationTokenTenant":   tenantSetting,
	"InvalidAuthenticationTokenAudience": audienceSetting,
}

// signInError names the setting at fault, what happened, and what to do.
type signInError struct{ setting, cause, remedy string }

func (e *signInError) Error() string {
	// Without that flag, destroy and refresh sign in with what the state holds.
	return fmt.Sprintf("%s: %s; %s; if it changed after the last `up`, add --run-program", e.setting, e.cause, e.remedy)
}

func (e Environment) blame(setting, cause string) error {
	return &signInError{setting: setting, cause: cause, remedy: e.remedy(setting)}
}

func (e Environment) remedy(setting string) string {
	switch setting {
	case loginSetting:
		return endpointRemedy(e.Login, e.advertised.Login, "the address")
	case audienceSetting:
		return endpointRemedy(e.Audience, e.advertised.Audience, "the audience")
	case tenantSetting:
		return "set it, or ARM_TENANT_ID, to the directory that the stamp's subscription is in"
	case clientSetting:
		if e.ADFS() {
			return "set it, or ARM_CLIENT_ID, to the ID of an application that the stamp's operator has registered"
		}
		return "set it, or ARM_CLIENT_ID, to the ID of an enabled application in that tenant, and check " + tenantSetting
	case certificateSetting:
		return "give a certificate that is registered for this client and has not expired"
	default:
		return "set it, or ARM_CLIENT_SECRET, to a secret of this client that has not expired"
	}
}

func endpointRemedy(used, advertised, what string) string {
	if advertised != "" && advertised != used {
		return "remove the setting to use the stamp's own, " + advertised
	}
	return "ask the stamp's operator for " + what + ", and set it"
}

func proofSetting(p principal.Principal) string {
	if p.CertificateFile != "" {
		return certificateSetting
	}
	return secretSetting
}

// explainRefusal reads the reply that ended a sign-in.
func (e Environment) explainRefusal(p principal.Principal, response *http.Response) error {
	var body struct {
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	_ = runtime.UnmarshalAsJSON(response, &body) // anything else is no OAuth error
	firstLine, _, _ := strings.Cut(body.Description, "\n")
	reason := cmp.Or(strings.TrimSpace(firstLine), body.Error)
	switch {
	case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("%s: %s is failing (%s); try again later, and check the address if that does not help",
			loginSetting, e.Login, cmp.Or(reason, response.Status))
	case body.Error == "":
		return e.blame(loginSetting, fmt.Sprintf("%s does not answer as a sign-in service does (%s %s: %s)",
			e.Login, response.Request.Method, response.Request.URL.Path, response.Status))
	}
	number, _, _ := strings.Cut(reason, ":")
	setting := cmp.Or(faultByNumber[number], faultByOAuthError[body.Error])
	switch {
	// Only a token request carries the secret. Before it comes a GET of the tenant's description.
	case setting == "" && response.Request.Method == http.MethodGet:
		setting = tenantSetting
	case setting == "":
		setting = proofSetting(p)
	}
	// AD FS has no tenant that the user could have got wrong.
	if setting == tenantSetting && (e.ADFS() || e.advertisesADFS()) {
		setting = loginSetting
	}
	// The stamp's own audience is missing only from a tenant that is not the stamp's.
	if setting == audienceSetting && !e.ADFS() && e.Audience == e.advertised.Audience {
		setting = tenantSetting
	}
	return e.blame(setting, fmt.Sprintf("%s refused client %s of tenant %s (%s)", e.Login, p.ClientID, p.TenantID, reason))
}

// explainRejectedToken adds the setting at fault to ARM's refusal of a token, and returns any other error as it is.
func (e Environment) explainRejectedToken(err error) error {
	for code, setting := range faultByARMCode {
		if HasCode(err, code) {
			return fmt.Errorf("%s: %w; %s", setting, err, e.remedy(setting))
		}
	}
	return err
}
