package installer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	if s.env, err = azure.EnvironmentFromURL(endpoint); err != nil {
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

func (s session) validate(ctx context.Context, c config) error {
	type location struct{ Name, DisplayName string }
	var locations struct{ Value []location }
	var provider struct {
		ResourceTypes []struct {
			ResourceType string
			Locations    []string
		}
	}
	region := c.Platform.Azure.Region
	if err := errors.Join(
		s.get(ctx, "/locations?api-version=2016-06-01", &locations),
		s.get(ctx, "/providers/Microsoft.Resources?api-version=2018-02-01", &provider),
	); err != nil {
		return err
	}
	i := slices.IndexFunc(locations.Value, func(l location) bool { return l.Name == region })
	for _, t := range provider.ResourceTypes {
		if i >= 0 && t.ResourceType == "resourceGroups" && slices.Contains(t.Locations, locations.Value[i].DisplayName) {
			return errors.Join(s.validateSizes(ctx, c), s.validateNetwork(ctx, c))
		}
	}
	return fmt.Errorf("platform.azure.region: region %q is not valid or not available for this account", region)
}

func (s session) validateSizes(ctx context.Context, c config) error {
	var skus struct {
		Value []struct {
			Name         string
			Capabilities []struct{ Name, Value string }
		}
	}
	filter := url.QueryEscape("location eq '" + c.Platform.Azure.Region + "'")
	if err := s.get(ctx, "/providers/Microsoft.Compute/skus?%24filter="+filter+"&api-version=2021-07-01&includeExtendedLocations=false", &skus); err != nil {
		return err
	}
	for _, need := range []struct {
		pool
		cores, gib float64
	}{{c.ControlPlane, 4, 16}, {c.Compute[0], 2, 8}} {
		machine, has := need.Platform.Azure, map[string]string{}
		for _, sku := range skus.Value {
			for _, capability := range sku.Capabilities {
				if strings.EqualFold(sku.Name, machine.Type) {
					has[capability.Name] = capability.Value
				}
			}
		}
		cores, _ := strconv.ParseFloat(has["vCPUsAvailable"], 64)
		gib, _ := strconv.ParseFloat(has["MemoryGB"], 64)
		if cores < need.cores || gib < need.gib || machine.OSDisk.DiskType == "Premium_LRS" && has["PremiumIO"] != "True" {
			return fmt.Errorf("%s: instance type %s is not found, too small, or without PremiumIO", need.Name, machine.Type)
		}
	}
	return nil
}

func (s session) validateNetwork(ctx context.Context, c config) error {
	p := c.Platform.Azure
	if p.VirtualNetwork == "" {
		return nil
	}
	for _, name := range []string{p.ControlPlaneSubnet, p.ComputeSubnet} {
		var subnet struct {
			Properties struct{ AddressPrefix netip.Prefix }
		}
		path := "/resourceGroups/" + p.NetworkResourceGroupName + "/providers/Microsoft.Network/virtualNetworks/" + p.VirtualNetwork + "/subnets/" + name
		if err := s.get(ctx, path+"?api-version=2018-11-01", &subnet); err != nil {
			return err
		}
		if !c.Networking.MachineNetwork[0].CIDR.Contains(subnet.Properties.AddressPrefix.Addr()) {
			return fmt.Errorf("subnet %s is outside of the machine networks", name)
		}
	}
	return nil
}
