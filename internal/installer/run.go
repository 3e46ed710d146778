// Package installer runs openshift-install, and edits its manifests for a stamp.
package installer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// Installer is an openshift-install program.
type Installer struct {
	// Path is a path, or a name on PATH.
	Path string
}

// run gives the installer no input, so that it fails where it would prompt.
func (i Installer) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	path, err := exec.LookPath(text.ExpandHome(i.Path))
	if err != nil {
		return nil, fmt.Errorf("cluster.installer: cannot run %q (%w); put openshift-install on PATH, or set its path", i.Path, errors.Unwrap(err))
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, path, args...)
	command.Env = append(slices.DeleteFunc(os.Environ(), isCredential), env...)
	command.Stdout, command.Stderr = &stdout, &stderr
	command.WaitDelay = 5 * time.Second
	if err := runTethered(command); err != nil {
		return nil, &failure{command: strings.Join(args[:min(len(args), 2)], " "), exit: err, log: stderr.String()}
	}
	return stdout.Bytes(), nil
}

func isCredential(variable string) bool {
	return strings.HasPrefix(variable, "ARM_") || strings.HasPrefix(variable, "AZURE_") || strings.HasPrefix(variable, "PULUMI_")
}
