package schema

import "github.com/openshift-azurestack/openshift-azurestack/internal/property"

// MasterMaintenance resizes and rebuilds the masters of a live cluster. Their VMs come after it, and find that done.
type MasterMaintenance struct {
	API           API    `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	InfraID       string `pulumi:"infraId" change:"ignore: the Identity fixes it"`
	ResourceGroup string `pulumi:"resourceGroup" change:"ignore: the Identity fixes it"`
	OwnerID       string `pulumi:"ownerId" change:"ignore: the Identity fixes it"`
	VMSize        string `pulumi:"vmSize" change:"update"`
	// InstalledSize is that of the Identity's facts.
	InstalledSize string `pulumi:"installedSize" change:"ignore: it is only the starting point"`
	Rebuild       []int  `pulumi:"rebuild" change:"update"`
	// VMs holds, by name, the inputs of each master in Rebuild as the azure-native resource takes them, less the custom data.
	VMs map[string]property.Map `pulumi:"vms" change:"ignore: only a rebuild reads it"`
	// Host, Fallback and Installed are as in JoinConfig, but for the masters.
	Host      string `pulumi:"host" change:"ignore: only a rebuild reads it"`
	Fallback  string `pulumi:"fallback" change:"ignore: only a rebuild reads it"`
	Installed string `pulumi:"installed" change:"ignore: only a rebuild reads it" secret:"always"`
	Timeout   string `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}
