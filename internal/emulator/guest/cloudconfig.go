package guest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

const cloudControllerSecret = "openshift-cloud-controller-manager/azure-cloud-credentials"

// cloudConfig is what openshift/cloud-provider-azure reads of its config. Like that
// program, this ignores unknown keys, and the letter case of keys.
type cloudConfig struct {
	Cloud, ResourceManagerEndpoint, TenantID, SubscriptionID, Location string

	ResourceGroup, VnetResourceGroup, SecurityGroupResourceGroup string
	VnetName, SubnetName, SecurityGroupName                      string

	VMType, LoadBalancerSku string

	UseInstanceMetadata, UseManagedIdentityExtension bool
	ExcludeMasterFromStandardLB, DisableOutboundSNAT bool
}

// parseCloudConfig applies the defaults and refusals of pkg/provider/azure.go, which are
// the same from 4.16 to 5.0, and refuses what would have the controller call a service that a stamp lacks.
func parseCloudConfig(document string) (cloudConfig, error) {
	config := cloudConfig{ExcludeMasterFromStandardLB: true}
	if err := json.Unmarshal([]byte(document), &config); err != nil {
		return config, fmt.Errorf("cloud-provider-config: %w", err)
	}
	config.LoadBalancerSku = cmp.Or(config.LoadBalancerSku, arm.Standard)
	config.VnetResourceGroup = cmp.Or(config.VnetResourceGroup, config.ResourceGroup)
	config.SecurityGroupResourceGroup = cmp.Or(config.SecurityGroupResourceGroup, config.ResourceGroup)
	switch {
	case !strings.EqualFold(config.Cloud, "AzureStackCloud"):
		return config, fmt.Errorf("cloud-provider-config: the cloud is %q, whose API versions a stamp lacks", config.Cloud)
	case config.UseInstanceMetadata || config.UseManagedIdentityExtension:
		return config, errors.New("cloud-provider-config: a stamp serves neither instance metadata nor a managed identity")
	case strings.HasPrefix(strings.ToLower(config.VMType), "vmss"):
		return config, fmt.Errorf("cloud-provider-config: vmType is %s, but no node is in a scale set", config.VMType)
	case config.DisableOutboundSNAT && config.sku() != arm.Standard:
		return config, errors.New("cloud-provider-config: disableOutboundSNAT needs the standard SKU")
	}
	return config, nil
}

// sku is Basic for any value but "standard".
func (config cloudConfig) sku() string {
	if strings.EqualFold(config.LoadBalancerSku, arm.Standard) {
		return arm.Standard
	}
	return arm.Basic
}

// cloudSession is the cloud controller, signed in and with its config checked against ARM.
type cloudSession struct {
	cloudConfig
	grants          []arm.Grant
	subnetID, nsgID string
}

func (c controllers) cloudController(on *Guest) (s cloudSession, err error) {
	if _, err := c.signIn(on, cloudControllerSecret); err != nil {
		return s, err
	}
	s.cloudConfig, err = parseCloudConfig(c.cloudProviderConfig("config"))
	if err != nil {
		return s, err
	}
	if err := c.checkCloudEndpoints(on, s.cloudConfig); err != nil {
		return s, err
	}
	// Only the client's ID and secret come from the Secret; tenant and subscription are the config's
	// (openshift/cluster-cloud-controller-manager-operator, cmd/azure-config-credentials-injector/main.go).
	secret := c.mounted(cloudControllerSecret)
	s.grants, err = c.stamp.SignIn(s.TenantID, string(secret["azure_client_id"]), string(secret["azure_client_secret"]))
	if err != nil {
		return s, err
	}
	cloud := c.stamp.Cloud
	s.subnetID = cloud.ID(s.VnetResourceGroup, arm.TypeVNet, s.VnetName) + "/subnets/" + s.SubnetName
	s.nsgID = cloud.ID(s.SecurityGroupResourceGroup, arm.TypeNSG, s.SecurityGroupName)
	switch {
	case !strings.EqualFold(s.SubscriptionID, c.stamp.Subscription):
		return s, fmt.Errorf("subscription %q not found", s.SubscriptionID)
	case arm.Get[*arm.VM](cloud, cloud.ID(s.ResourceGroup, arm.TypeVM, on.Name)) == nil:
		return s, fmt.Errorf("instance %s not found in group %s", on.Name, s.ResourceGroup)
	case cloud.Subnet(s.subnetID) == nil:
		return s, fmt.Errorf("subnet %s not found", s.subnetID)
	case arm.Get[*arm.NSG](cloud, s.nsgID) == nil:
		return s, fmt.Errorf("security group %s not found", s.nsgID)
	}
	return s, nil
}

// checkCloudEndpoints follows pkg/azclient/cloud.go. The controller first asks the config's
// own ARM endpoint about itself. It then takes ARM's address from the endpoints document,
// but only if that has an audience too; otherwise it calls public Azure.
func (c controllers) checkCloudEndpoints(on *Guest, config cloudConfig) error {
	if config.ResourceManagerEndpoint != "" {
		endpoint, err := url.Parse(config.ResourceManagerEndpoint)
		if err != nil || endpoint.Scheme != "https" || !strings.EqualFold(endpoint.Hostname(), "management."+c.stamp.Suffix) {
			return fmt.Errorf("cloud-provider-config: resourceManagerEndpoint %q serves no metadata", config.ResourceManagerEndpoint)
		}
		if err := c.reachOut(on, endpoint.Host, c.trustBundle()); err != nil {
			return err
		}
	}
	var endpoints struct{ TokenAudience string }
	if json.Unmarshal([]byte(c.cloudProviderConfig("endpoints")), &endpoints) != nil || endpoints.TokenAudience == "" {
		return errors.New("cloud-provider-config: the endpoints have no tokenAudience")
	}
	return nil
}
