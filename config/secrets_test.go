package config

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
)

func TestTheManualListsTheKeysThatCanHoldASecret(t *testing.T) {
	manual, err := os.ReadFile("../docs/configuration.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(manual), "\n## Secrets\n")
	section, _, _ = strings.Cut(section, "\n#")
	parts := map[string]SecretPart{
		"The whole value":                   SecretValue,
		"What the file or folder holds":     SecretFile,
		"The URL's login and query":         SecretInURL,
		"None: a login or query is refused": SecretRefused,
	}
	var documented []SecretKey
	for _, row := range regexp.MustCompile("(?m)^\\| (.+) \\| (`.+`) \\|$").FindAllStringSubmatch(section, -1) {
		for key := range strings.SplitSeq(row[2], ", ") {
			documented = append(documented, SecretKey{Path: strings.Trim(key, "`"), Part: parts[row[1]]})
		}
	}
	assert.Equal(t, SecretKeys(), documented)
}

// stringKeys lists the path of every string below a type, as a SecretKey writes it.
func stringKeys(path string, t reflect.Type) (paths []string) {
	switch t.Kind() {
	case reflect.Pointer:
		return stringKeys(path, t.Elem())
	case reflect.Slice:
		return stringKeys(path+"[]", t.Elem())
	case reflect.Map:
		return stringKeys(path+".*", t.Elem())
	case reflect.String:
		return []string{strings.TrimPrefix(path, ".")}
	case reflect.Struct:
		for _, field := range fieldsOf(t) {
			paths = append(paths, stringKeys(path+"."+field.Tag.Get("json"), field.Type)...)
		}
	}
	return paths
}

// editFor returns an edit that sets one key, and the path by which a problem would name it.
func editFor(t *testing.T, key, value string) (edit, path string) {
	key = strings.ReplaceAll(key, "*", "ingress")
	var tree any = value
	for _, name := range slices.Backward(strings.Split(key, ".")) {
		name, isList := strings.CutSuffix(name, "[]")
		if isList {
			tree = []any{tree}
		}
		tree = map[string]any{name: tree}
	}
	document, err := json.Marshal(tree)
	require.NoError(t, err)
	return string(document), strings.ReplaceAll(key, "[]", "[0]")
}

// accepts reports whether Load has nothing against a value of one key, whatever it says of the others.
func accepts(t *testing.T, key, value string) bool {
	edit, path := editFor(t, key, value)
	_, err := load(t, edit)
	report, failed := errors.AsType[*problem.Error](err)
	if !failed {
		require.NoError(t, err)
		return true
	}
	assert.NotContains(t, err.Error(), "hunter2", key)
	list, _, _ := strings.Cut(path, "[0]")
	return !report.Problems.Covers(path) && !report.Problems.Covers(list)
}

func TestEveryKeyThatTakesAURLIsInTheListAndNoErrorQuotesItsSecret(t *testing.T) {
	// These take any text, and nothing reads it as an address.
	freeText := []string{
		"credentials.tenantId", "credentials.clientId", "credentials.cluster.clientId", "credentials.operators.*.clientId",
		"cluster.installer", "cluster.tags.*", "cluster.secrets[].type",
		"network.existing.virtualNetwork", "network.existing.masterSubnet", "network.existing.workerSubnet",
		"workers[].taints[].value", // it is checked only beside a key
	}
	urls := []string{
		"https://management.east.stamp.test", "http://host.test:3128", "https://host.test/a/b.vhd",
		"https://user:hunter2@host.test/a.vhd", "http://hunter2@host.test", "https://host.test/a.vhd?token=hunter2",
	}
	keys := stringKeys("", reflect.TypeFor[Config]())
	var listed []string
	for _, key := range SecretKeys() {
		listed = append(listed, key.Path)
	}
	require.Subset(t, keys, slices.Concat(listed, freeText))
	for _, key := range keys {
		for _, url := range urls {
			if accepts(t, key, url) && !slices.Contains(freeText, key) {
				assert.Contains(t, listed, key, "it takes %s, so add it to SecretKeys", url)
			}
		}
	}
}

func TestAKeyWithNoUseForASecretRefusesOne(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for _, key := range SecretKeys() {
		if key.Part != SecretRefused {
			continue
		}
		for _, value := range []string{
			"https://user:hunter2@management.east.stamp.test", "https://management.east.stamp.test?sig=hunter2",
			"user:hunter2@registry.test/release", "user:hunter2@registry.test/release" + digest,
		} {
			assert.False(t, accepts(t, key.Path, value), "%s takes %s", key.Path, value)
		}
	}
}

func TestASecretThatIsSurelyPlainTextDrawsAWarning(t *testing.T) {
	const urls = `
image: {source: "https://host.test/a.vhd?sig=hunter2"}
cluster: {apiProxy: "socks5://me:hunter2@jump.test", proxy: {httpProxy: "http://proxy.test:3128"}}
credentials: {operators: {ingress: {clientId: a, clientSecret: hunter2}}}`
	for name, tc := range map[string]struct {
		edits           string
		encrypted, want []string
	}{
		"nothing is encrypted": {edits: urls, want: []string{
			"credentials.clientSecret", "credentials.operators.ingress.clientSecret", "cluster.pullSecret", "image.source", "cluster.apiProxy",
		}},
		"Pulumi cannot tell of a key beside an encrypted one": {edits: urls, encrypted: []string{"credentials", "cluster"}, want: []string{"image.source"}},
		"URLs without a secret part, and a path": {
			edits: `{image: {source: "https://host.test/a.vhd"}, cluster: {apiProxy: "http://jump.test", pullSecret: null, pullSecretFile: "` +
				writeFile(t, "pull-secret.json", []byte(pullSecret)) + `"}}`,
			encrypted: []string{"credentials"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := sourceWith(t, tc.edits)
			source.HoldsSecret = func(key string) bool { return slices.Contains(tc.encrypted, key) }
			cfg, err := Load(source)
			require.NoError(t, err)
			require.Len(t, cfg.Warnings, len(tc.want), cfg.Warnings)
			for i, path := range tc.want {
				assert.True(t, strings.HasPrefix(cfg.Warnings[i], path+": "), cfg.Warnings[i])
				assert.Contains(t, cfg.Warnings[i], "`pulumi config set --stack east --secret --path "+path+"`")
				assert.NotContains(t, cfg.Warnings[i], "hunter2")
			}
		})
	}
}
