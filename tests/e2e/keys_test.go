package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/keylist"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// keyCase changes some keys that belong together.
type keyCase struct {
	// keys has blanks between them, and edit is merged into the stack file.
	keys, edit string
	// says is a part of the refusal or of the warning.
	says string
	// found is a text that the change puts in a place: the cluster's objects under a prefix, onStamp, or inState.
	where, found string
}

// Places that a change can be looked for in, beside the cluster. A key that only steers this program is applied once its resources have it.
const (
	onStamp = "the stamp"
	inState = "the state"
)

// keyBatch is cases that one run can show.
type keyBatch struct {
	name    string
	refused bool
	cases   []keyCase
}

func TestAChangeToAnyKeyIsAppliedRefusedOrWarnedOf(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{Quotas: map[string]int{arm.QuotaCores: 100}}}, oneWorker)
	batches := append(refusedKeys(), changedKeys(t, s)...)
	var covered []string
	for _, batch := range batches {
		for _, c := range batch.cases {
			covered = append(covered, strings.Fields(c.keys)...)
		}
	}
	require.ElementsMatch(t, keylist.Keys[config.Config](), covered, "each key needs one case")

	s.Up()
	for _, batch := range batches {
		s.Step(t, batch.name, func(t *testing.T) {
			if batch.refused {
				requireRefused(t, s, batch.cases)
			} else {
				requireTaken(t, s, batch.cases)
			}
		})
	}
	s.RequireNoDrift()
}

func requireRefused(t *testing.T, s *rig.Stack, cases []keyCase) {
	defer s.SetBack()()
	for _, c := range cases {
		s.Edit(c.edit)
	}
	report := s.Fail("preview")
	for _, c := range cases {
		assert.Contains(t, report, c.says, c.keys)
		assert.NotEmpty(t, c.says, c.keys)
	}
	assert.NotContains(t, report, "resource monitor shut down", "the program adds nothing to the engine's error")
}

func requireTaken(t *testing.T, s *rig.Stack, cases []keyCase) {
	for _, c := range cases {
		if c.found != "" {
			// Unlike NotContains, this does not print the whole place.
			already := strings.Contains(placeText(t, s, c.where), c.found)
			assert.False(t, already, "%s: %s has %q before the change", c.keys, c.where, c.found)
		}
		s.Edit(c.edit)
	}
	output := s.Up()
	places := map[string]string{}
	for _, c := range cases {
		require.NotEmpty(t, c.says+c.found, c.keys)
		assert.Contains(t, output, c.says, c.keys)
		if c.found == "" {
			continue
		}
		if places[c.where] == "" {
			places[c.where] = placeText(t, s, c.where)
		}
		arrived := strings.Contains(places[c.where], c.found)
		assert.True(t, arrived, "%s: %s lacks %q", c.keys, c.where, c.found)
	}
}

// placeText decodes what is in base64, so that a test can look for the plain value.
func placeText(t *testing.T, s *rig.Stack, where string) string {
	var found any
	switch where {
	case inState:
		found = s.StateOnDisk()
	case onStamp:
		found = rig.All[arm.Resource](s.Stamp)
	default:
		found = rig.Objects[json.RawMessage](s.Stamp, where)
	}
	text, err := json.Marshal(found)
	require.NoError(t, err)
	return string(text) + rig.Decoded(string(text))
}
