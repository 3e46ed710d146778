package rig

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/config"
)

// State returns the stack's resources, with their secrets still encrypted. The state must be valid, and at rest.
func (s *Stack) State() []apitype.ResourceV3 {
	s.test().Helper()
	data, err := s.Command("pulumi", "stack", "export").Output()
	require.NoError(s.test(), err)
	var exported struct{ Deployment apitype.DeploymentV3 }
	require.NoError(s.test(), json.Unmarshal(data, &exported))
	require.Empty(s.test(), exported.Deployment.PendingOperations)
	require.Nil(s.test(), exported.Deployment.Metadata.IntegrityErrorMetadata, "the engine has marked the state as invalid")
	return exported.Deployment.Resources
}

// inBackend returns a path in the backend's own folder.
func (s *Stack) inBackend(path ...string) string {
	const variable = "PULUMI_BACKEND_URL="
	i := slices.IndexFunc(s.Env, func(entry string) bool { return strings.HasPrefix(entry, variable+"file:") })
	backend, err := url.Parse(strings.TrimPrefix(s.Env[i], variable))
	require.NoError(s.test(), err)
	return filepath.Join(backend.Path, ".pulumi", filepath.Join(path...))
}

func (s *Stack) stateFile() string { return s.inBackend("stacks", config.Namespace, s.Name+".json") }

// Init leaves what `pulumi stack init` would, without the half second that that takes to derive a key.
func (s *Stack) Init() {
	s.test().Helper()
	empty := `{"version": 3, "checkpoint": {"stack": "organization/` + config.Namespace + "/" + s.Name + `"}}`
	require.NoError(s.test(), os.MkdirAll(filepath.Dir(s.stateFile()), 0o700))
	require.NoError(s.test(), os.WriteFile(s.inBackend("meta.yaml"), []byte("version: 1\n"), 0o600))
	require.NoError(s.test(), os.WriteFile(s.stateFile(), []byte(empty), 0o600))
}

// StateOnDisk returns the backend's own file, which is quicker than asking Pulumi.
func (s *Stack) StateOnDisk() json.RawMessage {
	s.test().Helper()
	data, err := os.ReadFile(s.stateFile())
	require.NoError(s.test(), err)
	return data
}

// URN returns that of the stack's resource with a type and a name.
func (s *Stack) URN(token, name string) string {
	s.test().Helper()
	for _, r := range s.State() {
		if string(r.Type) == token && r.URN.Name() == name {
			return string(r.URN)
		}
	}
	require.Failf(s.test(), "no such resource", "%s %s", token, name)
	return ""
}
