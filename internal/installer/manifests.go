package installer

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/openshift-azurestack/openshift-azurestack/names"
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
	for _, edit := range []func(folder) error{r.editCloudConfig, r.editDNS, r.addOwn, r.addUsers} {
		if err := edit(dir); err != nil {
			return "", err
		}
	}
	return randomID, nil
}

// editCloudConfig names what we create, whatever the release would have.
func (r Request) editCloudConfig(dir folder) error {
	cluster := names.Cluster(r.InfraID)
	network := r.NodeNetwork(cluster, r.ResourceGroup)
	_, err := overlayCloudConfig(dir, "config", map[string]string{
		"resourceGroup":     r.ResourceGroup,
		"vnetName":          network.VirtualNetwork,
		"vnetResourceGroup": network.ResourceGroup,
		"subnetName":        network.WorkerSubnet,
		"securityGroupName": cluster.SecurityGroup(),
		"loadBalancerSku":   strings.ToLower(r.LoadBalancerSKU),
	})
	return err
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
	return edited, dir.edit(cloudConfigFile, func(fields map[string]any) error {
		return unstructured.SetNestedField(fields, string(edited), "data", key)
	})
}

// editDNS names the zone that we use, or none. The installer names the base domain's, which may not exist.
func (r Request) editDNS(dir folder) error {
	return dir.edit(dnsFile, func(fields map[string]any) error {
		if r.ZoneID == "" {
			unstructured.RemoveNestedField(fields, "spec", "publicZone")
			return nil
		}
		return unstructured.SetNestedField(fields, r.OperatorZoneID(), "spec", "publicZone", "id")
	})
}

// addOwn writes one object to a file, since bootstrap applies only one from each.
func (r Request) addOwn(dir folder) error {
	overrides := r.Stamp.Endpoints
	endpoints, err := overlayCloudConfig(dir, "endpoints", map[string]string{
		"activeDirectoryEndpoint": overrides.Login,
		"tokenAudience":           overrides.Audience,
		"graphEndpoint":           overrides.Graph,
		"storageEndpointSuffix":   overrides.StorageSuffix,
	})
	if err != nil {
		return err
	}
	r.EndpointsDocument = endpoints
	objects, err := r.AtInstall()
	if err != nil {
		return err
	}
	for _, o := range objects {
		name := "manifests/azurestack-" + strings.ToLower(path.Base(o.Collection())+"-"+strings.TrimPrefix(o.Namespace+"-"+o.Name, "-"))
		// Kinds that the release brings with it go where the installer puts its own of them.
		if strings.Contains(o.APIVersion, "openshift.io") {
			name = "openshift/99_" + path.Base(name)
		}
		if err := dir.writeYAML(name+".yaml", o.JSON); err != nil {
			return err
		}
	}
	return nil
}

// addUsers comes last, and under a prefix, so that it neither suffers nor undoes our edits.
func (r Request) addUsers(dir folder) error {
	for name, document := range r.Manifests {
		name = path.Base(name)
		extension := path.Ext(name)
		if err := dir.write("openshift/user-"+strings.TrimSuffix(name, extension)+strings.ToLower(extension), []byte(document)); err != nil {
			return err
		}
	}
	return nil
}
