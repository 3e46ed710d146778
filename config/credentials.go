package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Credentials holds only what the stack file gives. The plugins read the rest
// from the environment, so that it never reaches the state.
type Credentials struct {
	SubscriptionID            string `json:"subscriptionId"`
	TenantID                  string `json:"tenantId"`
	ClientID                  string `json:"clientId"`
	ClientSecret              string `json:"clientSecret"`
	ClientCertificateFile     string `json:"clientCertificateFile"`
	ClientCertificatePassword string `json:"clientCertificatePassword" config:"verbatim"`

	Cluster   *Principal           `json:"cluster"`
	Operators map[string]Principal `json:"operators"`
}

// Principal is a service principal of the cluster's own, in the deployer's tenant.
type Principal struct {
	ClientID     string `json:"clientId"`
	ClientSecret string `json:"clientSecret"`
}

// credentials proves that the plugins will find a principal, and keeps nothing that it finds.
func (c *checker) credentials(cfg *Config) {
	given := &cfg.Credentials
	given.SubscriptionID, given.TenantID = strings.ToLower(given.SubscriptionID), strings.ToLower(given.TenantID)
	given.ClientCertificatePassword = strings.TrimRight(given.ClientCertificatePassword, "\r\n")
	_, problems := principal.Resolve(principal.Principal{
		SubscriptionID:      given.SubscriptionID,
		TenantID:            given.TenantID,
		ClientID:            given.ClientID,
		Secret:              given.ClientSecret,
		CertificateFile:     given.ClientCertificateFile,
		CertificatePassword: given.ClientCertificatePassword,
	}, c.getenv)
	for _, p := range problems {
		c.failf(p.Path, "%s", p.Message)
	}
	if given.Cluster != nil {
		c.principal("credentials.cluster", *given.Cluster)
	}
	for _, name := range slices.Sorted(maps.Keys(given.Operators)) {
		path := "credentials.operators." + name
		if !slices.Contains(spec.Operators(), name) {
			c.failf(path, "is not an operator that signs in; use one of %s", strings.Join(spec.Operators(), ", "))
		}
		c.principal(path, given.Operators[name])
	}
}

func (c *checker) principal(path string, p Principal) {
	c.required(path+".clientId", p.ClientID)
	c.required(path+".clientSecret", p.ClientSecret)
}
