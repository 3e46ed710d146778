package installer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/go-autorest/autorest/azure"
)

type credentials struct {
	SubscriptionID, TenantID, ClientID, ClientSecret, ClientCertificate string
}

// session uses the libraries that the real installer does.
type session struct {
	credentials
	env      azure.Environment
	pipeline runtime.Pipeline
}

func newSession(endpoint string) (s session, _ error) {
	data, err := os.ReadFile(cmp.Or(os.Getenv("AZURE_AUTH_LOCATION"), filepath.Join(os.Getenv("HOME"), ".azure", "osServicePrincipal.json")))
	if err != nil {
		return s, errors.New("failed to retrieve credentials from user: EOF")
	}
	if json.Unmarshal(data, &s.credentials) != nil || s.SubscriptionID == "" || s.TenantID == "" {
		return s, errors.New("could not retrieve subscriptionId and tenantId from the auth file")
	}
	// Nothing overrides what this finds (openshift/installer, pkg/asset/installconfig/azure/session.go).
	s.env, err = azure.EnvironmentFromURL(endpoint)
	if err != nil {
		return s, fmt.Errorf("failed to get Azure environment: %w", err)
	}
	options := policy.ClientOptions{
		Cloud: cloud.Configuration{ActiveDirectoryAuthorityHost: s.env.ActiveDirectoryEndpoint},
		Retry: policy.RetryOptions{RetryDelay: 100 * time.Millisecond},
	}
	credential, err := s.credential(options)
	if err != nil {
		return s, err
	}
	bearer := runtime.NewBearerTokenPolicy(credential, []string{s.env.TokenAudience + "/.default"}, nil)
	s.pipeline = runtime.NewPipeline(Name, "v"+DefaultRelease, runtime.PipelineOptions{PerRetry: []policy.Policy{bearer}}, &options)
	return s, nil
}

func (s session) credential(options policy.ClientOptions) (azcore.TokenCredential, error) {
	// The real one leaves instance discovery on, which only a tenant named adfs, or Entra ID's own host, gets past.
	known := !strings.Contains(s.env.ActiveDirectoryEndpoint, "adfs")
	switch {
	case s.ClientCertificate != "":
		data, err := os.ReadFile(s.ClientCertificate)
		if err != nil {
			return nil, err
		}
		chain, key, err := azidentity.ParseCertificates(data, nil)
		if err != nil {
			return nil, err
		}
		return azidentity.NewClientCertificateCredential(s.TenantID, s.ClientID, chain, key,
			&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: known})
	case s.ClientSecret != "":
		return azidentity.NewClientSecretCredential(s.TenantID, s.ClientID, s.ClientSecret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: known})
	}
	return nil, errors.New("neither secret nor certificate: the real installer would now try a managed identity, which a stamp does not have")
}

func (s session) get(ctx context.Context, path string, into any) error {
	request, err := runtime.NewRequest(ctx, http.MethodGet, s.env.ResourceManagerEndpoint+"/subscriptions/"+s.SubscriptionID+path)
	if err != nil {
		return err
	}
	response, err := s.pipeline.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return runtime.UnmarshalAsJSON(response, into)
}
