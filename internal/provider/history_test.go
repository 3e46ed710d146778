package provider

import (
	"context"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// deletes returns a resource that records, for each Delete, whether it was known to be partial.
func deletes(partial *[]bool) Resource {
	return Typed[thing, None]{OnDelete: func(_ context.Context, step Step[thing, None]) error {
		*partial = append(*partial, step.Partial())
		return nil
	}}
}

func TestAReplacementThatCreatesFirstDoesNotDeleteWhatItTookOver(t *testing.T) {
	var partial []bool
	s := serve(t, deletes(&partial))
	_, err := s.Check(t.Context(), &pulumirpc.CheckRequest{Urn: urn})
	require.NoError(t, err)
	created, err := s.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn})
	require.NoError(t, err)

	_, err = s.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn, Id: created.GetId()})
	require.NoError(t, err)
	assert.Empty(t, partial)
	_, err = s.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn, Id: "another"})
	require.NoError(t, err)
	assert.Equal(t, []bool{true}, partial)
}

func TestOnlyAGuardedProgramsStateMakesADeletePartial(t *testing.T) {
	for _, guarded := range []bool{true, false} {
		var partial []bool
		up := serve(t, deletes(&partial))
		up.config.Guarded = guarded
		checked, err := up.Check(t.Context(), &pulumirpc.CheckRequest{Urn: urn, News: wire(t, resource.PropertyMap{"name": resource.NewProperty("a")})})
		require.NoError(t, err)
		refreshed, err := serve(t, deletes(&partial)).Read(t.Context(), &pulumirpc.ReadRequest{Urn: urn, Id: "thing", Inputs: checked.GetInputs()})
		require.NoError(t, err)

		_, err = serve(t, deletes(&partial)).Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn, Id: "thing", OldInputs: refreshed.GetInputs()})
		require.NoError(t, err)
		assert.Equal(t, []bool{guarded}, partial)
	}
}
