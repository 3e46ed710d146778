package soak

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func newControlPlane(t *testing.T, profile arm.Profile) *killable {
	k := &killable{t: t}
	k.Stack = rig.NewStack(t, emulator.Options{Profile: profile, Middleware: k.saboteur.Middleware}, "workers: null")
	k.Up()
	return k
}

func TestAKillDuringAResize(t *testing.T) {
	t.Parallel()
	for name, setBack := range map[string]bool{"and the run is resumed": false, "and the size is set back": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !setBack {
				wholeSoak(t)
			}
			s := newControlPlane(t, arm.Profile{ResizeNeedsDeallocation: setBack})
			vms := incarnations(s.Stack)
			size, other := spec.DefaultMasterSize, "Standard_DS13_v2"
			// The sample's is the one that stops the second master.
			atEachWrite(t, s, []int{15}, func(t *testing.T, write int) bool {
				unpin(s.Stack)
				s.Edit("controlPlane: {vmSize: " + other + "}")
				killed := s.killUp(write)
				if !setBack || !killed {
					size, other = other, size
				}
				s.Edit("controlPlane: {vmSize: " + size + "}")
				s.Up()
				s.RequireMastersAtWork()
				assert.Equal(t, []string{size, size, size}, s.MasterSizes())
				assert.Equal(t, vms, incarnations(s.Stack))
				return killed
			})
		})
	}
}

// unpin has every round begin as the first did.
func unpin(s *rig.Stack) {
	for _, nic := range rig.All[*arm.NIC](s.Stamp) {
		nic.Primary().Allocation = "Dynamic"
		s.Seed(nic.ID, nic)
	}
}

func TestAKillDuringARebuild(t *testing.T) {
	t.Parallel()
	for name, gone := range map[string]bool{"of a dead master": false, "of one that is gone": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if gone {
				wholeSoak(t)
			}
			s := newControlPlane(t, arm.Profile{})
			// The sample's is the one that sets the override.
			atEachWrite(t, s, []int{overrideWrite}, func(t *testing.T, write int) bool {
				lost, before := rig.Machines()[write%3], incarnations(s.Stack)
				if gone {
					s.Remove(rig.ID(rig.Infra+"-rg", arm.TypeVM, lost))
				} else {
					s.Hang(lost)
				}
				s.Edit(fmt.Sprintf("controlPlane: {rebuild: [%d]}", write%3))
				killed := s.killUp(write)
				assert.True(t, gone || write != overrideWrite || s.QuorumGuardLifted(), "the sample must leave the override behind")
				made := incarnations(s.Stack)[lost]
				s.Up()
				s.RequireMastersAtWork()
				after := incarnations(s.Stack)
				assert.NotEqual(t, before[lost], after[lost])
				assert.Contains(t, []string{"", before[lost], after[lost]}, made, "a new VM is made once")
				before[lost] = after[lost]
				assert.Equal(t, before, after, "the others are untouched")
				s.Edit("controlPlane: null")
				s.Up()
				return killed
			})
		})
	}
}

const overrideWrite = 16
