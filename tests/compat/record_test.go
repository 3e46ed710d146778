package compat

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var released = flag.String("record", "", "make fixtures with the release that is checked out and built in this `folder`")

// recipe is a stack to install: the release's own Pulumi.dev.yaml, changed by shell commands.
type recipe struct {
	name          string
	emulatorFlags []string
	configure     string
}

var recipes = []recipe{
	{name: "default"},
	{name: "public-node-dns", configure: `pulumi config set --path dns.mode node`},
	{
		name: "private-node-dns",
		configure: `
			pulumi config set-all --path \
				--plaintext dns.mode=node \
				--plaintext dns.publishRecords=true \
				--plaintext cluster.publish=Internal \
				--plaintext cluster.apiProxy="$STAMP_TUNNEL" \
				--plaintext 'workers[0].replicas=2' \
				--plaintext 'workers[1].name=elastic' \
				--plaintext 'workers[1].replicas=1' \
				--plaintext 'workers[1].managedBy=machine-api'`,
	},
	{
		name: "manifests",
		configure: `
			mkdir ` + manifestsDir + `
			for name in kept edited dropped; do
				echo "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: $name}, data: {site: east}}" >` + manifestsDir + `/$name.yaml
			done
			echo '{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, spec: {config: {ignition: {version: 3.2.0}}},
				metadata: {name: 50-site, labels: {machineconfiguration.openshift.io/role: worker}}}' | tr -d '\t' >` + manifestsDir + `/nodes.yaml
			pulumi config set-all --path --plaintext cluster.manifestsDir=` + manifestsDir + ` --plaintext 'workers[0].replicas=2'`,
	},
	{
		name:          "4.18-proxy-mirrors",
		emulatorFlags: []string{"--release", "4.18.9", "--identity", "entra"},
		configure: `
			pulumi config set-all --path \
				--plaintext 'workers[0].replicas=2' \
				--plaintext cluster.proxy.httpProxy=http://proxy.site.test:3128 \
				--secret cluster.proxy.httpsProxy=http://user:made-up@proxy.site.test:3128 \
				--plaintext 'cluster.proxy.noProxy[0]=mirror.site.test' \
				--plaintext 'cluster.mirrors[0].source=quay.io/openshift-release-dev/ocp-release' \
				--plaintext 'cluster.mirrors[0].mirrors[0]=mirror.site.test/openshift/release-images' \
				--plaintext 'cluster.mirrors[0].caBundleFile=` + stampDir + `/ca.pem' \
				--plaintext 'cluster.mirrors[1].source=quay.io/openshift-release-dev/ocp-v4.0-art-dev' \
				--plaintext 'cluster.mirrors[1].mirrors[0]=mirror.site.test/openshift/release'`,
	},
}

// TestRecordARelease uses nothing of today's program or emulator: only the release's own binaries.
func TestRecordARelease(t *testing.T) {
	if *released == "" {
		t.Skip("set -record to make fixtures; see CONTRIBUTING.md")
	}
	require.True(t, filepath.IsAbs(*released), "-record needs an absolute path")
	commit, err := exec.CommandContext(t.Context(), "git", "-C", *released, "rev-parse", "--short=7", "HEAD").Output()
	require.NoError(t, err)
	for _, r := range recipes {
		t.Run(r.name, func(t *testing.T) {
			dir := t.TempDir()
			tunnel := r.install(t, dir)
			files := collect(t, dir, tunnel)
			home, err := os.UserHomeDir()
			require.NoError(t, err)
			for name, data := range files {
				for _, local := range []string{dir, *released, home + "/go/", "127.0.0.1:"} {
					require.False(t, bytes.Contains(data, []byte(local)), "%s holds %s", name, local)
				}
			}
			files.save(t, filepath.Join("testdata", strings.TrimSpace(string(commit)), r.name+fixtureSuffix))
		})
	}
}

// install makes dir a copy of the released project, installs the stack there, and returns the tunnel's address.
func (r recipe) install(t *testing.T, dir string) (tunnel []byte) {
	for _, name := range []string{"Pulumi.yaml", stackFile} {
		data, err := os.ReadFile(filepath.Join(*released, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	require.NoError(t, os.Symlink(filepath.Join(*released, "bin"), filepath.Join(dir, "bin")))
	// The timeouts are short so that a test that stalls ends, with the reason.
	script := r.configure + `
		for wait in bootstrap node cluster rollout; do pulumi config set --path "timeouts.$wait" 3m; done
		pulumi up --yes --skip-preview --non-interactive
		pulumi stack export --show-secrets --file ` + stateFile + `
		printf %s "$STAMP_TUNNEL" >tunnel`
	args := append([]string{"exec", "--state", stampDir}, r.emulatorFlags...)
	command := exec.CommandContext(t.Context(), filepath.Join(*released, "bin", "stamp-emulator"), append(args, "--", "sh", "-ec", script)...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	require.NoError(t, err, string(output))
	tunnel, err = os.ReadFile(filepath.Join(dir, "tunnel"))
	require.NoError(t, err)
	return tunnel
}

func collect(t *testing.T, dir string, tunnel []byte) fixture {
	names := []string{stackFile, stateFile, stampFile}
	blobs, err := os.ReadDir(filepath.Join(dir, stampDir, "blobs"))
	require.NoError(t, err)
	for _, blob := range blobs {
		names = append(names, stampDir+"/blobs/"+blob.Name())
	}
	manifests, err := fs.Glob(os.DirFS(dir), manifestsDir+"/*")
	require.NoError(t, err)
	files := fixture{}
	for _, name := range append(names, manifests...) {
		data, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		files[name] = bytes.ReplaceAll(data, tunnel, []byte(tunnelMark))
	}
	files[stateFile] = withoutSourcePositions(t, files[stateFile])
	return files
}

// withoutSourcePositions drops Pulumi's notes on where each resource was declared, which are paths of this machine.
func withoutSourcePositions(t *testing.T, export []byte) []byte {
	type object = map[string]json.RawMessage
	var document, deployment object
	var resources []object
	require.NoError(t, json.Unmarshal(export, &document))
	require.NoError(t, json.Unmarshal(document["deployment"], &deployment))
	require.NoError(t, json.Unmarshal(deployment["resources"], &resources))
	for _, resource := range resources {
		delete(resource, "sourcePosition")
		delete(resource, "stackTrace")
	}
	var err error
	deployment["resources"], err = json.Marshal(resources)
	require.NoError(t, err)
	document["deployment"], err = json.Marshal(deployment)
	require.NoError(t, err)
	export, err = json.Marshal(document)
	require.NoError(t, err)
	return export
}
