package rig

import (
	"slices"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
)

// TakeOutages returns each time that etcd has lost its quorum. Any that a test does not take fails it.
func (s *Stamp) TakeOutages() (outages []string) {
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		outages = world.Outages
		world.Outages = nil
	})
	return outages
}

// Voters names the voting members of etcd.
func (s *Stamp) Voters() (names []string) {
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		for _, c := range world.Clusters {
			for _, m := range c.Etcd.Members {
				if !m.Learner && world.Guests[m.VM] != nil {
					names = append(names, m.Name)
				}
			}
		}
	})
	slices.Sort(names)
	return names
}

// SetPower switches a VM on or off behind Pulumi's back.
func (s *Stamp) SetPower(name, state string) {
	id := Named[*arm.VM](s, name).ID
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) { cloud.SetPower(arm.Get[*arm.VM](cloud, id), state) })
}

// Hang has a node stop working while its VM runs.
func (s *Stamp) Hang(name string) {
	s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.Hang(name) })
}

// SetMemory changes how much the hosts have for VMs. Zero is no limit.
func (s *Stamp) SetMemory(gib int) {
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) { cloud.SetMemory(gib) })
}

// MasterSizes lists the masters' sizes, in their order.
func (s *Stamp) MasterSizes() (sizes []string) {
	for _, name := range Machines() {
		sizes = append(sizes, Named[*arm.VM](s, name).Properties.HardwareProfile.VMSize)
	}
	return sizes
}

// QuorumGuardLifted reports whether the Etcd has any override, even an empty one.
func (s *Stamp) QuorumGuardLifted() bool {
	return Object[operatorv1.Etcd](s, "etcds/cluster").Spec.UnsupportedConfigOverrides.Raw != nil
}

// RequireMastersAtWork asserts three voting members on nodes that are Ready and not cordoned, under their quorum guard.
func (s *Stamp) RequireMastersAtWork() {
	t := s.test()
	t.Helper()
	require.Equal(t, Machines(), s.Voters())
	require.Subset(t, s.ReadyNodes(), Machines())
	require.False(t, s.QuorumGuardLifted())
	require.EqualValues(t, 1, Object[policyv1.PodDisruptionBudget](s, "poddisruptionbudgets/openshift-etcd/").Status.DisruptionsAllowed, "each master has its guard")
}
