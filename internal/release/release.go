// Package release holds OpenShift's versions, and the table of how its releases differ on a stamp.
package release

import (
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Minor is a minor release that we are checked against. docs/releases.md has the same table.
type Minor struct {
	Name string
	// Next is the minor that a cluster goes to from here.
	Next string
	// LoadBalancerSKU is the one that the release's own installer uses.
	LoadBalancerSKU string
	// RHCOS is the major version of the installer's boot image.
	RHCOS int
	// Sigstore says that a mirror must also hold the release image's Sigstore signature.
	Sigstore bool
	// Gates hold every cluster at this minor until they are acknowledged, and
	// MirrorGates those with mirrors. A live cluster is asked for its own.
	Gates, MirrorGates []string
}

// minors has no column for the type of the config server's Secret, which
// changed in 4.19. We never write that type, since no release lets it be edited.
var minors = []Minor{
	{Name: "4.16", Next: "4.17", LoadBalancerSKU: names.Basic, RHCOS: 9},
	{Name: "4.17", Next: "4.18", LoadBalancerSKU: names.Basic, RHCOS: 9},
	{Name: "4.18", Next: "4.19", LoadBalancerSKU: names.Basic, RHCOS: 9, Gates: []string{"ack-4.18-kube-1.32-api-removals-in-4.19"}},
	{Name: "4.19", Next: "4.20", LoadBalancerSKU: names.Standard, RHCOS: 9, Gates: []string{"ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20"}},
	{Name: "4.20", Next: "4.21", LoadBalancerSKU: names.Standard, RHCOS: 9, MirrorGates: []string{"ack-4.20-sigstore-in-4.21"}},
	{Name: "4.21", Next: "4.22", LoadBalancerSKU: names.Standard, RHCOS: 9, Sigstore: true},
	{Name: "4.22", Next: "5.0", LoadBalancerSKU: names.Standard, RHCOS: 9, Sigstore: true},
	{Name: "5.0", Next: "5.1", LoadBalancerSKU: names.Standard, RHCOS: 10, Sigstore: true},
}

// Minors returns the table, oldest first.
func Minors() []Minor { return slices.Clone(minors) }

// Oldest is the first release that we install.
func Oldest() Minor { return minors[0] }

// Cautions lists what a user should know before a cluster gets this version.
func (v Version) Cautions(mirrored bool) (cautions []string) {
	if !v.Known() {
		cautions = append(cautions, "OpenShift "+v.MinorName()+" is not among the releases that this program is checked against, "+
			"and may need credentials or settings that it does not write; see docs/releases.md")
	}
	if mirrored && v.Minor().Sigstore {
		cautions = append(cautions, "nodes take OpenShift "+v.MinorName()+" from a mirror only if that also holds the release's Sigstore signatures")
	}
	return cautions
}
