package spec

import (
	"cmp"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Topology is the part of an install that is known before anything exists.
type Topology struct {
	Name            string `pulumi:"name"`
	BaseDomain      string `pulumi:"baseDomain"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	MachineCIDR     string `pulumi:"machineCidr"`
	PodCIDR         string `pulumi:"podCidr"`
	ServiceCIDR     string `pulumi:"serviceCidr"`
	ControlPlane    Pool   `pulumi:"controlPlane"`
	Workers         []Pool `pulumi:"workers"`
	FIPS            bool   `pulumi:"fips"`
	// Internal says that the cluster has no inbound public address.
	Internal bool            `pulumi:"internal"`
	Network  ExistingNetwork `pulumi:"network"`
	// Capabilities lists the optional parts of OpenShift that are on. Empty, all are.
	Capabilities []string `pulumi:"capabilities"`
	// RegistryAccount says that we make the registry's storage.
	RegistryAccount bool `pulumi:"registryAccount"`
}

// ExistingNetwork is a VNet that is somebody else's. It is empty if we make one.
type ExistingNetwork struct {
	ResourceGroup  string `pulumi:"resourceGroup"`
	VirtualNetwork string `pulumi:"virtualNetwork"`
	MasterSubnet   string `pulumi:"masterSubnet"`
	WorkerSubnet   string `pulumi:"workerSubnet"`
}

// Given reports whether there is such a network.
func (n ExistingNetwork) Given() bool { return n.VirtualNetwork != "" }

// SubnetID returns the ID of one of its subnets.
func (n ExistingNetwork) SubnetID(subscription, subnet string) string {
	return armid.Group(subscription, n.ResourceGroup).Resource(armtype.VirtualNetwork, n.VirtualNetwork) + "/subnets/" + subnet
}

// NodeNetwork names the network that the nodes are in, whoever made it.
func (t Topology) NodeNetwork(cluster names.Cluster, group string) ExistingNetwork {
	return cmp.Or(t.Network, ExistingNetwork{
		ResourceGroup:  group,
		VirtualNetwork: cluster.VirtualNetwork(),
		MasterSubnet:   cluster.Subnet(names.Master),
		WorkerSubnet:   cluster.Subnet(names.Worker),
	})
}

// Capabilities that change what we do.
const (
	CapabilityMachineAPI = "MachineAPI"
	CapabilityRegistry   = "ImageRegistry"
	CapabilityStorage    = "Storage"
)

// Has reports whether a capability is on. The empty one always is.
func (t Topology) Has(capability string) bool {
	return capability == "" || len(t.Capabilities) == 0 || slices.Contains(t.Capabilities, capability)
}

// HasPublicBalancer reports whether one is needed: for the API, or for a Standard SKU's egress.
func (t Topology) HasPublicBalancer() bool { return !t.Internal || t.LoadBalancerSKU == names.Standard }

// Domain is the cluster's own DNS domain.
func (t Topology) Domain() string { return t.Name + "." + t.BaseDomain }

// WorkerCount sums the pools, each at its least.
func (t Topology) WorkerCount() (count int) {
	for _, pool := range t.Workers {
		count += pool.Least()
	}
	return count
}
