package masters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
)

// Etcd is the steps on a cluster's members. It needs no stamp.
type Etcd struct {
	API *cluster.Client
	// Masters names them all.
	Masters []string
}

func (p ControlPlane) etcd() Etcd { return Etcd{API: p.API, Masters: p.Cluster.Masters()} }

// others leaves one master out. Its pod may not answer for a minute, or answer for a member that etcd has dropped.
func (e Etcd) others(name string) []string {
	return slices.DeleteFunc(slices.Clone(e.Masters), func(other string) bool { return other == name })
}

// memberOf returns a master's member, or nil.
func memberOf(members []cluster.Member, name string) *cluster.Member {
	i := slices.IndexFunc(members, func(m cluster.Member) bool { return m.Name == name })
	if i < 0 {
		return nil
	}
	return &members[i]
}

// allServe fails unless each of some masters has a healthy member that votes.
func allServe(members []cluster.Member, masters []string) error {
	for _, name := range masters {
		switch member := memberOf(members, name); {
		case member == nil:
			return fmt.Errorf("%s is no member of etcd", name)
		case member.Learner:
			return fmt.Errorf("the etcd member on %s is still a learner", name)
		case !member.Healthy:
			return fmt.Errorf("the etcd member on %s is unhealthy", name)
		}
	}
	return nil
}

// isWhole fails unless etcd is just these masters' members, all healthy.
func isWhole(members []cluster.Member, masters []string) error {
	if err := allServe(members, masters); err != nil {
		return err
	}
	if len(members) != len(masters) {
		return fmt.Errorf("etcd has %d members, and the cluster has %d masters", len(members), len(masters))
	}
	return nil
}

// Whole returns nil if every master has a healthy member that votes. It does not ask through the named one.
func (e Etcd) Whole(ctx context.Context, notThrough string) error {
	members, err := e.API.Members(ctx, e.others(notThrough))
	if err != nil {
		return err
	}
	return isWhole(members, e.Masters)
}

// CanSpare returns nil if etcd keeps its quorum without a master, and the operator is restarting no member.
func (e Etcd) CanSpare(ctx context.Context, name string) error {
	if err := e.API.EtcdRolledOut(ctx); err != nil {
		return err
	}
	members, err := e.API.Members(ctx, e.others(name))
	if err != nil {
		return err
	}
	return allServe(members, e.others(name))
}

// othersServe fails unless every member that is not excepted is healthy, and votes. After a restore, etcd has only one.
func othersServe(members []cluster.Member, isExcepted func(cluster.Member) bool) (others []string, _ error) {
	for _, m := range members {
		if !isExcepted(m) {
			others = append(others, cmp.Or(m.Name, m.Address))
		}
	}
	if len(others) == 0 {
		return nil, errors.New("etcd has no other member")
	}
	return others, allServe(members, others)
}

// Joined returns nil once a master's member votes, and every member is healthy.
func (e Etcd) Joined(ctx context.Context, name string) error {
	members, err := e.API.Members(ctx, e.others(name))
	if err != nil {
		return err
	}
	_, err = othersServe(members, func(m cluster.Member) bool { return m.Name == name })
	return cmp.Or(allServe(members, []string{name}), err)
}

// Remove takes one step towards an etcd without a master's member, and returns nil once it has none.
// The address serves for a member that was added and never started, and so has no name.
func (e Etcd) Remove(ctx context.Context, name, address string) error {
	members, err := e.API.Members(ctx, e.others(name))
	if err != nil {
		return err
	}
	isIt := func(m cluster.Member) bool { return m.Name == name || m.Name == "" && m.Address == address }
	others, err := othersServe(members, isIt)
	switch i := slices.IndexFunc(members, isIt); {
	case err != nil || i < 0:
		return err
	case members[i].Serves():
		return errors.New("its member is healthy")
	default:
		return cmp.Or(e.API.RemoveMember(ctx, others[0], members[i]), errors.New("etcd has been asked"))
	}
}
