// Package installer runs openshift-install, and edits its manifests for a stamp.
package installer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// systemBundles are where Go looks for the system's roots, which SSL_CERT_FILE would hide.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt",
	"/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/ssl/ca-bundle.pem",
	"/etc/ssl/cert.pem",
}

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
	if err := command.Run(); err != nil {
		const shown = 8
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return nil, fmt.Errorf("`openshift-install %s` failed (%w):\n  %s",
			strings.Join(args[:min(len(args), 2)], " "), err, strings.Join(lines[max(0, len(lines)-shown):], "\n  "))
	}
	return stdout.Bytes(), nil
}

func isCredential(variable string) bool {
	return strings.HasPrefix(variable, "ARM_") || strings.HasPrefix(variable, "AZURE_") || strings.HasPrefix(variable, "PULUMI_")
}

// workspace is a private folder for one run. All that is in it is secret.
type workspace struct {
	root string
}

func newWorkspace() (workspace, error) {
	const prefix = "openshift-azurestack-assets-"
	// A killed run cannot clean up after itself; no live one is this old.
	stale, _ := filepath.Glob(filepath.Join(os.TempDir(), prefix+"*"))
	for _, path := range stale {
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(path) // another user's is not ours to remove
		}
	}
	root, err := os.MkdirTemp("", prefix)
	if err != nil {
		return workspace{}, err
	}
	w := workspace{root}
	return w, os.Mkdir(w.assets(), 0o700)
}

func (w workspace) assets() string { return filepath.Join(w.root, "assets") }

// environment writes the credentials and trust that the installer reads, and returns the variables that name them.
func (w workspace) environment(p principal.Principal, caBundle string) ([]string, error) {
	if p.Secret == "" {
		// With neither secret nor certificate the installer would try a managed identity.
		return nil, errors.New("credentials.clientSecret: is missing, and the cluster needs a secret")
	}
	// The installer would prefer the certificate, and reads fewer forms of one than we do.
	p.CertificateFile, p.CertificatePassword = "", ""
	credentials, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	credentialsFile, trustFile := filepath.Join(w.root, "osServicePrincipal.json"), filepath.Join(w.root, "trust.pem")
	env := []string{"AZURE_AUTH_LOCATION=" + credentialsFile}
	if err := os.WriteFile(credentialsFile, credentials, 0o600); err != nil || caBundle == "" {
		return env, err
	}
	trust := []byte(caBundle)
	for _, path := range append([]string{os.Getenv("SSL_CERT_FILE")}, systemBundles...) {
		if system, err := os.ReadFile(path); err == nil {
			trust = append(trust, system...)
			break
		}
	}
	return append(env, "SSL_CERT_FILE="+trustFile), os.WriteFile(trustFile, trust, 0o600)
}
