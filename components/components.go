// Package components holds the Pulumi components of an OpenShift cluster on Azure Stack Hub.
//
// [NewCluster] installs a whole cluster. The other constructors declare its parts, for a program that wants
// only some of them; give each of those the [Providers.Option] of [NewProviders].
//
// A field of any Args that is left out gets a default, or is refused by name before anything is registered.
// The components only declare resources. Every side effect is in this project's plugins, so a preview changes nothing.
package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Load balancer SKUs.
const (
	SKUBasic    = names.Basic
	SKUStandard = names.Standard
)

// These are shorter names for the plain values of package [spec], which describes their fields.
type (
	// Endpoints replaces what discovery finds on a stamp.
	Endpoints = spec.Endpoints
	// Image says where RHCOS comes from.
	Image = spec.Image
	// Topology is the part of an install that is known before anything exists.
	Topology = spec.Topology
	// Pool is a number of like machines.
	Pool = spec.Pool
	// DataDisk is a disk that each node of a pool has beside its OS disk.
	DataDisk = spec.DataDisk
	// Taint keeps pods off a node.
	Taint = spec.Taint
	// VMBatch is how many VMs may be started within a pause.
	VMBatch = spec.VMBatch
	// ExistingNetwork is a VNet that is somebody else's.
	ExistingNetwork = spec.ExistingNetwork
	// Mirror lists where a repository's images are pulled from instead.
	Mirror = spec.Mirror
	// Update names a release.
	Update = spec.Update
	// UpdateTerms are what a cluster needs before it takes an update: a channel, acknowledged gates and signatures.
	UpdateTerms = spec.UpdateTerms
	// Layout counts the workers that OpenShift's own pods could run on.
	Layout = spec.Layout
)

// Placement says whose a component's resources are, and where they go.
type Placement struct {
	// InfraID starts every cloud name. The cluster's controllers derive the same names from it.
	InfraID        string
	SubscriptionID string
	ResourceGroup  pulumi.StringInput
	// OwnerID, if set, is tagged on every resource. It lets a run take over
	// what a killed one left, and keeps stacks from deleting each other's.
	OwnerID pulumi.StringInput
	// Tags are the user's own.
	Tags map[string]string
}

func (p Placement) cloud() names.Cluster { return names.Cluster(p.InfraID) }

func (p Placement) ownership() pulumi.StringMap {
	tags := pulumi.StringMap{p.cloud().ClusterTag(): pulumi.String(names.Owned)}
	if p.OwnerID != nil {
		tags[names.OwnerTag] = p.OwnerID
	}
	return tags
}

func (p Placement) tags() pulumi.StringMap {
	tags := p.ownership()
	for key, value := range p.Tags {
		tags[key] = pulumi.String(value)
	}
	return tags
}

// id returns the ID that a resource in the group will have.
func (p Placement) id(resourceType, name string) pulumi.StringOutput {
	return pulumi.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s/%s", p.SubscriptionID, p.ResourceGroup, resourceType, name)
}

func idOf(resource pulumi.CustomResource) pulumi.StringOutput { return resource.ID().ToStringOutput() }

// deleteFirst is for a resource whose name is fixed, so that the old and the new cannot stand side
// by side. Its plugin's Diff says so too, but `--replace` and `state taint` skip that.
var deleteFirst = pulumi.DeleteBeforeReplace(true)
