package rig

import (
	"net/netip"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// SeedDecoys puts into a cluster's group what others might keep there, under names like the cluster's own,
// and returns the IDs. With a zone, which must exist, it adds records too. None uses anything of the cluster's.
func (s *Stamp) SeedDecoys(group, infraID, zoneID string) (ids []string) {
	s.test().Helper()
	seed := func(resourceType, name string, r arm.Resource) string {
		id := ID(group, resourceType, name)
		s.Seed(id, r)
		ids = append(ids, id)
		return id
	}
	// Its infra ID starts with the cluster's.
	neighbour := infraID + "-2"
	neighbourTag := "kubernetes.io_cluster." + neighbour

	backup := seed(arm.TypeDisk, infraID+"-etcd-backup", Disk("Empty", nil))
	seed(arm.TypeSnapshot, infraID+"-etcd-snapshot", Snapshot(backup))
	seed(arm.TypeDisk, infraID+"-jumpbox_OSDisk", Disk("FromImage", nil))
	seed(arm.TypeDisk, infraID+"-shared-data", Disk("Empty", map[string]string{"kubernetes.io_cluster." + infraID: "shared"}))
	seed(arm.TypeDisk, "pvc-of-an-unknown-cluster", guest.DriverDisk("pvc-of-an-unknown-cluster", 2))
	volume := guest.DriverDisk("pvc-of-a-neighbour", 3)
	volume.Tags[neighbourTag] = "owned"
	seed(arm.TypeDisk, "pvc-of-a-neighbour", volume)

	vnet := seed(arm.TypeVNet, infraID+"-lab-vnet", VNet("10.99.0.0/24"))
	seed(arm.TypeNIC, infraID+"-jumpbox-nic", NIC(vnet+"/subnets/default", nil))
	address := &arm.PublicIP{Envelope: arm.Envelope{Tags: map[string]string{"k8s-azure-cluster-name": neighbour}}}
	address.Properties.Allocation = "Dynamic"
	seed(arm.TypePublicIP, neighbour+"-a0123456789", address)

	registry := "imageregistry" + strings.ReplaceAll(infraID, "-", "")
	seed(arm.TypeAccount, registry[:min(len(registry), 19)]+"decoy", Account(nil))

	if zoneID == "" {
		return ids
	}
	for _, record := range []struct {
		name     string
		metadata map[string]string
	}{
		{name: "api-docs"},
		{name: "*.apps.neighbour", metadata: map[string]string{neighbourTag: "owned"}},
	} {
		id := zoneID + "/A/" + record.name
		s.Seed(id, Record("192.0.2.99", record.metadata))
		ids = append(ids, id)
	}
	return ids
}

// Disk returns a disk of 1 GB. An OS disk is created "FromImage", and a data disk "Empty".
func Disk(createOption string, tags map[string]string) *arm.Disk {
	disk := &arm.Disk{Envelope: arm.Envelope{Tags: tags}, SKU: arm.SKU{Name: spec.StandardDisk}}
	disk.Properties.DiskSizeGB = 1
	disk.Properties.CreationData.CreateOption = createOption
	return disk
}

// Snapshot returns a snapshot with no tags, as a person takes one, and as the disk driver of 4.16 does.
func Snapshot(diskID string) *arm.Snapshot {
	snapshot := &arm.Snapshot{}
	snapshot.Properties.CreationData.CreateOption = "Copy"
	snapshot.Properties.CreationData.SourceID = diskID
	return snapshot
}

// Account returns a storage account.
func Account(tags map[string]string) *arm.Account {
	return &arm.Account{Envelope: arm.Envelope{Tags: tags}, Kind: "Storage", SKU: arm.SKU{Name: spec.StandardDisk}}
}

// VNet returns a network with one subnet, named "default".
func VNet(cidr string) *arm.VNet {
	prefix := netip.MustParsePrefix(cidr)
	vnet := &arm.VNet{}
	vnet.Properties.AddressSpace.AddressPrefixes = []netip.Prefix{prefix}
	vnet.Properties.Subnets = []arm.Part[arm.Subnet]{{Name: "default", Properties: arm.Subnet{AddressPrefix: prefix}}}
	return vnet
}

// NIC returns a network interface.
func NIC(subnetID string, tags map[string]string) *arm.NIC {
	nic := &arm.NIC{Envelope: arm.Envelope{Tags: tags}}
	nic.Properties.IPConfigurations = []arm.Part[arm.IPConfiguration]{{Name: "ip"}}
	nic.Primary().Subnet = &arm.Ref{ID: subnetID}
	return nic
}
