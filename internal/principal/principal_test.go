package principal

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text/texttest"
)

const subscription = "aaaaaaaa-0000-0000-0000-000000000001"

func resolve(t *testing.T, given Principal, env map[string]string, file []byte) (Principal, error) {
	home := t.TempDir()
	if file != nil {
		require.NoError(t, os.Mkdir(filepath.Join(home, ".azure"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, ".azure", "osServicePrincipal.json"), file, 0o600))
	}
	p, problems := Resolve(given, func(name string) string { return map[bool]string{true: home, false: env[name]}[name == "HOME"] })
	return p, problems.Err("here")
}

func TestThePrincipalFileInEveryForm(t *testing.T) {
	want := Principal{SubscriptionID: subscription, TenantID: "t", ClientID: "c", Secret: `s"$é`}
	for form, document := range map[string]string{
		"the installer's":   "{\n\"subscriptionId\": \"" + subscription + "\",\n\"tenantId\": \"T\", \"clientId\": \"c\", \"clientSecret\": \"s\\\"$é\\n\"}",
		"az's":              `{"appId": "c", "displayName": "x", "password": "s\"$é", "tenant": "t"}`,
		"az's and warnings": "WARNING: The output includes credentials\n" + `{"appId": "c", "password": "s\"$é", "tenant": "t"}`,
	} {
		for how, data := range texttest.Saves(document) {
			got, err := resolve(t, Principal{}, map[string]string{"ARM_SUBSCRIPTION_ID": "{AAAAAAAA-0000-0000-0000-000000000001}\n"}, data)
			require.NoError(t, err, "%s, %s", form, how)
			assert.Equal(t, want, got, "%s, %s", form, how)
		}
	}
}

func TestConfigBeatsTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	got, err := resolve(t, Principal{ClientID: "c", Secret: "config"},
		map[string]string{"ARM_CLIENT_SECRET": "env", "ARM_SUBSCRIPTION_ID": subscription}, []byte(`{"subscriptionId": "file", "tenantId": "file"}`))
	require.NoError(t, err)
	assert.Equal(t, Principal{SubscriptionID: subscription, TenantID: "file", ClientID: "c", Secret: "config"}, got)
}

func TestAnotherClientsSecretIsNeverTaken(t *testing.T) {
	_, err := resolve(t, Principal{SubscriptionID: subscription, ClientID: "ours"}, nil, []byte(`{"clientId": "theirs", "clientSecret": "s"}`))
	require.ErrorContains(t, err, "credentials.clientSecret: is required")
}

func TestABrokenFileIsOneProblem(t *testing.T) {
	_, err := resolve(t, Principal{}, nil, []byte(`{"clientSecret": “hunter2”}`))
	require.ErrorContains(t, err, "1 problem")
	require.ErrorContains(t, err, "curly quotes")
}

func FuzzParse(f *testing.F) {
	f.Add(`{"appId": "c", "password": "p"}`)
	f.Fuzz(func(t *testing.T, document string) {
		if p, err := Parse(document); err == nil {
			assert.Equal(t, p.Secret, p.tidy().Secret)
		}
	})
}
