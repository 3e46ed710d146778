package rig

import (
	"net/netip"
	"net/url"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Seed makes a resource, and its group, as somebody else would have.
func (s *Stamp) Seed(id string, r arm.Resource) {
	s.test().Helper()
	var err error
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
		if arm.Get[*arm.Group](cloud, arm.GroupOf(id)) == nil {
			err = cloud.Apply(arm.GroupOf(id), &arm.Group{})
		}
		if err == nil {
			err = cloud.Apply(id, r)
		}
	})
	require.NoError(s.test(), err)
}

// Remove deletes a resource behind Pulumi's back.
func (s *Stamp) Remove(id string) {
	s.test().Helper()
	var err error
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) { err = cloud.Remove(id) })
	require.NoError(s.test(), err)
}

// SeedZone makes a zone with one record, and returns the zone's ID.
func (s *Stamp) SeedZone(group, name string) string {
	id := ID(group, arm.TypeZone, name)
	s.Seed(id, &arm.Zone{Envelope: arm.Envelope{Location: "global"}})
	s.Seed(id+"/A/www", Record("192.0.2.80", nil))
	return id
}

// SeedNetwork makes the VNet net/site, 10.7.0.0/16, which the workstation has a route to. Its subnets are masters, workers and storage.
func (s *Stamp) SeedNetwork() {
	id := ID("net", arm.TypeVNet, "site")
	vnet := &arm.VNet{Envelope: arm.Envelope{Tags: map[string]string{emulator.RoutedTag: "yes"}}}
	vnet.Properties.AddressSpace.AddressPrefixes = []netip.Prefix{netip.MustParsePrefix("10.7.0.0/16")}
	vnet.Properties.Subnets = []arm.Part[arm.Subnet]{
		{Name: "masters", Properties: arm.Subnet{AddressPrefix: netip.MustParsePrefix("10.7.0.0/24")}},
		{Name: "workers", Properties: arm.Subnet{AddressPrefix: netip.MustParsePrefix("10.7.1.0/24")}},
		{Name: "storage", Properties: arm.Subnet{AddressPrefix: netip.MustParsePrefix("10.7.2.0/24")}},
	}
	s.Seed(id, vnet)
	nic := &arm.NIC{}
	nic.Properties.IPConfigurations = []arm.Part[arm.IPConfiguration]{{Name: "ip"}}
	nic.Primary().Subnet = &arm.Ref{ID: id + "/subnets/workers"}
	s.Seed(ID("net", arm.TypeNIC, "somebodys-nic"), nic)
}

// Record returns an A record.
func Record(address string, metadata map[string]string) *arm.Record {
	r := &arm.Record{}
	r.Properties.TTL, r.Properties.Metadata, r.Properties.ARecords = 300, metadata, []arm.ARecord{{IPv4Address: address}}
	return r
}

// SeedAccount makes a storage account, and opens it with the product's client.
func (s *Stamp) SeedAccount(group, name string) *stamp.Account {
	id := ID(group, arm.TypeAccount, name)
	s.Seed(id, &arm.Account{Kind: "Storage", SKU: arm.SKU{Name: spec.StandardDisk}})
	account, err := s.Client().OpenAccount(s.test().Context(), id)
	require.NoError(s.test(), err)
	return account
}

// SeedBlob writes a blob into an account that exists, and returns its URL.
func (s *Stamp) SeedBlob(account, path, kind string, data []byte) string {
	u := &url.URL{Scheme: "https", Host: account + ".blob." + s.region + ".stamp.test", Path: path}
	require.NoError(s.test(), s.Blobs().Store(u, kind, data))
	return u.String()
}
