package sweep

import (
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// object is a resource, with all that a decision about it rests on.
type object struct {
	stamp.Resource
	// uses holds the IDs of the resources that this one keeps from being deleted.
	uses []string
	// usedBy holds those of the resources that keep this one, which may be in other groups.
	usedBy []string
	// system says that a disk is an OS disk.
	system bool
	sizeGB int
	// listing is what the cluster itself says of a disk or snapshot, if it was asked and knows it.
	listing *Listing
}

// Listing is a disk or snapshot that the cluster names as its own.
type Listing struct {
	ID string
	// Provisioned says that the cluster made it, where an administrator could also have brought it.
	Provisioned bool
	// Retain says that it is to outlive its claim.
	Retain bool
}

func (o object) hasID(id string) bool { return strings.EqualFold(o.ID, id) }

func (o object) isNamed(resourceType string, candidates ...string) bool {
	return o.Is(resourceType) && slices.ContainsFunc(candidates, func(name string) bool { return strings.EqualFold(o.Name, name) })
}

// holds reports whether o keeps another object from being deleted.
func (o object) holds(other object) bool {
	return slices.ContainsFunc(o.uses, other.hasID) || slices.ContainsFunc(other.usedBy, o.hasID)
}

// isVolume takes every disk for one unless it is known to be an OS disk.
func (o object) isVolume() bool { return o.Is(armtype.Disk) && !o.system }

func (o object) isSystemDisk() bool { return o.Is(armtype.Disk) && o.system }

// isDataDiskOf reports whether a disk is named as one of those that a pool gives a VM.
func (o object) isDataDiskOf(vm object) bool {
	return o.isVolume() && strings.EqualFold(names.VMOfDataDisk(o.Name), vm.Name)
}

func (o object) madeByDriver() bool { return o.Tags.Get(createdByTag) == diskDriver }

func sameGroup(a, b string) bool {
	return strings.EqualFold(string(armid.GroupOf(a)), string(armid.GroupOf(b)))
}
