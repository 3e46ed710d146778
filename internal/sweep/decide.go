package sweep

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// action is what a sweep does with an object.
type action string

const (
	// keep leaves alone what is not proved to be ours.
	keep action = "keep"
	// adopt writes our owner ID on what a lesser proof makes ours, since that proof goes with the VMs. Then we decide again.
	adopt action = "adopt"
	// release leaves what is ours but has to stay, and takes our tags from it.
	release action = "release"
	remove  action = "delete"
)

type decision struct {
	object
	action action
	// reason says why the object stays, if it does.
	reason string
}

// decide says what a destroy does with each object of a group. It is the only place that does.
func (c Claim) decide(group stamp.Tags, objects []object) []decision {
	ours := c.prove(group, objects)
	decisions := make([]decision, len(objects))
	for i, o := range objects {
		d := decision{object: o, action: remove}
		switch spared := c.whySpared(o); {
		case !ours[i]:
			d.action, d.reason = keep, c.whyNotOurs(o.Tags)
		case !c.owns(o.Tags) && !o.Is(armtype.VM):
			// A VM needs no label: it goes before its witness does.
			d.action, d.reason = adopt, spared
		case spared != "":
			d.action, d.reason = release, spared
		}
		decisions[i] = d
	}
	spareWhatIsInUse(decisions)
	return decisions
}

// whySpared returns the reason for keeping an object even if it is ours, or "".
func (c Claim) whySpared(o object) string {
	switch {
	case c.isData(o) && o.Tags.Get(KeepTag) != "":
		return "its policy is Retain (tag " + KeepTag + ")"
	case c.isData(o) && c.KeepVolumes:
		return "cluster.keepVolumes is set"
	case armtype.Named(o.Type).Sweep == 0:
		return "this program deletes nothing of this type"
	}
	return ""
}

// isData reports whether an object holds what users put there. Every account but the install's own is the registry's.
func (c Claim) isData(o object) bool {
	isRegistry := o.Is(armtype.StorageAccount) && !o.isNamed(armtype.StorageAccount, c.Cluster.StorageAccount())
	return isRegistry || o.isVolume() || o.Is(armtype.Snapshot)
}

func (c Claim) whyNotOurs(tags stamp.Tags) string {
	switch {
	case tags.Owner() != "":
		return "it belongs to another stack"
	case tags.Get(KeepTag) != "":
		return "it was kept when the cluster " + tags.Get(KeepTag) + " was destroyed"
	case c.markedOtherwise(tags):
		return "it is marked as another cluster's, or as shared"
	case c.Marks(tags):
		return "it is marked with this infra ID, but nothing proves that this stack built the cluster that marked it"
	}
	return "nothing proves that this cluster made it"
}

// spareWhatIsInUse keeps what the stamp would refuse to delete because something that stays uses it, and what that uses in turn.
func spareWhatIsInUse(decisions []decision) {
	for changed := true; changed; {
		changed = false
		for i, d := range decisions {
			if d.reason != "" {
				continue
			}
			user := stayingUser(d.object, decisions)
			if user == "" {
				continue
			}
			decisions[i].reason = armid.Name(user) + " stays, and uses it"
			if d.action == remove {
				decisions[i].action = release
			}
			changed = true
		}
	}
}

// stayingUser returns the ID of something that stays and uses o, or "".
func stayingUser(o object, decisions []decision) string {
	for _, user := range o.usedBy {
		if !sameGroup(user, o.ID) {
			return user
		}
	}
	for _, d := range decisions {
		if d.reason != "" && d.holds(o) {
			return d.ID
		}
	}
	return ""
}
