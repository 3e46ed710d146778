// Package compat opens, with today's build, the stacks that released builds installed.
package compat

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A fixture is testdata/<release>/<stack>.tar.zst, and unpacks to a project's folder with these in it.
const (
	fixtureSuffix = ".tar.zst"
	stackFile     = "Pulumi.dev.yaml"
	// stateFile is the stack's export. Its secrets are the emulator's made-up ones, in plain text so that they compress.
	stateFile = "state.json"
	// stampDir is the emulator's --state folder, less Pulumi's own files.
	stampDir  = "stamp"
	stampFile = stampDir + "/stamp.json"
	// manifestsDir is there if the stack file names it.
	manifestsDir = "manifests"
)

// tunnelMark stands for the emulator's tunnel, whose port differs in every run.
const tunnelMark = "http://tunnel.invalid"

// fixture holds files by their path in the project's folder.
type fixture map[string][]byte

func readFixture(t *testing.T, file string) fixture {
	t.Helper()
	compressed, err := os.ReadFile(file)
	require.NoError(t, err)
	inflater, err := zstd.NewReader(bytes.NewReader(compressed))
	require.NoError(t, err)
	defer inflater.Close()
	files := fixture{}
	archive := tar.NewReader(inflater)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		if header.Typeflag == tar.TypeReg {
			files[header.Name], err = io.ReadAll(archive)
			require.NoError(t, err)
		}
	}
}

func (f fixture) save(t *testing.T, file string) {
	t.Helper()
	var compressed bytes.Buffer
	deflater, err := zstd.NewWriter(&compressed, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	require.NoError(t, err)
	archive := tar.NewWriter(deflater)
	require.NoError(t, archive.AddFS(f.fileSystem()))
	require.NoError(t, archive.Close())
	require.NoError(t, deflater.Close())
	require.NoError(t, os.MkdirAll(path.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, compressed.Bytes(), 0o644))
}

func (f fixture) fileSystem() fstest.MapFS {
	files := fstest.MapFS{}
	for name, data := range f {
		files[name] = &fstest.MapFile{Data: data, Mode: 0o600}
	}
	return files
}

// open starts today's emulator on the fixture's stamp, and imports its stack. The stand-in
// installer is today's too, as it is for an administrator who has moved on to a newer one.
func (f fixture) open(t *testing.T) *rig.Stack {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, f.fileSystem()))
	stack := rig.Start(t, emulator.Options{Dir: filepath.Join(dir, stampDir)}).Project(dir, "dev")
	stack.Checkpoints = true
	for _, name := range []string{stackFile, stateFile} {
		data := bytes.ReplaceAll(f[name], []byte(tunnelMark), []byte(stack.Getenv("STAMP_TUNNEL")))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	stack.Init()
	stack.Run("stack", "import", "--file", stateFile)
	return stack
}
