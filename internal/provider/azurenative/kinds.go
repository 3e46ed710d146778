// Package azurenative serves the azure-native SDKs' resources at the API
// versions of a stamp, which the stock plugin cannot drive.
package azurenative

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// Plugin returns the azure-native package.
func Plugin() provider.Plugin {
	resources := map[string]provider.Resource{}
	for token, k := range kinds {
		resources["azure-native:"+token] = k
	}
	return provider.Plugin{Name: "azure-native", Version: spec.AzureNativeVersion, OnStamp: true, Resources: resources}
}

const (
	groupPath     = "/resourceGroups/{resourceGroupName}"
	providersPath = groupPath + "/providers/"
)

var kinds = map[string]*kind{
	"resources:ResourceGroup": {
		path:    groupPath,
		shape:   located(nil),
		patched: true,
		mayLose: keepFoundation,
		delete:  deleteGroup,
	},
	"storage:StorageAccount": {
		path:       providersPath + names.TypeStorageAccount + "/{accountName}",
		shape:      located(shape{"sku": sku, "kind": nil, properties: leaves("supportsHttpsTrafficOnly")}),
		createOnly: []string{"sku", "kind"},
		patched:    true,
		mayLose:    keepFoundation,
	},
	"network:VirtualNetwork": {
		path: providersPath + names.TypeVirtualNetwork + "/{virtualNetworkName}",
		shape: located(shape{properties: {
			"addressSpace": leaves("addressPrefixes"), "dhcpOptions": leaves("dnsServers"),
			"subnets": child(subnet), "virtualNetworkPeerings": nil,
		}}),
		// The SDK's defaults, for features that the pinned version lacks.
		injected: []string{"enableDdosProtection", "enableVmProtection"},
		mayLose:  keepFoundation,
	},
	"network:Subnet": {
		path:  providersPath + names.TypeVirtualNetwork + "/{virtualNetworkName}/subnets/{subnetName}",
		shape: shape{properties: subnet},
	},
	"network:NetworkSecurityGroup": {
		path:    providersPath + names.TypeSecurityGroup + "/{networkSecurityGroupName}",
		shape:   located(shape{properties: {"securityRules": child(securityRule)}}),
		mayLose: keepFoundation,
	},
	"network:SecurityRule": {
		path:  providersPath + names.TypeSecurityGroup + "/{networkSecurityGroupName}/securityRules/{securityRuleName}",
		shape: shape{properties: securityRule},
	},
	"network:PublicIPAddress": {
		path: providersPath + names.TypePublicIP + "/{publicIpAddressName}",
		shape: located(shape{"sku": sku, properties: {
			"publicIPAllocationMethod": nil, "publicIPAddressVersion": nil, "idleTimeoutInMinutes": nil,
			"dnsSettings": leaves("domainNameLabel", "reverseFqdn"),
		}}),
		createOnly: []string{"sku"},
		mayLose:    keepFoundation,
	},
	"network:LoadBalancer": {
		path:       providersPath + names.TypeBalancer + "/{loadBalancerName}",
		shape:      located(shape{"sku": sku, properties: loadBalancer}),
		createOnly: []string{"sku"},
		mayLose:    keepFoundation,
	},
	"network:NetworkInterface": {
		path:   providersPath + names.TypeNIC + "/{networkInterfaceName}",
		shape:  located(shape{properties: networkInterface}),
		delete: deleteNIC,
	},
	"network:Zone": {
		path:     providersPath + names.TypeZone + "/{zoneName}",
		shape:    located(nil),
		injected: []string{"zoneType"},
		dns:      true,
		delete:   deleteZone,
	},
	"network:RecordSet": {
		path: providersPath + names.TypeZone + "/{zoneName}/{recordType}/{relativeRecordSetName}",
		shape: shape{properties: {
			"TTL": nil, "metadata": nil, "ARecords": leaves("ipv4Address"), "CNAMERecord": leaves("cname"),
			"NSRecords": leaves("nsdname"), "TXTRecords": leaves("value"),
		}},
		dns: true,
	},
	"compute:Image": {
		path: providersPath + names.TypeImage + "/{imageName}",
		shape: located(shape{properties: {
			"hyperVGeneration": nil,
			"storageProfile":   {"osDisk": leaves("osType", "osState", "blobUri", "caching", "diskSizeGB", "storageAccountType")},
		}}),
		createOnly: []string{"hyperVGeneration", "storageProfile"},
		steady:     []string{"storageProfile.osDisk.blobUri"},
		patched:    true,
		mayLose:    keepFoundation,
	},
	"compute:AvailabilitySet": {
		path:       providersPath + names.TypeAvailabilitySet + "/{availabilitySetName}",
		shape:      located(shape{"sku": sku, properties: leaves("platformFaultDomainCount", "platformUpdateDomainCount")}),
		createOnly: []string{"sku", "platformFaultDomainCount", "platformUpdateDomainCount"},
		patched:    true,
		mayLose:    keepFoundation,
	},
	"compute:VirtualMachine": {
		path:  providersPath + names.TypeVM + "/{vmName}",
		shape: located(shape{properties: virtualMachine}),
		// A stamp changes size or disk only on a stopped VM, which for a node is no better than a new one.
		createOnly: []string{
			"availabilitySet", "hardwareProfile", "networkProfile", "osProfile",
			"storageProfile.imageReference", "storageProfile.osDisk",
		},
		patched:    true,
		mayCreate:  refuseLateMaster,
		mayLose:    keepMaster,
		prepare:    prepareVM,
		finish:     labelDisk,
		mayRewrite: neverStarted,
		await:      awaitVM,
		judge:      (*provider.Call).JudgeVMWrite,
		delete:     deleteVM,
	},
}
