package stamp_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func stored(s *rig.Stamp, id string) (r arm.Resource) {
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) { r = arm.Clone(arm.Get[arm.Resource](cloud, id)) })
	return r
}

func withoutETags(t *testing.T, r arm.Resource) string {
	data, err := json.Marshal(r)
	require.NoError(t, err)
	return regexp.MustCompile(`"etag":"W/\\"[^"]*""`).ReplaceAllString(string(data), "")
}

func TestEditingTagsChangesNothingElse(t *testing.T) {
	s := rig.Start(t, emulator.Options{})
	c := s.Client()
	zone := s.SeedZone("rg", "example.test")
	s.SeedDecoys("rg", "c1", "")
	for _, id := range s.Inventory() {
		if id == zone+"/A/www" {
			continue
		}
		before := stored(s, id)
		require.NoError(t, c.EditTags(t.Context(), id, stamp.Tags{"Kept": "1", "gone": "1"}))
		require.NoError(t, c.EditTags(t.Context(), id, stamp.Tags{"kept": "2"}, "GONE"))
		assert.Equal(t, "2", stored(s, id).Meta().Tags["Kept"], id)
		assert.Empty(t, s.WritesDuring(func() { require.NoError(t, c.EditTags(t.Context(), id, stamp.Tags{"kept": "2"}, "gone")) }))

		require.NoError(t, c.EditTags(t.Context(), id, nil, "kept"))
		assert.Equal(t, withoutETags(t, before), withoutETags(t, stored(s, id)))
	}
	assert.Contains(t, s.Inventory(), zone+"/A/www")
}

func TestEditingTagsKeepsOneThatCameBetweenTheReadAndTheWrite(t *testing.T) {
	id := rig.ID("rg", arm.TypeVNet, "net")
	var s *rig.Stamp
	var raced atomic.Bool
	s = rig.Start(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPatch && !raced.Swap(true) {
				vnet := stored(s, id)
				vnet.Meta().Tags = map[string]string{"theirs": "1"}
				s.Seed(id, vnet)
			}
			next.ServeHTTP(w, r)
		})
	}})
	s.Seed(id, rig.VNet("10.0.0.0/24"))
	require.NoError(t, s.Client().EditTags(t.Context(), id, stamp.Tags{"ours": "1"}))
	assert.Equal(t, map[string]string{"theirs": "1", "ours": "1"}, stored(s, id).Meta().Tags)
}

func TestEditingTagsRepeatsAWriteWhoseOperationFailed(t *testing.T) {
	var failed atomic.Bool
	s := rig.Start(t, emulator.Options{FailOperation: func(string) bool { return !failed.Swap(true) }})
	id := rig.ID("rg", arm.TypeDisk, "d")
	s.Seed(id, rig.Disk("Empty", nil))
	require.NoError(t, s.Client().EditTags(t.Context(), id, stamp.Tags{"ours": "1"}))
	assert.Equal(t, arm.Succeeded, rig.Named[*arm.Disk](s, "d").Properties.ProvisioningState)
}

func TestAStampPatchesOnlyWhatItsAPIAllows(t *testing.T) {
	s := rig.Start(t, emulator.Options{})
	c := s.Client()
	vnet := rig.ID("rg", arm.TypeVNet, "net")
	s.Seed(vnet, rig.VNet("10.0.0.0/24"))
	err := c.Patch(t.Context(), vnet, body(t, `properties: {subnets: []}`), stamp.Precondition{})
	assert.True(t, stamp.HasCode(err, "InvalidRequestContent"), err)
	err = c.Patch(t.Context(), s.SeedZone("rg", "example.test"), body(t, `tags: {}`), stamp.Precondition{})
	assert.True(t, stamp.HasStatus(err, http.StatusMethodNotAllowed), err)
}

func TestASuccessorOfTheSameNameHasAnotherSerial(t *testing.T) {
	s := rig.Start(t, emulator.Options{})
	for id, r := range map[string]arm.Resource{
		rig.ID("rg", arm.TypeVNet, "net"):        rig.VNet("10.0.0.0/24"),
		rig.ID("rg", arm.TypeDisk, "d"):          rig.Disk("Empty", nil),
		rig.ID("rg", arm.TypeAccount, "account"): rig.Account(nil),
	} {
		s.Seed(id, r)
		first := stored(s, id)
		s.Remove(id)
		s.Seed(id, arm.Clone(first))
		assert.NotEqual(t, arm.Serial(first), arm.Serial(stored(s, id)), id)
	}
}
