package sweep

import (
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// prove returns, for each object of a group, whether it is the claim's. A name alone never makes it so.
func (c Claim) prove(group stamp.Tags, objects []object) []bool {
	ours := make([]bool, len(objects))
	held := c.holdsCluster(group, objects)
	for i, o := range objects {
		ours[i] = c.owns(o.Tags) || c.Owner != "" && c.unclaimed(o.Tags) && (held && c.Marks(o.Tags) || isListed(o))
	}
	// Each step rests on the one before it: a VM proves its NIC, and the NIC its balancer.
	for _, tied := range []func(o, proved object) bool{c.isPartOf, c.isServiceBalancerOf} {
		proved := pick(objects, ours)
		for i, o := range objects {
			if !ours[i] && c.unclaimed(o.Tags) {
				ours[i] = slices.ContainsFunc(proved, func(p object) bool { return tied(o, p) })
			}
		}
	}
	return ours
}

// holdsCluster reports whether the cluster that wrote the marks in a group is the one that the claim's owner built.
//
// A stack that is pointed at somebody else's cluster makes a few things before a name clashes, but never a VM, which
// needs the network and the balancers. So the witness is a VM, the OS disk that one has left, or the group itself.
func (c Claim) holdsCluster(group stamp.Tags, objects []object) bool {
	built := c.owns(group)
	var ownMaster, strangeMaster bool
	for _, o := range objects {
		if c.isRival(o.Tags) {
			return false
		}
		if c.owns(o.Tags) && (o.Is(armtype.VM) || o.isSystemDisk()) {
			built = true
		}
		if o.isNamed(armtype.VM, c.Cluster.Masters()...) {
			ownMaster = ownMaster || c.owns(o.Tags)
			strangeMaster = strangeMaster || !c.owns(o.Tags)
		}
	}
	return built && !c.isRival(group) && (ownMaster || !strangeMaster)
}

// isListed takes the cluster's own word. Only our cluster accepts our kubeconfig, so that needs no witness.
func isListed(o object) bool {
	return o.listing != nil && (o.listing.Provisioned || o.madeByDriver())
}

// isPartOf reports whether o is attached to a VM, and came with it or from the disk driver.
// A data disk that a person attached is that person's.
func (c Claim) isPartOf(o, vm object) bool {
	if !vm.Is(armtype.VM) || !vm.holds(o) {
		return false
	}
	ownSet := o.isNamed(armtype.AvailabilitySet,
		c.Cluster.AvailabilitySet(names.Basic, names.Master),
		c.Cluster.AvailabilitySet(names.Standard, names.Master),
		c.Cluster.AvailabilitySet(names.Standard, names.Worker))
	return ownSet || o.Is(armtype.NIC) || o.isSystemDisk() || o.isDataDiskOf(vm) || o.isVolume() && o.madeByDriver()
}

// isServiceBalancerOf knows the balancer that the cloud controller makes for a public Service where we made none.
// It has the cluster's bare name and no tags, so it must also have our public IP in front or our NIC behind.
func (c Claim) isServiceBalancerOf(o, proved object) bool {
	if !o.isNamed(armtype.Balancer, c.Cluster.PublicBalancer()) {
		return false
	}
	return proved.Is(armtype.PublicIP) && o.holds(proved) || proved.Is(armtype.NIC) && proved.holds(o)
}

func pick(objects []object, chosen []bool) (picked []object) {
	for i, o := range objects {
		if chosen[i] {
			picked = append(picked, o)
		}
	}
	return picked
}
