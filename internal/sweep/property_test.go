package sweep

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// randomGroup returns objects that mostly look like the cluster's, with any tags and any links between them.
func randomGroup(random *rand.Rand) (group stamp.Tags, objects []object) {
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	tags := func() stamp.Tags {
		tags := stamp.Tags{}
		for _, choice := range [][2]string{
			{names.OwnerTag, oneOf("", "", "", "", "", "", "us", "us", "us", "them")},
			{"kubernetes.io_cluster." + oneOf("prod", "prod", "prod-2", "pro"), oneOf("", "", "", "owned", "owned", "shared")},
			{clusterNameTag, oneOf("", "", "", "", "", "", "prod", "prod-2")},
			{createdByTag, oneOf("", diskDriver)},
			{KeepTag, oneOf("", "", "", "prod")},
		} {
			if choice[1] != "" {
				tags[choice[0]] = choice[1]
			}
		}
		return tags
	}
	for range 1 + random.IntN(12) {
		o := thing(
			oneOf(armtype.VM, armtype.VM, armtype.Disk, armtype.Disk, oneOf(sweptTypes()...), oneOf(armtype.NIC, armtype.Balancer)),
			oneOf("prod", "prod-internal", "prod-master-0", "prod-w-0", "prod-w-0-nic", "prod-w-0_OSDisk", "prod-cluster", "imageregistryprod1", "pvc-1"),
			tags())
		o.system = o.Is(armtype.Disk) && random.IntN(2) == 0
		if !slices.ContainsFunc(objects, func(other object) bool { return other.hasID(o.ID) }) {
			objects = append(objects, o)
		}
	}
	for i := range objects {
		for _, other := range objects {
			if other.ID != objects[i].ID && !other.Is(armtype.VM) && random.IntN(5) == 0 {
				objects[i].uses = append(objects[i].uses, other.ID)
			}
		}
	}
	return tags(), objects
}

// hasProof is the manual's promise, stated apart from the code that keeps it. That code may ask for more, but never for less.
func hasProof(o object, group stamp.Tags, objects []object) bool {
	owned := func(o object) bool { return o.Tags[names.OwnerTag] == "us" }
	marked := func(o object) bool {
		return o.Tags["kubernetes.io_cluster.prod"] == "owned" || o.Tags[clusterNameTag] == "prod"
	}
	if o.Tags[names.OwnerTag] != "" {
		return owned(o)
	}
	built := group[names.OwnerTag] == "us" || slices.ContainsFunc(objects, func(w object) bool { return owned(w) && (w.Type == armtype.VM || w.system) })
	contested := slices.ContainsFunc(objects, func(r object) bool { return r.Tags[names.OwnerTag] == "them" && marked(r) })
	if marked(o) && built && !contested {
		return true
	}
	return slices.ContainsFunc(objects, func(other object) bool {
		var tied bool
		switch o.Type {
		case armtype.NIC, armtype.AvailabilitySet, armtype.Disk:
			attachedByHand := o.Type == armtype.Disk && !o.system && o.Tags[createdByTag] == ""
			tied = other.Type == armtype.VM && slices.Contains(other.uses, o.ID) && !attachedByHand
		case armtype.Balancer:
			tied = o.Name == "prod" && (other.Type == armtype.NIC && slices.Contains(other.uses, o.ID) ||
				other.Type == armtype.PublicIP && slices.Contains(o.uses, other.ID))
		}
		return tied && hasProof(other, group, objects)
	})
}

// settle adopts as a sweep does, until there is nothing more to adopt.
func settle(claim Claim, group stamp.Tags, objects []object) []decision {
	objects = slices.Clone(objects)
	for {
		decisions := claim.decide(group, objects)
		if len(having(decisions, adopt, anyObject)) == 0 {
			return decisions
		}
		for i, d := range decisions {
			if d.action == adopt {
				objects[i].Tags = d.Tags.Edited(claim.label())
			}
		}
	}
}

func TestWithoutProofThereIsNoDelete(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(5000) {
		group, objects := randomGroup(rand.New(rand.NewPCG(seed, 0)))
		claim := Claim{Owner: "us", Cluster: "prod", KeepVolumes: seed%2 == 0}
		decisions := settle(claim, group, objects)
		for i, d := range decisions {
			o := objects[i]
			seen[fmt.Sprintf("%s %t", d.action, o.Tags.Owner() == "")]++
			if d.action != keep {
				require.True(t, hasProof(o, group, objects), "seed %d: %s %s", seed, d.action, o.ID)
			}
			if d.action != remove {
				continue
			}
			if o.Type == armtype.Snapshot || o.Type == armtype.Disk && !o.system {
				require.False(t, claim.KeepVolumes || o.Tags[KeepTag] != "", "seed %d: %s was to be kept", seed, o.ID)
			}
			for _, other := range decisions {
				require.False(t, other.action != remove && slices.Contains(other.uses, o.ID), "seed %d: %s is in use", seed, o.ID)
			}
		}
		for _, stranger := range []Claim{{Owner: "refused", Cluster: "prod"}, {Cluster: "prod"}} {
			for _, d := range stranger.decide(group, objects) {
				require.Equal(t, keep, d.action, "seed %d: a stack that made nothing touches %s", seed, d.ID)
			}
		}
	}
	for _, outcome := range []string{"delete true", "delete false", "release true", "keep true"} {
		require.Greater(t, seen[outcome], 100, "the groups hardly ever lead to %q", outcome)
	}
}

func sweptTypes() (types []string) {
	for _, row := range armtype.All() {
		if row.Sweep != armtype.SweptApart || row.Name == armtype.Zone {
			types = append(types, row.Name)
		}
	}
	return types
}
