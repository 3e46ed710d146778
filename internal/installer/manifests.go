package installer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

const (
	infrastructureFile = "manifests/cluster-infrastructure-02-config.yml"
	cloudConfigFile    = "manifests/cloud-provider-config.yaml"
	dnsFile            = "manifests/cluster-dns-02-config.yml"
)

// machineManifests would have the cluster make, or manage, the VMs that are ours to make.
var machineManifests = []string{
	"cluster-api",
	"openshift/99_openshift-cluster-api_master-machines-*.yaml",
	"openshift/99_openshift-cluster-api_worker-machineset-*.yaml",
	"openshift/99_openshift-machine-api_master-control-plane-machine-set.yaml",
}

// editManifests returns the random infra ID that it replaced.
func (r Request) editManifests(dir folder) (string, error) {
	randomID, err := dir.field(infrastructureFile, "status", "infrastructureName")
	if err != nil {
		return "", err
	}
	if err := errors.Join(dir.remove(machineManifests...), dir.replaceText(randomID, r.InfraID)); err != nil {
		return "", err
	}
	for _, edit := range []func(folder) error{r.editCloudConfig, r.addEndpoints, r.editDNS, r.addCredentials} {
		if err := edit(dir); err != nil {
			return "", err
		}
	}
	return randomID, nil
}

// editCloudConfig names what we create, whatever the release would have.
func (r Request) editCloudConfig(dir folder) error {
	cluster := names.Cluster(r.InfraID)
	_, err := overlayCloudConfig(dir, "config", map[string]string{
		"resourceGroup":     r.ResourceGroup,
		"vnetName":          cluster.VirtualNetwork(),
		"vnetResourceGroup": r.ResourceGroup,
		"subnetName":        cluster.Subnet(names.Worker),
		"securityGroupName": cluster.SecurityGroup(),
		"loadBalancerSku":   strings.ToLower(r.Topology.LoadBalancerSKU),
	})
	return err
}

// addEndpoints applies stamp.endpoints, and puts the document on every node.
func (r Request) addEndpoints(dir folder) error {
	overrides := r.Stamp.Endpoints
	document, err := overlayCloudConfig(dir, "endpoints", map[string]string{
		"activeDirectoryEndpoint": overrides.Login,
		"tokenAudience":           overrides.Audience,
		"graphEndpoint":           overrides.Graph,
		"storageEndpointSuffix":   overrides.StorageSuffix,
	})
	if err != nil {
		return err
	}
	return addMachineConfigs(dir, "endpoints", ignition.Endpoints(document))
}

// overlayCloudConfig sets the non-empty values in one JSON document of the ConfigMap.
func overlayCloudConfig(dir folder, key string, values map[string]string) ([]byte, error) {
	document, err := dir.field(cloudConfigFile, "data", key)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &fields); err != nil {
		return nil, fmt.Errorf("%s: %s: %w", cloudConfigFile, key, err)
	}
	for name, value := range values {
		if value != "" {
			fields[name], _ = json.Marshal(value) // a string always encodes
		}
	}
	edited, err := json.MarshalIndent(fields, "", "\t")
	if err != nil {
		return nil, err
	}
	return edited, dir.setField(cloudConfigFile, string(edited), "data", key)
}

func addMachineConfigs(dir folder, purpose string, config *ignition.Config) error {
	for _, role := range []string{names.Master, names.Worker} {
		mc, err := config.MachineConfig(role, purpose)
		if err != nil {
			return err
		}
		if err := dir.writeYAML("openshift/99_openshift-machineconfig_"+mc.Metadata.Name+".yaml", mc); err != nil {
			return err
		}
	}
	return nil
}

// editDNS names the zone that we use. The installer names the base domain's, which may not exist.
func (r Request) editDNS(dir folder) error {
	return dir.setField(dnsFile, r.ZoneID, "spec", "publicZone", "id")
}

// addCredentials writes one Secret to a file, since bootstrap applies only one from each.
func (r Request) addCredentials(dir folder) error {
	for _, secret := range r.OperatorSecrets() {
		if err := dir.writeYAML("manifests/"+secret.Namespace+"-"+secret.Name+"-credentials.yaml", secret); err != nil {
			return err
		}
	}
	return dir.writeYAML("manifests/cco-configmap.yaml", corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   "openshift-cloud-credential-operator",
			Name:        "cloud-credential-operator-config",
			Annotations: map[string]string{"release.openshift.io/create-only": "true"},
		},
		Data: map[string]string{"disabled": "true"},
	})
}
