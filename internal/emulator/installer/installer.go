// Package installer stands in for openshift-install. It makes the calls and
// writes the files that the real one does, with real keys, and refuses what
// that refuses. Its bootstrap.ign cannot boot a real node.
package installer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
)

const (
	// Name is the name under which stamp-emulator is the installer.
	Name = "openshift-install"
	// ReleaseVariable sets the release that it installs.
	ReleaseVariable = "STAMP_INSTALLER_RELEASE"
	// DefaultRelease is of the newest minor version whose installer has been recorded.
	DefaultRelease = "4.21.0"

	stateFile = ".openshift_install_state.json"
)

// Run carries out one command line.
func Run(ctx context.Context, args []string, stdout io.Writer) error {
	version := cmp.Or(os.Getenv(ReleaseVariable), DefaultRelease)
	flags := flag.NewFlagSet(Name, flag.ContinueOnError)
	dir := flags.String("dir", ".", "assets directory")
	words := min(len(args), 2)
	if err := flags.Parse(args[words:]); err != nil {
		return err
	}
	switch strings.Join(args[:words], " ") {
	case "version":
		_, err := fmt.Fprintf(stdout, "%s %s\nbuilt from commit stand-in\nrelease architecture amd64\n", Name, version)
		return err
	case "coreos print-stream-json":
		return printStream(stdout, version)
	case "create install-config":
		_, err := loadConfig(ctx, folder(*dir), version)
		return err
	case "create manifests":
		return createManifests(ctx, folder(*dir), version)
	case "create ignition-configs":
		return createIgnitionConfigs(folder(*dir))
	}
	return errors.New("the stand-in knows version, coreos print-stream-json, create install-config, create manifests and create ignition-configs")
}

func printStream(stdout io.Writer, version string) error {
	_, err := io.WriteString(stdout, rhcos.Stream(release.Of(version).RHCOS))
	return err
}

// folder is the assets directory.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o750); err != nil {
		return err
	}
	return os.WriteFile(f.path(name), data, 0o600)
}

func (f folder) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.write(name, data)
}
