package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// faultyInstaller is the stand-in, but for the FAULT that it is given.
const faultyInstaller = `#!/bin/sh
case "$FAULT: $1 $2" in
"hang: create ignition-configs") echo > "$HANGING"; exec sleep 600 ;;
"quote: create manifests") find "$TMPDIR" -name install-config.yaml -exec grep -E 'auths|Proxy' {} + >&2; cat "$AZURE_AUTH_LOCATION" >&2; exit 1 ;;
esac
exec openshift-install "$@"
`

// otherTwins cannot be set beside the keys that give the same private keys.
var otherTwins = []string{"cluster.certificates.api.keyFile", "cluster.certificates.ingress.key"}

// The keys are in plain text for most of the test, since Pulumi then masks nothing by itself.
func TestNoSecretOfAnyKeyIsShownOrLeftBehind(t *testing.T) {
	t.Parallel()
	api := &quotingAPI{}
	s := rig.NewStack(t, emulator.Options{Middleware: api.middleware}, oneWorker)
	all := markEveryKey(t, s.Stamp)

	refused := all.withPart(config.SecretRefused)
	setAll(s, refused.flags("--plaintext"))
	report := s.Fail("preview")
	for _, m := range refused {
		assert.Contains(t, report, m.path+": ")
	}

	inUse := all.withPart(config.SecretValue, config.SecretFile, config.SecretInURL).without("cluster.pullSecretFile").without(otherTwins...)
	s.Edit(`cluster: {secrets: [{namespace: default, name: from-the-stack-file}]}`)
	s.Unset("ARM_CLIENT_SECRET")
	s.Edit(`credentials: {cluster: {clientId: for-the-cluster}, operators: {ingress: {clientId: for-ingress}}}`)
	s.Edit(`cluster: {pullSecretFile: null, installer: "` + rig.WriteFile(t, "installer", faultyInstaller) + `"}`)
	// Without a secret, the installer gets the certificate's key.
	setAll(s, inUse.without("credentials.clientSecret").flags("--plaintext"))
	leftovers := killDuringTheInstaller(t, s)
	// These reach the plugins and the cluster only once bootstrap is over.
	early := slices.DeleteFunc(slices.Clone(inUse), func(m marked) bool {
		return strings.HasPrefix(m.path, "cluster.certificates.") || strings.HasPrefix(m.path, "cluster.secrets")
	})
	givenToInstaller := early.without("credentials.clientSecret", "credentials.clientCertificatePassword", "image.source", "cluster.apiProxy")
	assert.Subset(t, slices.Collect(maps.Keys(all.foundIn(leftovers))), givenToInstaller.paths(), "the search finds what is there")

	setAll(s, inUse.flags("--plaintext"), []string{"--plaintext", "timeouts.bootstrap=1s"})
	s.Env = append(s.Env, "FAULT=quote")
	report = s.Fail("up", "--skip-preview", "--diff")
	assert.Contains(t, report, "httpsProxy: [secret]")
	assert.Empty(t, rig.ReadTrees(t, s.Temp), "an up removes what a killed run left")
	assert.ElementsMatch(t, inUse.withPart(config.SecretValue, config.SecretInURL).paths(), warnedOf(report))

	s.Unset("FAULT")
	api.quote(early.without("credentials.clientCertificateFile"))
	report = s.Fail("up", "--skip-preview", "--diff")
	assert.Contains(t, savedFile(t, report, "operators.txt"), "cluster.apiProxy is [secret]")

	api.quote(nil)
	s.Run("config", "set", "--path", "timeouts.bootstrap", "1m")
	s.Up("--diff")
	s.RequireHealthy("worker-0")
	restore(t, leftovers)
	plainPreview := withoutStackConfig(t, stdoutOf(t, s, "preview", "--json", "--show-sames"))
	assert.Empty(t, rig.ReadTrees(t, s.Temp), "so does a preview")
	assert.Contains(t, plainPreview, "VhdUpload")
	s.Run("stack", "export")

	encryptAndRenew(t, s, all.without(otherTwins...))
	s.Run("stack", "output", "--json")
	restore(t, leftovers)
	s.Destroy("--diff")
	assert.Empty(t, rig.ReadTrees(t, s.Temp), "and so does a destroy")

	places := everythingWritten(t, s)
	places["preview --json"] = plainPreview
	assert.Empty(t, all.foundIn(places))
}

// encryptAndRenew does what the warnings ask for, and changes the SAS and the pull secret.
func encryptAndRenew(t *testing.T, s *rig.Stack, all markers) {
	s.Edit("{}") // the stack file, without what was set by command
	secrets := all.withPart(config.SecretValue, config.SecretInURL).without("cluster.pullSecret")
	for i := range secrets {
		secrets[i].value = strings.Replace(secrets[i].value, "&sig=", "&se=2099-01-01&sig=renewed", 1)
	}
	setAll(s, secrets.flags("--secret"), all.withPart(config.SecretFile).flags("--plaintext"))

	before := len(s.Requests())
	events := s.Up("--json")
	assert.Empty(t, warnedOf(events))
	assert.NotRegexp(t, `"op":"(create|replace|delete)`, events)
	assert.Contains(t, events, `"diffs":["signedImageUrl"]`)
	for _, r := range s.Requests()[before:] {
		assert.NotContains(t, r.URL, rhcos.Host, "a new SAS causes no download")
	}
}

// killDuringTheInstaller returns the files that the run leaves in the temporary folder.
func killDuringTheInstaller(t *testing.T, s *rig.Stack) map[string]string {
	pulumi := s.Command("pulumi", "up", "--skip-preview", "--non-interactive")
	hanging := filepath.Join(t.TempDir(), "hanging")
	pulumi.Env = slices.Concat(pulumi.Env, []string{"FAULT=hang", "HANGING=" + hanging})
	var output strings.Builder
	pulumi.Stdout, pulumi.Stderr = &output, &output
	require.NoError(t, pulumi.Start())
	var ended atomic.Bool
	go func() {
		for ; !ended.Load(); time.Sleep(50 * time.Millisecond) {
			if _, err := os.Stat(hanging); err == nil {
				rig.KillTree(pulumi.Process.Pid)
				return
			}
		}
	}()
	err := pulumi.Wait()
	ended.Store(true)
	require.EqualError(t, err, "signal: killed", output.String())
	s.Transcript += output.String()
	s.Run("cancel")
	return rig.ReadTrees(t, s.Temp)
}

func restore(t *testing.T, files map[string]string) {
	for path, contents := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
	}
}

// quotingAPI can have the cluster's API fail each request, with an error that quotes secrets.
type quotingAPI struct {
	quoted atomic.Pointer[markers]
}

func (a *quotingAPI) quote(ms markers) { a.quoted.Store(&ms) }

func (a *quotingAPI) middleware(next http.Handler) http.Handler {
	a.quote(nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		quoted := *a.quoted.Load()
		if len(quoted) == 0 || !strings.HasSuffix(r.Host, ":6443") {
			next.ServeHTTP(w, r)
			return
		}
		var message strings.Builder
		for _, m := range quoted {
			fmt.Fprintf(&message, "%s is %s; ", m.path, m.marker)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = io.WriteString(w, `{"apiVersion":"v1","kind":"Status","status":"Failure","code":500,"message":"`+message.String()+`"}`)
	})
}

func warnedOf(output string) (paths []string) {
	for _, match := range regexp.MustCompile("encrypt it with `pulumi config set --stack dev --secret --path (\\S+)`").FindAllStringSubmatch(output, -1) {
		paths = append(paths, match[1])
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func stdoutOf(t *testing.T, s *rig.Stack, args ...string) string {
	output, err := s.Command("pulumi", append(args, "--non-interactive")...).Output()
	require.NoError(t, err)
	return string(output)
}

// withoutStackConfig drops Pulumi's own copy of the stack file from a JSON document. No program can keep a plain value out of that.
func withoutStackConfig(t *testing.T, document string) string {
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(document), &fields))
	delete(fields, "config")
	rest, err := json.Marshal(fields)
	require.NoError(t, err)
	return string(rest)
}

// everythingWritten holds Pulumi's output, the stamp's log, the project's folder, and every state that the backend has kept.
func everythingWritten(t *testing.T, s *rig.Stack) map[string]string {
	home := filepath.Dir(s.CAFile())
	places := rig.ReadTrees(t, s.Dir, s.Temp, filepath.Join(home, "backend"), filepath.Join(home, "pulumi"))
	for path, contents := range places {
		if strings.HasSuffix(path, ".history.json") {
			places[path] = withoutStackConfig(t, contents)
		}
	}
	requests, err := json.Marshal(s.Requests())
	require.NoError(t, err)
	places["the request log"] = string(requests)
	places["Pulumi's output"] = s.Transcript
	return places
}
