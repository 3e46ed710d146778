package emulator

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
)

const tokenLifetime = time.Hour

// Principal is a service principal.
type Principal struct {
	Secret string
	// Certificate is DER.
	Certificate []byte
	Grants      []arm.Grant
}

// Principal returns the one with a client ID.
func (s *Stamp) Principal(clientID string) Principal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Principals[clientID]
}

// SetPrincipal adds a principal, or changes one. Its former secret stops working at once.
func (s *Stamp) SetPrincipal(clientID string, p Principal) {
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
		s.state.Principals[clientID] = p
		cloud.Revision++
	})
}

func (s *Stamp) login() string {
	if s.state.Identity == Entra {
		return "https://login.microsoftonline.com/"
	}
	return "https://adfs." + s.suffix() + "/adfs"
}

// audience is opaque, and not the ARM URL.
func (s *Stamp) audience() string {
	return "https://management." + s.state.Identity + ".stamp.test/" + Tenant
}

// realm is the tenant as sign-in URLs spell it.
func (s *Stamp) realm() string { return map[string]string{ADFS: ADFS, Entra: Tenant}[s.state.Identity] }

func (s *Stamp) serveSignIn(w http.ResponseWriter, r *http.Request) {
	realm, endpoint, _ := strings.Cut(strings.Trim(r.URL.Path, "/"), "/")
	base := "https://" + r.Host + "/" + realm
	discovery, issuer, token := ".well-known/openid-configuration", base, "oauth2/token"
	if s.state.Identity == Entra {
		discovery, issuer, token = "v2.0/"+discovery, base+"/v2.0", "oauth2/v2.0/token"
	}
	refuse := func(status int, code string, err error) {
		writeJSON(w, status, map[string]string{"error": code, "error_description": err.Error() + "\r\nTrace ID: emulated"})
	}
	switch {
	case realm != s.realm():
		refuse(http.StatusBadRequest, "invalid_tenant", errors.New("AADSTS90002: Tenant not found"))
	case endpoint == discovery:
		writeJSON(w, http.StatusOK, map[string]string{
			"issuer": issuer, "authorization_endpoint": base + "/oauth2/authorize", "token_endpoint": base + "/" + token,
		})
	case endpoint != token && endpoint != "oauth2/token" || r.PostFormValue("grant_type") != "client_credentials":
		refuse(http.StatusBadRequest, "unsupported_grant_type", errors.New("only client credentials are served"))
	case r.PostFormValue("resource") != s.audience() && !slices.Contains(strings.Fields(r.PostFormValue("scope")), s.audience()+"/.default"):
		refuse(http.StatusBadRequest, "invalid_resource", errors.New("AADSTS500011: The resource was not found in the tenant"))
	default:
		if signed, err := s.issueToken(r, base); err != nil {
			refuse(http.StatusUnauthorized, "invalid_client", err)
		} else {
			writeJSON(w, http.StatusOK, map[string]any{"token_type": "Bearer", "access_token": signed, "expires_in": int(tokenLifetime.Seconds())})
		}
	}
}

func (s *Stamp) issueToken(r *http.Request, base string) (_ string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	client := r.PostFormValue("client_id")
	if assertion := r.PostFormValue("client_assertion"); assertion != "" {
		err = s.checkAssertion(client, assertion, base)
	} else {
		_, err = s.checkSecret(s.realm(), client, r.PostFormValue("client_secret"))
	}
	if err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject: client, Audience: []string{s.audience()}, ExpiresAt: jwt.NewNumericDate(time.Now().Add(tokenLifetime)),
	}).SignedString(s.state.TokenKey)
}

func (s *Stamp) checkSecret(tenant, client, secret string) ([]arm.Grant, error) {
	switch p, found := s.state.Principals[client]; {
	case tenant != s.realm():
		return nil, errors.New("AADSTS90002: Tenant not found")
	case !found:
		return nil, errors.New("AADSTS700016: The application was not found in the directory")
	case p.Secret == "" || p.Secret != secret:
		return nil, errors.New("AADSTS7000215: Invalid client secret provided")
	default:
		return p.Grants, nil
	}
}

func (s *Stamp) checkAssertion(client, assertion, base string) error {
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(assertion, &claims, func(*jwt.Token) (any, error) {
		certificate, err := x509.ParseCertificate(s.state.Principals[client].Certificate)
		if err != nil {
			return nil, err
		}
		return certificate.PublicKey, nil
	}, jwt.WithValidMethods([]string{"RS256", "PS256"}), jwt.WithIssuer(client), jwt.WithSubject(client), jwt.WithExpirationRequired())
	if err != nil || !strings.HasPrefix(cmp.Or(claims.Audience...), base) {
		return errors.New("AADSTS700027: The client assertion is invalid")
	}
	return nil
}

// authenticate runs under the lock.
func (s *Stamp) authenticate(r *http.Request) ([]arm.Grant, *arm.Reply) {
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), &claims,
		func(*jwt.Token) (any, error) { return s.state.TokenKey, nil }, jwt.WithValidMethods([]string{"HS256"}), jwt.WithAudience(s.audience()))
	if err != nil {
		return nil, unauthorized(s.login(), "InvalidAuthenticationToken")
	}
	return s.state.Principals[claims.Subject].Grants, nil
}

func unauthorized(login, code string) *arm.Reply {
	return &arm.Reply{
		Status: http.StatusUnauthorized,
		Header: http.Header{"Www-Authenticate": {`Bearer authorization_uri="` + strings.TrimSuffix(login, "/") + "/" + Tenant + `", error="invalid_token"`}},
		Body:   map[string]arm.Error{"error": {Code: code, Message: "The access token is missing, invalid or expired."}},
	}
}
