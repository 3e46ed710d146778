package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// sequence is one cluster's seeded life.
type sequence struct {
	*rig.Stack
	t        *testing.T
	dice     *rand.Rand
	saboteur rig.Saboteur
	knobs    []knob
	// file is the stack file's choice for each knob, and former the one before the last edit.
	file, former []int
	others       others
}

func TestAnySequenceEndsAsAFreshInstallWould(t *testing.T) {
	t.Parallel()
	for seed := range count("SOAK_SEQUENCES", 1) {
		t.Run(fmt.Sprint("seed ", seed+1), func(t *testing.T) {
			t.Parallel()
			// Both stamps have the same CA and principal, since they begin as one.
			lived, fresh := t.TempDir(), t.TempDir()
			profile := arm.Profile{Quotas: map[string]int{arm.QuotaCores: 100}}
			blank, err := emulator.Start(emulator.Options{Dir: lived})
			require.NoError(t, err)
			require.NoError(t, blank.Close())
			require.NoError(t, os.CopyFS(fresh, os.DirFS(lived)))

			s := &sequence{t: t, dice: rand.New(rand.NewPCG(uint64(seed), 13)), knobs: newKnobs(t)}
			s.Stack = rig.NewStack(t, emulator.Options{Dir: lived, Profile: profile, Middleware: s.saboteur.Middleware}, sequenceFile)
			s.live(count("SOAK_STEPS", 4))

			twin := rig.NewStack(t, emulator.Options{Dir: fresh, Profile: profile}, sequenceFile)
			s.write(twin)
			twin.Up()
			managed(t, s.Stack, s.others).assertEqual(t, managed(t, twin, others{}))
			s.others.requireIntact(t, s.Stack)
			s.RequireNoDrift()
		})
	}
}

func (s *sequence) live(steps int) {
	s.file = make([]int, len(s.knobs))
	s.edit()
	s.former = s.file
	s.Up()
	for range steps {
		switch step := []string{"edit", "revert", "fault", "kill", "by hand"}[s.dice.IntN(5)]; step {
		case "edit":
			s.edit()
			s.Up()
		case "revert":
			s.file, s.former = s.former, s.file
			s.write(s.Stack)
			s.t.Log("revert to", s.file)
			s.Up()
		case "fault":
			s.edit()
			write := s.someWrite()
			s.t.Log("fault at write", write, s.saboteur.Fail(s.Stack, rig.AtWrite(write)))
		case "kill":
			s.edit()
			write := s.someWrite()
			s.t.Log("kill at write", write, s.saboteur.Kill(s.Stack, "up", rig.AtWrite(write)))
		default:
			s.changeByHand()
		}
	}
	// Only a count that was set in the cluster needs a refresh.
	if s.others.rescaled {
		s.Up("--refresh")
	} else {
		s.Up()
	}
}

// someWrite favours the first few, since most edits take no more.
func (s *sequence) someWrite() int { return 1 + s.dice.IntN(1+s.dice.IntN(16)) }

// edit turns a few knobs at once, as a pull request would.
func (s *sequence) edit() {
	s.former, s.file = s.file, slices.Clone(s.file)
	for range 3 {
		i := s.dice.IntN(len(s.knobs))
		s.file[i] = (s.file[i] + 1 + s.dice.IntN(len(s.knobs[i])-1)) % len(s.knobs[i])
	}
	s.write(s.Stack)
	s.t.Log("edit to", s.file)
}

func (s *sequence) write(stack *rig.Stack) {
	for i, choice := range s.file {
		// The first choice removes what another has merged in.
		stack.Edit(s.knobs[i][0])
		stack.Edit(s.knobs[i][choice])
	}
}
