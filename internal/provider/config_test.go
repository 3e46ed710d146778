package provider

import (
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/require"
)

func TestAPulumiThatGivesDeleteNoInputsIsRefused(t *testing.T) {
	s := serve(t, Typed[thing, None]{})
	_, err := s.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	require.ErrorContains(t, err, "this Pulumi is too old")
	_, err = s.Configure(t.Context(), &pulumirpc.ConfigureRequest{SendsOldInputsToDelete: true})
	require.NoError(t, err)
}
