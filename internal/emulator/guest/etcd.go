package guest

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"
)

// The files named here are cluster-etcd-operator's.

const (
	etcdNamespace = "openshift-etcd"
	// memberStart is how long a member takes to start, or a learner to catch up. A client that does not wait for that loses the quorum.
	memberStart = 250 * time.Millisecond
	// unsafeEtcd is the key in pkg/operator/ceohelpers/unsupported_override.go.
	unsafeEtcd = "useUnsupportedUnsafeNonHANonProductionUnstableEtcd"
)

// Etcd is the cluster's store, once the masters run it.
type Etcd struct {
	Members []Member
	// Revision is the operator's latest, and Revised holds the unique IDs of the VMs that it was made for.
	Revision  int
	Revised   []string
	RevisedAt time.Time
	// NoQuorum says that most of the voting members are down, so that the API does not answer.
	NoQuorum bool
	// Restored says that etcd was cut down to one member by hand, and does not have three again.
	Restored bool
}

// Member is one of etcd's.
type Member struct {
	ID   uint64
	Name string
	// Address is in its peer URL, and VM is the unique ID of the VM whose disk has its data.
	Address netip.Addr
	VM      string
	Learner bool
	AddedAt time.Time
}

// isUp is false for good once the member's disk is gone. Its pod also refuses to start on a node with another address (bindata/etcd/pod.gotpl.yaml).
func (c controllers) isUp(m Member) bool {
	g := c.Guests[m.VM]
	return g != nil && g.runs() && c.nic(g).Primary().Address == m.Address && c.elapsed(g.StartedAt, memberStart)
}

// voters counts the voting members, and those of them that are up.
func (c controllers) voters() (all, up int) {
	for _, m := range c.Etcd.Members {
		if m.Learner {
			continue
		}
		all++
		if c.isUp(m) {
			up++
		}
	}
	return all, up
}

// runEtcd reports whether etcd has its quorum.
func (c controllers) runEtcd() bool {
	// This is also how a cluster that an earlier release saved gets its members.
	if len(c.Etcd.Members) == 0 {
		for _, g := range c.members(master) {
			c.addMember(g, false)
			c.Etcd.Revised = append(c.Etcd.Revised, c.vm(g).Properties.VMID)
		}
		c.Etcd.Revision = 1
		c.save("namespaces", etcdNamespace, named{})
	}
	all, up := c.voters()
	c.Etcd.Restored = c.Etcd.Restored && all < c.Masters
	lost := up <= all/2 || up < min(2, c.Masters) && !c.Etcd.Restored
	if lost && !c.Etcd.NoQuorum && !c.isBeingDeleted() {
		c.Outages = append(c.Outages, fmt.Sprintf("only %d of the %d voting members of %s were up", up, all, c.InfraID))
	}
	if lost != c.Etcd.NoQuorum {
		c.Etcd.NoQuorum = lost
		c.Revision++
	}
	if lost {
		return false
	}
	c.revise(up)
	c.growEtcd()
	c.publishEtcd()
	return true
}

// RestoreQuorum does what an administrator does with bindata/etcd/quorum-restore.sh on a master: etcd goes on with that member alone.
func (w *World) RestoreQuorum(master string) {
	for _, c := range w.Clusters {
		if i := slices.IndexFunc(c.Etcd.Members, func(m Member) bool { return m.Name == master }); i >= 0 {
			c.Etcd.Members = []Member{c.Etcd.Members[i]}
			c.Etcd.Restored = true
			c.Revision++
		}
	}
}

// isBeingDeleted tells the end of a cluster from an outage: every member that is down has lost its VM.
func (c controllers) isBeingDeleted() bool {
	down := slices.DeleteFunc(slices.Clone(c.Etcd.Members), c.isUp)
	return len(down) > 0 && !slices.ContainsFunc(down, func(m Member) bool { return c.Guests[m.VM] != nil })
}

func (c controllers) addMember(g *Guest, learner bool) {
	member := Member{ID: rand.Uint64(), Name: g.Name, Address: c.nic(g).Primary().Address, VM: c.vm(g).Properties.VMID, Learner: learner, AddedAt: time.Now()}
	c.Etcd.Members = append(c.Etcd.Members, member)
	c.Revision++
}

// masterNodes returns the masters that have a Node.
func (c controllers) masterNodes() []*Guest {
	return slices.DeleteFunc(c.members(master), func(g *Guest) bool {
		return g.Phase < registered || c.Objects[objectKey("nodes", g.Name)] == nil
	})
}

// revise makes a revision for a new master, which has no etcd pod before that. With fewer than three healthy members it takes the
// override. The real operator also goes ahead while a node lacks the latest revision (pkg/operator/ceohelpers/bootstrap.go).
func (c controllers) revise(healthy int) {
	nodes, unsafe := c.masterNodes(), c.overrides()[unsafeEtcd] == true
	// A member's removal has left a revision waiting. With no new node to begin with, that restarts a survivor (library-go, installer_controller.go).
	if unsafe && len(nodes) == 2 && healthy == 2 && !c.Etcd.Restored {
		c.Outages = slices.Compact(append(c.Outages, "the override let the operator restart one of two members of "+c.InfraID))
	}
	for _, g := range nodes {
		vm := c.vm(g).Properties.VMID
		if !slices.Contains(c.Etcd.Revised, vm) && (healthy >= 3 || unsafe) {
			c.Etcd.Revised = append(c.Etcd.Revised, vm)
			c.Etcd.Revision++
			c.Etcd.RevisedAt = time.Now()
		}
	}
}

// overrides is nil unless the Etcd has some, even an empty map of them.
func (c *Cluster) overrides() map[string]any {
	etcd := load[struct {
		Spec struct{ UnsupportedConfigOverrides map[string]any }
	}](c, "etcds", "cluster")
	if etcd == nil {
		return nil
	}
	return etcd.Spec.UnsupportedConfigOverrides
}

// growEtcd adds a learner for a master whose pod waits to join, and promotes it. It does neither
// while a member is down (pkg/operator/clustermembercontroller/clustermembercontroller.go).
func (c controllers) growEtcd() {
	for i, m := range c.Etcd.Members {
		if !c.isUp(m) {
			return
		}
		if m.Learner && c.elapsed(m.AddedAt, memberStart) {
			c.Etcd.Members[i].Learner = false
			c.Revision++
		}
	}
	for _, g := range c.masterNodes() {
		isMember := slices.ContainsFunc(c.Etcd.Members, func(m Member) bool { return m.Name == g.Name })
		if !isMember && c.hasEtcdPod(g) && g.Phase == ready {
			c.addMember(g, true)
		}
	}
}

func (c controllers) hasEtcdPod(g *Guest) bool {
	return slices.Contains(c.Etcd.Revised, c.vm(g).Properties.VMID)
}

// isServing reports whether a master's member is up, and votes.
func (c controllers) isServing(g *Guest) bool {
	return slices.ContainsFunc(c.Etcd.Members, func(m Member) bool { return m.Name == g.Name && !m.Learner && c.isUp(m) })
}
