package intent

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

func login(tenant, client, secret string) manifest.Login {
	return manifest.Login{TenantID: tenant, ClientID: client, Secret: secret}
}

func TestWhatAnOperatorSignsInWith(t *testing.T) {
	live := login("home", "alice", "hunter1")
	for name, tc := range map[string]struct {
		secret Secret
		want   manifest.Login
		notes  []string
	}{
		"the same login is no news": {secret: Secret{Offered: live}, want: live},
		"another client in the environment changes neither the ID nor the secret": {
			secret: Secret{Offered: login("home", "bob", "hunter2")}, want: live,
			notes: []string{"keep client alice, although this machine's environment names bob; to change it, set credentials.cluster"},
		},
		"another client in the stack file is applied": {
			secret: Secret{Offered: login("home", "bob", "hunter2"), ClientStated: true}, want: login("home", "bob", "hunter2"),
			notes: []string{"change from client alice to client bob"},
		},
		"a new secret rotates, however the environment spells the client": {
			secret: Secret{Offered: login("home", "ALICE", "hunter2")}, want: login("home", "alice", "hunter2"),
			notes: []string{"stay with client alice, and get a new secret"},
		},
		"a deployer with only a certificate leaves the secret": {secret: Secret{Offered: login("home", "alice", "")}, want: live},
		"a new client never gets the old one's secret": {
			secret: Secret{Offered: login("home", "bob", ""), ClientStated: true}, want: login("home", "bob", ""),
			notes: []string{"change from client alice to client bob"},
		},
		"another tenant in the environment is not applied, and does not stop a rotation": {
			secret: Secret{Offered: login("home.example", "alice", "hunter2")}, want: login("home", "alice", "hunter2"),
			notes: []string{"keep tenant home, although this machine's environment names home.example; to change it, set credentials.tenantId", "new secret"},
		},
		"a tenant in the stack file is applied, and lets no client in": {
			secret: Secret{Offered: login("away", "bob", "hunter2"), TenantStated: true}, want: login("away", "alice", "hunter1"),
			notes: []string{"keep client alice", "stay with client alice, and change from tenant home to tenant away"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tc.secret.Operator, tc.secret.Live = "ingress", live
			logins, notes := Logins([]Secret{tc.secret})
			assert.Equal(t, []manifest.Login{tc.want}, logins)
			requireNotes(t, tc.notes, notes)
			assert.NotContains(t, strings.Join(notes, "\n"), "hunter")
		})
	}
}

func TestALostSecretGetsTheLoginOfTheOthers(t *testing.T) {
	alice, bob, own := login("home", "alice", "a"), login("home", "bob", "b"), login("home", "own", "o")
	logins, notes := Logins([]Secret{
		{Operator: "ingress", Offered: own, Live: own, ClientStated: true},
		{Operator: "network", Offered: bob},
		{Operator: "storage", Offered: bob, Live: alice},
		{Operator: "storage", Offered: bob, Live: alice},
	})
	assert.Equal(t, []manifest.Login{own, alice, alice, alice}, logins)
	requireNotes(t, []string{"(network, storage) keep client alice", "(network) are missing, and get client alice"}, notes)
}

func requireNotes(t *testing.T, want, notes []string) {
	t.Helper()
	require.Len(t, notes, len(want))
	for i, part := range want {
		assert.Contains(t, notes[i], part)
	}
}
