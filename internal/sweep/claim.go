// Package sweep removes what a stack owns but its state does not list: what
// the cluster made for itself, and what a killed run left half made.
package sweep

import (
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Claim is one stack's title to resources.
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

// marks reports whether the cluster's controllers tagged a resource as theirs.
func (c Claim) marks(tags stamp.Tags) bool {
	id := string(c.Cluster)
	return id != "" && (tags.Get(c.Cluster.ClusterTag()) == names.Owned ||
		tags.Get("kubernetes.io-cluster-"+id) == names.Owned ||
		tags.Get("k8s-azure-cluster-name") == id)
}

// Split divides a group's resources into the claim's and everybody else's.
func (c Claim) Split(group stamp.Tags, resources []stamp.Resource) (ours, foreign []stamp.Resource) {
	// A copied stack file has the same infra ID, so the cluster's marks count
	// only where no other stack has a claim to that ID.
	rival := func(tags stamp.Tags) bool { return tags.Owner() != "" && !c.owns(tags) && c.marks(tags) }
	contested := rival(group) || slices.ContainsFunc(resources, func(r stamp.Resource) bool { return rival(r.Tags) })
	for _, r := range resources {
		clusterMade := r.Tags.Owner() == "" && !contested && c.Cluster != "" &&
			(c.marks(r.Tags) || c.partOfMachine(r) || c.servesServices(r) || c.owns(group) && c.looksClusterMade(r))
		if c.owns(r.Tags) || clusterMade {
			ours = append(ours, r)
		} else {
			foreign = append(foreign, r)
		}
	}
	return ours, foreign
}

// partOfMachine knows a node's NIC and OS disk, which need not carry their VM's tags.
func (c Claim) partOfMachine(r stamp.Resource) bool {
	name := strings.ToLower(r.Name)
	return strings.HasPrefix(name, string(c.Cluster)+"-") &&
		(r.Is(names.TypeNIC) && strings.HasSuffix(name, names.NIC("")) ||
			r.Is(names.TypeDisk) && strings.HasSuffix(name, strings.ToLower(names.OSDisk(""))))
}

// servesServices knows the balancer that the cloud controller makes for a public Service where we made
// none, which is in a private cluster on Basic. It has the cluster's bare name, and no tags.
func (c Claim) servesServices(r stamp.Resource) bool {
	return r.Is(names.TypeBalancer) && strings.EqualFold(r.Name, c.Cluster.PublicBalancer())
}

// looksClusterMade takes weaker signs, which suffice only in a group of our own.
func (c Claim) looksClusterMade(r stamp.Resource) bool {
	name := strings.ToLower(r.Name)
	return strings.HasPrefix(name, string(c.Cluster)+"-") ||
		r.Is(names.TypeStorageAccount) && strings.HasPrefix(name, c.Cluster.OperatorRegistryPrefix()) ||
		r.Tags.Get("k8s-azure-created-by") == "kubernetes-azure-dd"
}
