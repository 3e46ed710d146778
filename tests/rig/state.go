package rig

import (
	"encoding/json"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/require"
)

// State returns the stack's resources, with their secrets still encrypted. The state must be valid, and at rest.
func (s *Stack) State() []apitype.ResourceV3 {
	s.t.Helper()
	data, err := s.Command("pulumi", "stack", "export").Output()
	require.NoError(s.t, err)
	var exported struct{ Deployment apitype.DeploymentV3 }
	require.NoError(s.t, json.Unmarshal(data, &exported))
	require.Empty(s.t, exported.Deployment.PendingOperations)
	require.Nil(s.t, exported.Deployment.Metadata.IntegrityErrorMetadata, "the engine has marked the state as invalid")
	return exported.Deployment.Resources
}
