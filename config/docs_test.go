package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/tests/keylist"
)

func TestTheManualListsEveryKeyAndNoOther(t *testing.T) {
	manual, err := os.ReadFile("../docs/configuration.md")
	require.NoError(t, err)
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\S+\\.\\S+)` \\|").FindAllStringSubmatch(string(manual), -1) {
		documented = append(documented, row[1])
	}
	assert.ElementsMatch(t, keylist.Keys[Config](), documented)
}

func TestEveryExampleLoads(t *testing.T) {
	folder, err := filepath.Abs("../docs/examples")
	require.NoError(t, err)
	examples, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.NotEmpty(t, examples)

	t.Chdir(t.TempDir())
	for name, data := range map[string][]byte{
		"ca.pem":                         certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ca"), Lifetime: certs.TenYears}).Cert,
		"pull-secret.json":               []byte(pullSecret),
		"rhcos-azurestack.x86_64.vhd.gz": {0x1f, 0x8b},
	} {
		require.NoError(t, os.WriteFile(name, data, 0o600))
	}
	env := map[string]string{"ARM_SUBSCRIPTION_ID": "00000000-0000-0000-0000-000000000001", "ARM_CLIENT_ID": "c", "ARM_CLIENT_SECRET": "hunter2"}
	for _, example := range examples {
		t.Run(example.Name(), func(t *testing.T) {
			document, err := os.ReadFile(filepath.Join(folder, example.Name()))
			require.NoError(t, err)
			var stack struct{ Config map[string]json.RawMessage }
			require.NoError(t, yaml.UnmarshalStrict(document, &stack))
			values := map[string]string{}
			for key, value := range stack.Config {
				values[strings.TrimPrefix(key, Namespace+":")] = string(value)
			}
			cfg, err := Load(Source{
				Values:      values,
				Getenv:      func(name string) string { return env[name] },
				HoldsSecret: func(string) bool { return false },
			})
			require.NoError(t, err)
			assert.Empty(t, cfg.Warnings)
			assert.Equal(t, "prod.example.com", cfg.Cluster.Domain())
		})
	}
}
