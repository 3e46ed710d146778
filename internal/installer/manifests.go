package installer

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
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
	edited, err := manifest.SetFields(document, values)
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", cloudConfigFile, key, err)
	}
	return []byte(edited), dir.edit(cloudConfigFile, func(fields map[string]any) error {
		return unstructured.SetNestedField(fields, edited, "data", key)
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
	endpoints, err := overlayCloudConfig(dir, manifest.EndpointsKey, manifest.EndpointFields(r.Stamp.Endpoints))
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
