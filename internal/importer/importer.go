// Package importer turns an install-config.yaml into a stack's config. It is pure.
package importer

import (
	"errors"
	"fmt"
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
	// Changed explains each value that was carried over as another.
	Changed []string
	// Left lists the path of every field that was not carried over.
	Left []string
}

const azure = "platform.azure."

// direct lists the fields that carry over as they are. Older is a
// deprecated field that the installer reads if the current one is absent.
var direct = []struct {
	key, field, older string
	secret            bool
}{
	{key: "cluster.name", field: "metadata.name"},
	{key: "cluster.baseDomain", field: "baseDomain"},
	{key: "cluster.pullSecret", field: "pullSecret", secret: true},
	{key: "cluster.sshKey", field: "sshKey"},
	{key: "cluster.publish", field: "publish"},
	{key: "cluster.resourceGroup", field: azure + "resourceGroupName"},
	{key: "cluster.proxy.httpProxy", field: "proxy.httpProxy", secret: true},
	{key: "cluster.proxy.httpsProxy", field: "proxy.httpsProxy", secret: true},
	{key: "cluster.proxy.noProxy[0]", field: "proxy.noProxy"},
	{key: "stamp.region", field: azure + "region"},
	{key: "stamp.armEndpoint", field: azure + "armEndpoint"},
	{key: "stamp.caBundle", field: "additionalTrustBundle"},
	{key: "dns.zoneResourceGroup", field: azure + "baseDomainResourceGroupName"},
	{key: "network.machineCidr", field: "networking.machineNetwork[0].cidr", older: "networking.machineCIDR"},
	{key: "network.podCidr", field: "networking.clusterNetwork[0].cidr", older: "networking.clusterNetworks[0].cidr"},
	{key: "network.serviceCidr", field: "networking.serviceNetwork[0]", older: "networking.serviceCIDR"},
	{key: "network.existing.resourceGroup", field: azure + "networkResourceGroupName"},
	{key: "network.existing.virtualNetwork", field: azure + "virtualNetwork"},
}

// implied lists what every cluster of ours is anyway.
var implied = map[string][]string{
	"apiVersion":                                     {"v1", "v1beta3", "v1beta4"},
	"credentialsMode":                                {"Manual"},
	"additionalTrustBundlePolicy":                    {"Always"},
	"cpuPartitioningMode":                            {"None"},
	azure + "cloudName":                              {"AzureStackCloud"},
	azure + "outboundType":                           {"Loadbalancer"},
	azure + "userProvisionedDNS":                     {"Disabled"},
	"networking.networkType":                         {"OVNKubernetes"},
	"networking.type":                                {"OVNKubernetes"},
	"networking.clusterNetwork[0].hostPrefix":        {"23"},
	"networking.clusterNetwork[0].hostSubnetLength":  {"9"},
	"networking.clusterNetworks[0].hostPrefix":       {"23"},
	"networking.clusterNetworks[0].hostSubnetLength": {"9"},
	"controlPlane.name":                              {"master"},
	"controlPlane.architecture":                      {"amd64"},
	"controlPlane.hyperthreading":                    {"Enabled"},
	"compute[0].name":                                {"worker"},
	"compute[0].architecture":                        {"amd64"},
	"compute[0].hyperthreading":                      {"Enabled"},
}

// Convert reads a decoded install-config.yaml. Its errors quote no value from it.
func Convert(document string) (Result, error) {
	found, err := flatten(document)
	if err != nil {
		return Result{}, err
	}
	if !found.is(azure+"cloudName", "AzureStackCloud") {
		return Result{}, errors.New("is not for Azure Stack Hub: platform.azure.cloudName must be AzureStackCloud")
	}
	c := &conversion{fields: found}
	if err := c.mirrors(); err != nil {
		return Result{}, err
	}
	for _, d := range direct {
		if value, given := c.take(d.field, d.older); given {
			c.Settings = append(c.Settings, Setting{Path: d.key, Value: value, Secret: d.secret})
		}
	}
	c.fips()
	c.image()
	c.subnets()
	c.capabilities()
	c.pool("controlPlane", "controlPlane")
	c.pool("workers[0]", "compute[0]")
	c.set("workers[0].name", "worker")

	c.listTheRest()
	slices.SortFunc(c.Settings, func(a, b Setting) int { return strings.Compare(sortKey(a), sortKey(b)) })
	return c.Result, nil
}

var digits = regexp.MustCompile(`\d+`)

// sortKey puts [10] after [9], since Pulumi fills a list only in order.
func sortKey(s Setting) string {
	return digits.ReplaceAllStringFunc(s.Path, func(n string) string { return fmt.Sprintf("%08s", n) })
}

type conversion struct {
	Result
	fields
}

// take returns the first of the fields that is set, which then counts as carried over.
func (c *conversion) take(paths ...string) (value string, given bool) {
	f := c.find(paths...)
	if f == nil {
		return "", false
	}
	f.used = true
	return strings.TrimSpace(f.value), true
}

func (c *conversion) set(key, value string) {
	c.Settings = append(c.Settings, Setting{Path: key, Value: value})
}

// carry sets a key to the first of the fields that is set.
func (c *conversion) carry(key string, paths ...string) {
	if value, given := c.take(paths...); given {
		c.set(key, value)
	}
}

func (c *conversion) listTheRest() {
	for path, values := range implied {
		if slices.ContainsFunc(values, func(value string) bool { return c.is(path, value) }) {
			c.take(path)
		}
	}
	for _, f := range c.fields {
		if !f.used {
			c.Left = append(c.Left, f.path)
		}
	}
	slices.Sort(c.Left)
}
