package e2e

import (
	"encoding/json"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// operatorLogins lists the different "client:secret" pairs in the cluster's Secrets.
func operatorLogins(s *rig.Stack) (logins []string) {
	for _, secret := range rig.Objects[corev1.Secret](s.Stamp, "secrets/") {
		if client := string(secret.Data["azure_client_id"]); client != "" {
			logins = append(logins, client+":"+string(secret.Data["azure_client_secret"]))
		}
	}
	slices.Sort(logins)
	return slices.Compact(logins)
}

// forgetCASources makes the state one that does not say where the cluster's CAs came from, as an older release's.
func forgetCASources(t *testing.T, s *rig.Stack) {
	file := filepath.Join(t.TempDir(), "state.json")
	s.Run("stack", "export", "--file", file)
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	var export struct {
		Version    int                        `json:"version"`
		Deployment map[string]json.RawMessage `json:"deployment"`
	}
	require.NoError(t, json.Unmarshal(data, &export))
	var resources []map[string]any
	require.NoError(t, json.Unmarshal(export.Deployment["resources"], &resources))
	i := slices.IndexFunc(resources, func(r map[string]any) bool { return strings.HasSuffix(r["type"].(string), ":ClusterSettings") })
	require.Contains(t, resources[i]["outputs"], "cas")
	delete(resources[i]["outputs"].(map[string]any), "cas")
	delete(resources[i]["inputs"].(map[string]any)["settings"].(map[string]any), "stampCa")
	export.Deployment["resources"], err = json.Marshal(resources)
	require.NoError(t, err)
	data, err = json.Marshal(export)
	require.NoError(t, err)
	s.Run("stack", "import", "--file", rig.WriteFile(t, "state.json", data))
}

func TestAColleaguesEnvironmentLeavesTheClusterAsItIs(t *testing.T) {
	t.Parallel()
	if !publicCAWorks {
		t.Skip("Go reads SSL_CERT_FILE only on Linux")
	}
	const settings = "**ClusterSettings::*"
	s := rig.NewStack(t, emulator.Options{}, "workers: null")
	s.Up()
	owner, first := slices.Clone(s.Env), s.Principal(emulator.ClientID)
	pair := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("colleague"), Client: true, Lifetime: time.Hour, RSA: true})
	block, _ := pem.Decode(pair.Cert)
	s.SetPrincipal("colleague", emulator.Principal{Secret: "colleagues-secret", Certificate: block.Bytes, Grants: first.Grants})
	// The colleague has a principal of their own, and trusts the stamp through their system.
	colleague := slices.Concat(owner, []string{"ARM_CLIENT_ID=colleague", "ARM_CLIENT_SECRET=colleagues-secret", "STAMP_CA_FILE=", "SSL_CERT_FILE=" + s.CAFile()})

	onNodes := func() []string {
		return []string{object(s, "configmaps/openshift-config/user-ca-bundle"), object(s, "proxies/"), s.Guest(infra + "-master-0").Config}
	}
	installed := onNodes()
	requireKept := func(t *testing.T, output string) {
		t.Helper()
		assert.Contains(t, output, "keep client "+emulator.ClientID+", although this machine's environment names colleague; to change it, set credentials.cluster")
		assert.Regexp(t, `goes on trusting .* set stamp.caBundle or stamp.caBundleFile`, output)
		require.Equal(t, []string{emulator.ClientID + ":" + first.Secret}, operatorLogins(s))
		require.Equal(t, installed, onNodes())
	}

	s.Step(t, "another principal and a missing CA change nothing", func(t *testing.T) {
		forgetCASources(t, s)
		s.Env = colleague
		s.Edit(oneWorker)
		requireKept(t, s.Run("preview"))
		requireKept(t, s.Up("--refresh"))
		s.RequireHealthy("worker-0")
	})

	s.Step(t, "the owner's refresh finds no change", func(t *testing.T) {
		// The state now has the colleague's provider config, without a CA.
		s.Env = owner
		assert.NotContains(t, s.Run("refresh", "--skip-preview", "--expect-no-changes"), "keep client")
	})

	s.Step(t, "a certificate and another CA change nothing, even in a forced replacement", func(t *testing.T) {
		otherCA := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("other CA"), Lifetime: time.Hour})
		s.Env = slices.Concat(colleague, []string{
			"ARM_CLIENT_SECRET=", "ARM_CLIENT_CERTIFICATE_PATH=" + rig.WriteFile(t, "colleague.pem", slices.Concat(pair.Cert, pair.Key)),
			"STAMP_CA_FILE=" + rig.WriteFile(t, "other.pem", otherCA.Cert),
		})
		preview, update, _ := strings.Cut(s.Run("up", "--replace", settings), "Updating (dev)")
		requireKept(t, preview)
		requireKept(t, update)
		assert.Contains(t, update, `the cluster is not given "CN=other CA"`)
	})

	s.Step(t, "the stack file can ask for the principal", func(t *testing.T) {
		s.Env = colleague
		s.Edit(`credentials: {clientId: colleague}`)
		assert.Contains(t, s.Up(), "change from client "+emulator.ClientID+" to client colleague")
		require.Equal(t, []string{"colleague:colleagues-secret"}, operatorLogins(s))
	})

	s.Step(t, "the cluster keeps it when the key is removed", func(t *testing.T) {
		// Without the key the stack file names no principal, and the cluster keeps the one that it has.
		s.Env = owner
		s.Edit(`credentials: null`)
		assert.Contains(t, s.Up(), "keep client colleague")
		require.Equal(t, []string{"colleague:colleagues-secret"}, operatorLogins(s))
	})

	s.Step(t, "a new secret for the same principal rotates", func(t *testing.T) {
		s.SetPrincipal("colleague", emulator.Principal{Secret: "colleagues-next", Grants: first.Grants})
		s.Env = slices.Concat(colleague, []string{"ARM_CLIENT_SECRET=colleagues-next"})
		assert.Contains(t, s.Up(), "stay with client colleague, and get a new secret")
		assert.Equal(t, []string{"colleague:colleagues-next"}, operatorLogins(s))
		assert.Equal(t, installed, onNodes())
		s.RequireHealthy("worker-0")
		for _, secret := range []string{first.Secret, "colleagues-secret", "colleagues-next"} {
			assert.NotContains(t, s.Transcript, secret)
		}
	})
}
