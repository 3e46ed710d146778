package stamp_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const (
	tokenPath     = "/token"
	discoveryPath = "/openid-configuration"
	otherGUID     = "00000000-0000-4000-8000-00000000000f"
)

// answering replaces the emulator's reply at every path that ends in suffix.
func answering(suffix string, status int, body string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, suffix) {
				next.ServeHTTP(w, r)
				return
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
}

func refusing(code, description string) func(http.Handler) http.Handler {
	return answering(tokenPath, http.StatusBadRequest, fmt.Sprintf(`{"error": %q, "error_description": %q}`, code, description))
}

func TestAFailedSignInNamesTheSettingAtFault(t *testing.T) {
	both := []string{emulator.ADFS, emulator.Entra}
	adfs, entra := both[:1], both[1:]
	login := func(address string) func(*schema.Stamp) {
		return func(c *schema.Stamp) { c.Endpoints.Login = address }
	}
	for _, tc := range []struct {
		name       string
		identities []string
		edit       func(*schema.Stamp)
		middleware func(http.Handler) http.Handler
		publicCA   bool
		// setting starts the error, and says is in it.
		setting, says string
	}{
		{
			name: "an address that answers 404", identities: both, edit: login("https://sts.blob.east.stamp.test/adfs"),
			setting: "stamp.endpoints.login", says: "404 Not Found); remove the setting to use the stamp's own, https://",
		},
		{
			name: "an address that nobody answers at", identities: both, edit: login("https://nobody.stamp.test/adfs"),
			setting: "stamp.endpoints.login", says: "cannot reach",
		},
		{name: "an address without TLS", identities: both, edit: login("http://adfs.east.stamp.test/adfs"), setting: "stamp.endpoints.login", says: "not an https URL"},
		{name: "AD FS without its path", identities: adfs, edit: login("https://adfs.east.stamp.test/"), setting: "stamp.endpoints.login"},
		{name: "Entra ID with AD FS's path", identities: entra, edit: login("https://login.microsoftonline.com/adfs"), setting: "stamp.endpoints.login"},
		{
			name: "a proxy's own page", identities: both, middleware: answering(discoveryPath, http.StatusOK, "<html>Sign in to browse</html>"),
			setting: "stamp.endpoints.login", says: "does not answer as a sign-in service",
		},
		{
			name: "a proxy that forbids the token request", identities: both, middleware: answering(tokenPath, http.StatusForbidden, "<html>Blocked</html>"),
			setting: "stamp.endpoints.login", says: "403 Forbidden",
		},
		{
			name: "a service that is down", identities: adfs, middleware: answering(tokenPath, http.StatusServiceUnavailable, ""),
			setting: "stamp.endpoints.login", says: "try again later",
		},
		{name: "a certificate from an unknown CA", identities: entra, publicCA: true, setting: "stamp.caBundle", says: "login.microsoftonline.com"},

		{name: "an unknown tenant", identities: entra, edit: func(c *schema.Stamp) { c.TenantID = otherGUID }, setting: "credentials.tenantId", says: "AADSTS90002"},
		{name: "a tenant that is no name", identities: entra, edit: func(c *schema.Stamp) { c.TenantID = "admin@example.test" }, setting: "credentials.tenantId"},
		{
			name: "a tenant that does not know the stamp", identities: entra, middleware: refusing("invalid_resource", "AADSTS500011: no such resource principal"),
			setting: "credentials.tenantId",
		},
		{name: "an unknown client", identities: both, edit: func(c *schema.Stamp) { c.ClientID = otherGUID; c.ClientSecret = "hunter2" }, setting: "credentials.clientId"},
		{name: "a wrong secret", identities: both, edit: func(c *schema.Stamp) { c.ClientSecret = "hunter2" }, setting: "credentials.clientSecret", says: "add --run-program"},
		{name: "an expired secret", identities: entra, middleware: refusing("invalid_client", "AADSTS7000222: expired"), setting: "credentials.clientSecret"},
		{
			name: "a wrong audience", identities: both, edit: func(c *schema.Stamp) { c.Endpoints.Audience = "https://management.east.stamp.test" },
			setting: "stamp.endpoints.audience", says: "remove the setting to use the stamp's own",
		},

		{name: "AD FS's own code for a client", identities: adfs, middleware: refusing("invalid_client", "MSIS9607: no such client"), setting: "credentials.clientId"},
		{name: "AD FS's own code for a secret", identities: adfs, middleware: refusing("invalid_client", "MSIS9622: not valid"), setting: "credentials.clientSecret"},
		{name: "AD FS's own code for an audience", identities: adfs, middleware: refusing("invalid_resource", "MSIS9602: no such resource"), setting: "stamp.endpoints.audience"},
	} {
		for _, identity := range tc.identities {
			t.Run(tc.name+", "+identity, func(t *testing.T) {
				t.Parallel()
				s := rig.Start(t, emulator.Options{Identity: identity, Middleware: tc.middleware, PublicCA: tc.publicCA})
				config := s.Config()
				if tc.edit != nil {
					tc.edit(&config)
				}
				_, err := stamp.Connect(t.Context(), config, s.Getenv)
				require.ErrorContains(t, err, tc.says)
				assert.Regexp(t, `^`+tc.setting+`: [^\n]+$`, err.Error())
				assert.NotContains(t, err.Error(), "hunter2")
				assert.NotContains(t, err.Error(), s.Getenv("ARM_CLIENT_SECRET"))
			})
		}
	}
}

func TestATokenThatARMRejectsNamesTheSettingAtFault(t *testing.T) {
	for code, setting := range map[string]string{
		"InvalidAuthenticationTokenTenant":   "credentials.tenantId: ",
		"InvalidAuthenticationTokenAudience": "stamp.endpoints.audience: ",
	} {
		s := rig.Start(t, emulator.Options{Middleware: answering(emulator.Subscription, http.StatusUnauthorized, `{"error": {"code": "`+code+`"}}`)})
		c := s.Client()
		_, err := stamp.Get[stamp.Resource](t.Context(), c, c.Subscription())
		require.ErrorContains(t, err, setting)
		assert.True(t, stamp.HasCode(err, code))
	}
}

func TestASecretThatEndsDuringARunIsNamedToo(t *testing.T) {
	var tokens atomic.Int32
	shortLived := answering(tokenPath, http.StatusOK, `{"token_type": "Bearer", "access_token": "spent", "expires_in": 1}`)
	expired := refusing("invalid_client", "AADSTS7000222: expired")
	s := rig.Start(t, emulator.Options{Identity: emulator.Entra, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, tokenPath) && tokens.Add(1) == 1 {
				shortLived(next).ServeHTTP(w, r)
				return
			}
			expired(next).ServeHTTP(w, r)
		})
	}})
	c := s.Client()
	_, err := stamp.Get[stamp.Resource](t.Context(), c, c.Subscription())
	require.ErrorContains(t, err, "credentials.clientSecret: ")
	assert.EqualValues(t, 2, tokens.Load(), "a refusal is final")
}

func TestAnotherPrincipalsFaultIsNamedWithoutTheDeployersKey(t *testing.T) {
	c := rig.Start(t, emulator.Options{}).Client()
	assert.Regexp(t, `^https://.*; check its clientId$`, c.TrySecret(t.Context(), "stranger", "hunter2"))
	assert.Regexp(t, `^https://.*; check its clientSecret$`, c.TrySecret(t.Context(), emulator.ClientID, "hunter2"))
}
