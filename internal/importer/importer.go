// Package importer turns an install-config.yaml into a stack's config. It is pure.
package importer

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Setting is one value of stack config.
type Setting struct {
	// Path is as `pulumi config set --path` takes it.
	Path, Value string
	Secret      bool
}

// Result is what an install-config.yaml comes to.
type Result struct {
	Settings []Setting
	// Left lists the path of every field that was not carried over.
	Left []string
}

const azure = "platform.azure."

// direct lists the fields that carry over as they are, each as the Value of its setting.
var direct = []Setting{
	{Path: "cluster.name", Value: "metadata.name"},
	{Path: "cluster.baseDomain", Value: "baseDomain"},
	{Path: "cluster.pullSecret", Value: "pullSecret", Secret: true},
	{Path: "cluster.sshKey", Value: "sshKey"},
	{Path: "cluster.fips", Value: "fips"},
	{Path: "cluster.publish", Value: "publish"},
	{Path: "cluster.resourceGroup", Value: azure + "resourceGroupName"},
	{Path: "cluster.proxy.httpProxy", Value: "proxy.httpProxy", Secret: true},
	{Path: "cluster.proxy.httpsProxy", Value: "proxy.httpsProxy", Secret: true},
	{Path: "cluster.proxy.noProxy[0]", Value: "proxy.noProxy"},
	{Path: "stamp.region", Value: azure + "region"},
	{Path: "stamp.armEndpoint", Value: azure + "armEndpoint"},
	{Path: "stamp.caBundle", Value: "additionalTrustBundle"},
	{Path: "dns.zoneResourceGroup", Value: azure + "baseDomainResourceGroupName"},
	{Path: "image.blobUrl", Value: azure + "clusterOSImage"},
	{Path: "network.machineCidr", Value: "networking.machineNetwork[0].cidr"},
	{Path: "network.podCidr", Value: "networking.clusterNetwork[0].cidr"},
	{Path: "network.serviceCidr", Value: "networking.serviceNetwork[0]"},
	{Path: "network.existing.resourceGroup", Value: azure + "networkResourceGroupName"},
	{Path: "network.existing.virtualNetwork", Value: azure + "virtualNetwork"},
	{Path: "network.existing.masterSubnet", Value: azure + "controlPlaneSubnet"},
	{Path: "network.existing.workerSubnet", Value: azure + "computeSubnet"},
	{Path: "controlPlane.replicas", Value: "controlPlane.replicas"},
	{Path: "workers[0].replicas", Value: "compute[0].replicas"},
}

// implied matches "path=value" for what every cluster of ours is anyway.
var implied = regexp.MustCompile(`^(apiVersion=v1|credentialsMode=Manual|additionalTrustBundlePolicy=Always|` +
	`platform\.azure\.(cloudName=AzureStackCloud|outboundType=Loadbalancer)|networking\.(networkType=OVNKubernetes|clusterNetwork\[0]\.hostPrefix=23)|` +
	`(controlPlane|compute\[0])\.(name=(master|worker)|architecture=amd64|hyperthreading=Enabled)|capabilities\.baselineCapabilitySet=vCurrent)$`)

var mirrorField = regexp.MustCompile(`^image(?:Digest|Content)Sources(\[\d+]\.(?:source|mirrors\[\d+]))$`)

// Convert reads a decoded install-config.yaml. Its errors quote nothing from it.
func Convert(document string) (Result, error) {
	fields, err := flatten(document)
	if err != nil {
		return Result{}, err
	}
	if fields[azure+"cloudName"] != "AzureStackCloud" {
		return Result{}, errors.New("is not for Azure Stack Hub: platform.azure.cloudName must be AzureStackCloud")
	}
	c := &conversion{fields: fields, used: map[string]bool{}}
	c.Settings = []Setting{{Path: "workers[0].name", Value: "worker"}}
	for _, s := range direct {
		c.carry(s.Path, s.Secret, s.Value)
	}
	for to, from := range map[string]string{"controlPlane": "controlPlane.", "workers[0]": "compute[0]."} {
		for key, field := range map[string]string{"vmSize": "type", "diskSizeGB": "osDisk.diskSizeGB", "diskType": "osDisk.diskType"} {
			c.carry(to+"."+key, false, from+azure+field, azure+"defaultMachinePlatform."+field)
		}
	}
	c.capabilities()
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		if match := mirrorField.FindStringSubmatch(path); match != nil {
			c.carry("cluster.mirrors"+match[1], false, path)
		}
		if !c.used[path] && !implied.MatchString(path+"="+fields[path]) {
			c.Left = append(c.Left, path)
		}
	}
	// Pulumi fills a list only in order, so [10] must follow [9].
	digits := regexp.MustCompile(`\d+`)
	order := func(s Setting) string {
		return digits.ReplaceAllStringFunc(s.Path, func(n string) string { return fmt.Sprintf("%08s", n) })
	}
	slices.SortFunc(c.Settings, func(a, b Setting) int { return strings.Compare(order(a), order(b)) })
	return c.Result, nil
}

type conversion struct {
	Result
	fields map[string]string
	used   map[string]bool
}

// carry takes the first of the fields that is set, unless the path has a value already.
func (c *conversion) carry(path string, secret bool, from ...string) {
	for _, field := range from {
		if value := c.fields[field]; value != "" && !slices.ContainsFunc(c.Settings, func(s Setting) bool { return s.Path == path }) {
			c.Settings, c.used[field] = append(c.Settings, Setting{path, strings.TrimSpace(value), secret}), true
		}
	}
}

// capabilities carries over only a list on top of None. The versioned baselines are left, and so listed.
func (c *conversion) capabilities() {
	const baseline = "capabilities.baselineCapabilitySet"
	for i := 0; c.fields[baseline] == "None"; i++ {
		field := fmt.Sprintf("capabilities.additionalEnabledCapabilities[%d]", i)
		if c.fields[field] == "" {
			return
		}
		c.used[baseline] = true
		c.carry(fmt.Sprintf("cluster.capabilities[%d]", i), false, field)
	}
}
