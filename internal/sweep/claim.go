// Package sweep removes what a stack can prove to be its own, whether or not its state lists
// it: what the cluster made for itself, and what a killed run left half made. It keeps the rest.
package sweep

import (
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// KeepTag on a volume or snapshot says that no destroy may take it. Its value is the infra ID of its cluster.
const KeepTag = names.TagPrefix + "-keep"

// Tags that the cluster's own controllers write. See docs/consumers.md.
const (
	// clusterNameTag is the cloud controller's, on the public IPs that it makes.
	clusterNameTag = "k8s-azure-cluster-name"
	// machineTagPrefix is a spelling of the cluster's tag that MachineSets may carry.
	machineTagPrefix = "kubernetes.io-cluster-"
	// createdByTag and diskDriver say that a disk driver made a disk, but not which cluster's.
	createdByTag = "k8s-azure-created-by"
	diskDriver   = "kubernetes-azure-dd"
)

// Claim holds what proves a resource to be one stack's.
type Claim struct {
	Owner   string
	Cluster names.Cluster
	// KeepVolumes spares volumes, snapshots and the registry's data.
	KeepVolumes bool
}

// ClaimOf reads the claim that a resource's tags record.
func ClaimOf(tags stamp.Tags) Claim {
	claim := Claim{Owner: tags.Owner()}
	for key, value := range tags {
		if id, found := strings.CutPrefix(key, names.ClusterTagPrefix); found && value == names.Owned {
			claim.Cluster = names.Cluster(id)
		}
	}
	return claim
}

func (c Claim) owns(tags stamp.Tags) bool { return c.Owner != "" && tags.Owner() == c.Owner }

// markKeys lists the tags that can hold the cluster's mark.
func (c Claim) markKeys() []string {
	return []string{c.Cluster.ClusterTag(), machineTagPrefix + string(c.Cluster), clusterNameTag}
}

// Marks reports whether tags hold the mark of a cluster with the claim's infra ID. Anybody can choose that ID.
func (c Claim) Marks(tags stamp.Tags) bool {
	for key, value := range tags {
		if c.isOwnMark(key, value) {
			return true
		}
	}
	return false
}

func (c Claim) isOwnMark(key, value string) bool {
	id := string(c.Cluster)
	switch {
	case id == "":
		return false
	case strings.EqualFold(key, clusterNameTag):
		return value == id
	}
	return value == names.Owned && (strings.EqualFold(key, c.Cluster.ClusterTag()) || strings.EqualFold(key, machineTagPrefix+id))
}

// markedOtherwise reports whether tags name another cluster, or say that this one only shares the resource.
func (c Claim) markedOtherwise(tags stamp.Tags) bool {
	for key, value := range tags {
		lower := strings.ToLower(key)
		isMark := lower == clusterNameTag || strings.HasPrefix(lower, names.ClusterTagPrefix) || strings.HasPrefix(lower, machineTagPrefix)
		if isMark && !c.isOwnMark(key, value) {
			return true
		}
	}
	return false
}

// unclaimed reports whether tags name neither an owner nor another cluster. Only then can a lesser proof count.
func (c Claim) unclaimed(tags stamp.Tags) bool { return tags.Owner() == "" && !c.markedOtherwise(tags) }

// isRival reports whether another stack lays claim to the same infra ID, as one with a copied stack file does.
func (c Claim) isRival(tags stamp.Tags) bool {
	return tags.Owner() != "" && !c.owns(tags) && c.Marks(tags)
}
