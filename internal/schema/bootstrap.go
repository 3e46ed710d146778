package schema

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// The bootstrap VM takes the masters' size and this disk, as in OpenShift's own templates.
const (
	BootstrapDiskGB   = 100
	BootstrapDiskType = spec.StandardDisk
)

// Bootstrap is the temporary machine that starts the control plane.
type Bootstrap struct {
	AssetsCreatedAt string `pulumi:"assetsCreatedAt" change:"replace"`

	Name              string            `pulumi:"name" change:"ignore: the VM is gone once bootstrap is over"`
	ResourceGroup     string            `pulumi:"resourceGroup" change:"ignore: the VM is gone once bootstrap is over"`
	StorageAccountID  string            `pulumi:"storageAccountId" change:"ignore: the VM is gone once bootstrap is over"`
	AvailabilitySetID string            `pulumi:"availabilitySetId" change:"ignore: the VM is gone once bootstrap is over"`
	Ignition          string            `pulumi:"ignition" change:"ignore: the VM is gone once bootstrap is over" secret:"always"`
	Tags              map[string]string `pulumi:"tags" change:"ignore: the VM is gone once bootstrap is over"`
	// VM and NIC are inputs as the azure-native resources take them. The VM lacks its NIC and its custom data.
	VM  property.Map `pulumi:"vm" change:"ignore: the VM is gone once bootstrap is over"`
	NIC property.Map `pulumi:"nic" change:"ignore: the VM is gone once bootstrap is over"`
}

// BootstrapState is what it takes to remove the bootstrap machine.
type BootstrapState struct {
	VMID              string `pulumi:"vmId"`
	StorageAccountID  string `pulumi:"storageAccountId"`
	AvailabilitySetID string `pulumi:"availabilitySetId"`
	OwnerID           string `pulumi:"ownerId"`
	AssetsCreatedAt   string `pulumi:"assetsCreatedAt"`
}

// BootstrapComplete waits for the control plane, and then removes the bootstrap machine.
type BootstrapComplete struct {
	API       API            `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	Bootstrap BootstrapState `pulumi:"bootstrap" change:"ignore: bootstrap ends only once"`
	Masters   []Machine      `pulumi:"masters" change:"ignore: bootstrap ends only once"`
	// NameServers is set for a zone that we made, which the site may not have delegated yet.
	NameServers []string `pulumi:"nameServers" change:"ignore: it only explains a stall"`
	// ZoneID is set if the masters look api-int up in a zone.
	ZoneID           string `pulumi:"zoneId" change:"ignore: it only explains a stall"`
	InternalBalancer string `pulumi:"internalBalancer" change:"ignore: it only explains a stall"`
	Timeout          string `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}
