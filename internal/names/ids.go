package names

import "strings"

// ARM resource types.
const (
	TypeAvailabilitySet = "Microsoft.Compute/availabilitySets"
	TypeDisk            = "Microsoft.Compute/disks"
	TypeImage           = "Microsoft.Compute/images"
	TypeSnapshot        = "Microsoft.Compute/snapshots"
	TypeVM              = "Microsoft.Compute/virtualMachines"
	TypeBalancer        = "Microsoft.Network/loadBalancers"
	TypeNIC             = "Microsoft.Network/networkInterfaces"
	TypePublicIP        = "Microsoft.Network/publicIPAddresses"
	TypeSecurityGroup   = "Microsoft.Network/networkSecurityGroups"
	TypeVirtualNetwork  = "Microsoft.Network/virtualNetworks"
	TypeZone            = "Microsoft.Network/dnszones" // see OperatorZoneID
	TypeStorageAccount  = "Microsoft.Storage/storageAccounts"
)

// GroupID is the ARM ID of a resource group.
type GroupID string

// Group returns the ID of the named group.
func Group(subscription, name string) GroupID {
	return GroupID("/subscriptions/" + subscription + "/resourceGroups/" + name)
}

// GroupOf returns the group that holds the resource with this ID.
func GroupOf(id string) GroupID {
	const segments = 5
	parts := strings.SplitN(id, "/", segments+1)
	return GroupID(strings.Join(parts[:min(len(parts), segments)], "/"))
}

// Resource returns the ID of a resource in the group.
func (g GroupID) Resource(resourceType, name string) string {
	return string(g) + "/providers/" + resourceType + "/" + name
}

// Last returns the name at the end of an ID.
func Last(id string) string { return id[strings.LastIndex(id, "/")+1:] }

// Record names a cluster's host, such as "api", relative to a zone that is
// either the cluster's domain or one above it.
func Record(host, clusterDomain, zone string) string {
	return strings.TrimSuffix(host+"."+clusterDomain, "."+zone)
}

// OperatorZoneID spells a zone's ID for the ingress operator. ARM ignores letter
// case, but that operator compares the type exactly, and refuses "dnsZones".
func OperatorZoneID(id string) string {
	if id == "" {
		return ""
	}
	return GroupOf(id).Resource(TypeZone, strings.ToLower(Last(id)))
}
