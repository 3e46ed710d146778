package armtype

// The names of the types.
const (
	ResourceGroup   = "Microsoft.Resources/resourceGroups"
	AvailabilitySet = "Microsoft.Compute/availabilitySets"
	Disk            = "Microsoft.Compute/disks"
	Image           = "Microsoft.Compute/images"
	Snapshot        = "Microsoft.Compute/snapshots"
	VM              = "Microsoft.Compute/virtualMachines"
	Balancer        = "Microsoft.Network/loadBalancers"
	NIC             = "Microsoft.Network/networkInterfaces"
	PublicIP        = "Microsoft.Network/publicIPAddresses"
	SecurityGroup   = "Microsoft.Network/networkSecurityGroups"
	SecurityRule    = SecurityGroup + "/securityRules"
	VirtualNetwork  = "Microsoft.Network/virtualNetworks"
	Subnet          = VirtualNetwork + "/subnets"
	// Zone is spelt in the only letter case that the ingress operator takes.
	Zone           = "Microsoft.Network/dnszones"
	RecordSet      = Zone + "/recordsets"
	StorageAccount = "Microsoft.Storage/storageAccounts"
)

// inGroup starts the path of everything but the group itself.
const inGroup = "/resourceGroups/{resourceGroupName}/providers/"

var table = []Type{
	{
		Name:    ResourceGroup,
		Family:  APIResources,
		Sweep:   SweptApart,
		Guard:   NeverLost,
		Token:   "azure-native:resources:ResourceGroup",
		path:    "/resourceGroups/{resourceGroupName}",
		shape:   located(nil),
		Patched: true,
	},
	{
		Name:    StorageAccount,
		Family:  APIStorage,
		Sweep:   SweptThird,
		Guard:   NeverLost,
		Token:   "azure-native:storage:StorageAccount",
		path:    inGroup + StorageAccount + "/{accountName}",
		shape:   located(shape{"sku": sku, "kind": nil, properties: leaves("supportsHttpsTrafficOnly")}),
		replace: []string{"sku", "kind"},
		update:  []string{"enableHttpsTrafficOnly"},
		Patched: true,
	},
	{
		Name:   VirtualNetwork,
		Family: APINetwork,
		Sweep:  SweptThird,
		Guard:  NeverLost,
		Token:  "azure-native:network:VirtualNetwork",
		path:   inGroup + VirtualNetwork + "/{virtualNetworkName}",
		shape: located(shape{properties: {
			"addressSpace": leaves("addressPrefixes"), "dhcpOptions": leaves("dnsServers"),
			"subnets": child(subnet), "virtualNetworkPeerings": nil,
		}}),
		update:   []string{"addressSpace", "dhcpOptions", "subnets", "virtualNetworkPeerings"},
		injected: []string{"enableDdosProtection", "enableVmProtection"},
	},
	{
		Name:   Subnet,
		Family: APINetwork,
		Sweep:  SweptApart,
		Guard:  NeverReplaced,
		Token:  "azure-native:network:Subnet",
		path:   inGroup + VirtualNetwork + "/{virtualNetworkName}/subnets/{subnetName}",
		shape:  shape{properties: subnet},
		update: subnet.fields(),
	},
	{
		Name:   SecurityGroup,
		Family: APINetwork,
		Sweep:  SweptLast,
		Guard:  NeverLost,
		Token:  "azure-native:network:NetworkSecurityGroup",
		path:   inGroup + SecurityGroup + "/{networkSecurityGroupName}",
		shape:  located(shape{properties: {"securityRules": child(securityRule)}}),
		update: []string{"securityRules"},
	},
	{
		Name:   SecurityRule,
		Family: APINetwork,
		Sweep:  SweptApart,
		Token:  "azure-native:network:SecurityRule",
		path:   inGroup + SecurityGroup + "/{networkSecurityGroupName}/securityRules/{securityRuleName}",
		shape:  shape{properties: securityRule},
		update: securityRule.fields(),
	},
	{
		Name:   PublicIP,
		Family: APINetwork,
		Sweep:  SweptThird,
		Guard:  NeverLost,
		Token:  "azure-native:network:PublicIPAddress",
		path:   inGroup + PublicIP + "/{publicIpAddressName}",
		shape: located(shape{"sku": sku, properties: {
			"publicIPAllocationMethod": nil, "publicIPAddressVersion": nil, "idleTimeoutInMinutes": nil,
			"dnsSettings": leaves("domainNameLabel", "reverseFqdn"),
		}}),
		replace: []string{"sku"},
		update:  []string{"publicIPAllocationMethod", "publicIPAddressVersion", "idleTimeoutInMinutes", "dnsSettings"},
	},
	{
		Name:    Balancer,
		Family:  APINetwork,
		Sweep:   SweptSecond,
		Guard:   NeverLost,
		Token:   "azure-native:network:LoadBalancer",
		path:    inGroup + Balancer + "/{loadBalancerName}",
		shape:   located(shape{"sku": sku, properties: loadBalancer}),
		replace: []string{"sku"},
		update:  loadBalancer.fields(),
	},
	{
		Name:   NIC,
		Family: APINetwork,
		Sweep:  SweptFirst,
		Token:  "azure-native:network:NetworkInterface",
		path:   inGroup + NIC + "/{networkInterfaceName}",
		shape:  located(shape{properties: networkInterface}),
		update: networkInterface.fields(),
	},
	{
		Name:     Zone,
		Family:   APIDNS,
		Sweep:    SweptApart,
		Guard:    NeverReplaced,
		Token:    "azure-native:network:Zone",
		path:     inGroup + Zone + "/{zoneName}",
		shape:    located(nil),
		injected: []string{"zoneType"},
	},
	{
		Name:   RecordSet,
		Family: APIDNS,
		Sweep:  SweptApart,
		Token:  "azure-native:network:RecordSet",
		path:   inGroup + Zone + "/{zoneName}/{recordType}/{relativeRecordSetName}",
		shape: shape{properties: {
			"TTL": nil, "metadata": nil, "ARecords": leaves("ipv4Address"), "CNAMERecord": leaves("cname"),
			"NSRecords": leaves("nsdname"), "TXTRecords": leaves("value"),
		}},
		update: []string{"ttl", "metadata", "aRecords", "cnameRecord", "nsRecords", "txtRecords"},
	},
	{
		Name:   Image,
		Family: APICompute,
		Sweep:  SweptSecond,
		Guard:  NeverLost,
		Token:  "azure-native:compute:Image",
		path:   inGroup + Image + "/{imageName}",
		shape: located(shape{properties: {
			"hyperVGeneration": nil,
			"storageProfile":   {"osDisk": leaves("osType", "osState", "blobUri", "caching", "diskSizeGB", "storageAccountType")},
		}}),
		replace: []string{"hyperVGeneration", "storageProfile"},
		steady:  []string{"storageProfile.osDisk.blobUri"},
		Patched: true,
	},
	{
		Name:    AvailabilitySet,
		Family:  APICompute,
		Sweep:   SweptSecond,
		Guard:   NeverLost,
		Token:   "azure-native:compute:AvailabilitySet",
		path:    inGroup + AvailabilitySet + "/{availabilitySetName}",
		shape:   located(shape{"sku": sku, properties: leaves("platformFaultDomainCount", "platformUpdateDomainCount")}),
		replace: []string{"sku", "platformFaultDomainCount", "platformUpdateDomainCount"},
		Patched: true,
	},
	{
		Name:   VM,
		Family: APICompute,
		Sweep:  SweptApart,
		Token:  "azure-native:compute:VirtualMachine",
		path:   inGroup + VM + "/{vmName}",
		shape:  located(shape{properties: virtualMachine}),
		// A stamp changes size or disk only on a stopped VM, which for a worker is no better than a new one.
		// The disk driver writes the list of data disks too, and a write of ours could detach a volume.
		replace: []string{
			"availabilitySet", "hardwareProfile", "networkProfile", "osProfile",
			"storageProfile.imageReference", "storageProfile.osDisk", "storageProfile.dataDisks",
		},
		update:  []string{"diagnosticsProfile"},
		Patched: true,
	},
	{
		Name:    Disk,
		Family:  APIDisks,
		Sweep:   SweptFirst,
		Token:   "azure-native:compute:Disk",
		path:    inGroup + Disk + "/{diskName}",
		shape:   located(shape{"sku": sku, properties: {"creationData": leaves("createOption"), "diskSizeGB": nil}}),
		replace: []string{"sku", "creationData", "diskSizeGB"},
		Patched: true,
	},
	{Name: Snapshot, Family: APIDisks, Sweep: SweptFirst, OnlyTheClusters: true},
}
