package armtype

import (
	"maps"
	"slices"
)

// shape lists the writable fields of an object as they are on the wire, where
// most stand under "properties". A nil shape takes a value as it is, and a
// list has the shape of its items.
type shape map[string]shape

const properties = "properties"

func leaves(fields ...string) shape {
	s := shape{}
	for _, field := range fields {
		s[field] = nil
	}
	return s
}

func (s shape) fields() []string { return slices.Sorted(maps.Keys(s)) }

func located(rest shape) shape {
	s := leaves("location", "tags")
	maps.Copy(s, rest)
	return s
}

func child(fields shape) shape { return shape{"id": nil, "name": nil, properties: fields} }

var (
	reference = leaves("id")
	sku       = leaves("name")

	subnet = shape{"addressPrefix": nil, "networkSecurityGroup": reference, "routeTable": reference}

	securityRule = leaves("description", "protocol", "access", "priority", "direction",
		"sourcePortRange", "sourceAddressPrefix", "destinationPortRange", "destinationAddressPrefix",
		"sourcePortRanges", "sourceAddressPrefixes", "destinationPortRanges", "destinationAddressPrefixes")

	loadBalancer = shape{
		"frontendIPConfigurations": child(shape{
			"privateIPAddress": nil, "privateIPAllocationMethod": nil, "subnet": reference, "publicIPAddress": reference,
		}),
		"backendAddressPools": child(shape{}),
		"probes":              child(leaves("protocol", "port", "intervalInSeconds", "numberOfProbes", "requestPath")),
		"loadBalancingRules": child(shape{
			"frontendIPConfiguration": reference, "backendAddressPool": reference, "probe": reference,
			"protocol": nil, "frontendPort": nil, "backendPort": nil, "loadDistribution": nil,
			"idleTimeoutInMinutes": nil, "enableFloatingIP": nil, "enableTcpReset": nil, "disableOutboundSnat": nil,
		}),
		"outboundRules": child(shape{
			"frontendIPConfigurations": reference, "backendAddressPool": reference,
			"protocol": nil, "idleTimeoutInMinutes": nil, "enableTcpReset": nil,
		}),
		"inboundNatRules": child(shape{
			"frontendIPConfiguration": reference, "protocol": nil, "frontendPort": nil, "backendPort": nil,
			"idleTimeoutInMinutes": nil, "enableFloatingIP": nil,
		}),
		"inboundNatPools": nil,
	}

	networkInterface = shape{
		"networkSecurityGroup": reference,
		"dnsSettings":          leaves("dnsServers"),
		"enableIPForwarding":   nil,
		"ipConfigurations": child(shape{
			"primary": nil, "privateIPAddress": nil, "privateIPAllocationMethod": nil, "privateIPAddressVersion": nil,
			"subnet": reference, "publicIPAddress": reference,
			"loadBalancerBackendAddressPools": reference, "loadBalancerInboundNatRules": reference,
		}),
	}

	virtualMachine = shape{
		"availabilitySet":    reference,
		"hardwareProfile":    leaves("vmSize"),
		"networkProfile":     {"networkInterfaces": {"id": nil, properties: leaves("primary")}},
		"diagnosticsProfile": {"bootDiagnostics": leaves("enabled", "storageUri")},
		"osProfile": {
			"computerName": nil, "adminUsername": nil, "customData": nil,
			"linuxConfiguration": {"disablePasswordAuthentication": nil, "ssh": {"publicKeys": leaves("path", "keyData")}},
		},
		"storageProfile": {
			"imageReference": reference,
			"osDisk": {
				"name": nil, "osType": nil, "createOption": nil, "caching": nil, "diskSizeGB": nil,
				"managedDisk": leaves("id", "storageAccountType"),
			},
			"dataDisks": {
				"lun": nil, "name": nil, "createOption": nil, "caching": nil, "diskSizeGB": nil,
				"managedDisk": leaves("id", "storageAccountType"),
			},
		},
	}
)
