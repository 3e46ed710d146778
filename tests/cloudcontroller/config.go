package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"

	"sigs.k8s.io/cloud-provider-azure/pkg/consts"
	azureconfig "sigs.k8s.io/cloud-provider-azure/pkg/provider/config"
)

// mergedConfig takes the cloud config through the steps that lie before the
// controller in openshift/cluster-cloud-controller-manager-operator. The operator
// decodes it and defaults vmType (pkg/cloud/azurestack/azurestack.go). Then an
// init container adds the client's ID and secret, and nothing else of the Secret
// (cmd/azure-config-credentials-injector/main.go).
func (c cluster) mergedConfig() (*azureconfig.Config, error) {
	var config azureconfig.Config
	if err := json.Unmarshal([]byte(c.CloudConfig.Data["config"]), &config); err != nil {
		return nil, fmt.Errorf("the cloud config: %w", err)
	}
	config.VMType = cmp.Or(config.VMType, consts.VMTypeStandard)
	config.AADClientID = string(c.Credentials.Data["azure_client_id"])
	config.AADClientSecret = string(c.Credentials.Data["azure_client_secret"])
	if config.AADClientID == "" || config.AADClientSecret == "" {
		return nil, errors.New("the Secret needs azure_client_id and azure_client_secret")
	}
	merged, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	return azureconfig.ParseConfig(bytes.NewReader(merged))
}

// mountEndpoints offers the endpoints document as the operator's Deployment does.
func (c cluster) mountEndpoints() (remove func(), _ error) {
	file, err := os.CreateTemp("", "endpoints-*.conf")
	if err != nil {
		return nil, err
	}
	remove = func() { os.Remove(file.Name()) }
	_, err = file.WriteString(c.CloudConfig.Data["endpoints"])
	if err := errors.Join(err, file.Close(), os.Setenv("AZURE_ENVIRONMENT_FILEPATH", file.Name())); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}

// requireLoopbackProxy keeps the controller on the emulator. It falls back to
// Azure's public endpoints when a config is incomplete.
func requireLoopbackProxy() error {
	for _, variable := range []string{"HTTPS_PROXY", "HTTP_PROXY"} {
		proxy, err := url.Parse(os.Getenv(variable))
		if err != nil {
			return fmt.Errorf("%s is not a URL", variable)
		}
		address, err := netip.ParseAddr(proxy.Hostname())
		if err != nil || !address.IsLoopback() {
			return fmt.Errorf("%s must be the emulator's proxy, on a loopback address", variable)
		}
	}
	return nil
}

// refuseMetadataService stops before the controller can ask this machine's own cloud who it is.
func refuseMetadataService(config *azureconfig.Config) error {
	if config.UseInstanceMetadata || config.UseManagedIdentityExtension {
		return errors.New("the cloud config must turn off useInstanceMetadata and useManagedIdentityExtension: a stamp has neither")
	}
	return nil
}
