package provider

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

func TestADiffNamesTheFieldAndNotTheBlockAroundIt(t *testing.T) {
	inputs := func(secret string) resource.PropertyMap {
		return resource.NewPropertyMapFromMap(property.Map{"settings": property.Map{"same": "a", "a.key": secret}})
	}
	diff := describeChanges([]Change{{Path: "settings.a.key"}, {Thing: "Secret a/b.c"}}, inputs("old"), inputs("new"))
	assert.Equal(t, []string{`["Secret a/b.c"]`, `settings["a.key"]`}, slices.Sorted(maps.Keys(diff.GetDetailedDiff())))
	assert.Equal(t, []string{"settings", "Secret a/b.c"}, diff.GetDiffs())
}

func TestARefreshRecordsWhatDiffersUntilAnUpdate(t *testing.T) {
	looks := 0
	r := Typed[thing, None]{OnLook: func(context.Context, Step[thing, None]) ([]string, error) {
		looks++
		return []string{"Secret a/b"}, nil
	}}
	call := &Call{URN: urn, Inputs: property.Map{"name": "a"}, OldInputs: property.Map{"name": "a"}}
	read, err := r.Read(t.Context(), call)
	require.NoError(t, err)
	call.State = read.Outputs
	changes, err := r.Diff(t.Context(), call)
	require.NoError(t, err)
	assert.Equal(t, []Change{{Thing: "Secret a/b"}}, changes)
	assert.Equal(t, 1, looks)

	updated, err := r.Update(t.Context(), call)
	require.NoError(t, err)
	assert.Empty(t, updated.Outputs)
}
