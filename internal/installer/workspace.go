package installer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
)

// systemBundles are where Go looks for the system's roots, which SSL_CERT_FILE would hide.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt",
	"/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/ssl/ca-bundle.pem",
	"/etc/ssl/cert.pem",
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

// prepare writes all that the installer reads, and returns the variables that it needs.
func (w workspace) prepare(r Request) ([]string, error) {
	config, err := r.installConfig()
	if err != nil {
		return nil, err
	}
	if err := folder(w.assets()).write("install-config.yaml", config); err != nil {
		return nil, err
	}
	return w.environment(r.Deployer, r.Stamp.CABundle)
}

// environment writes the credentials and trust that the installer reads, and returns the variables that name them.
func (w workspace) environment(p principal.Principal, caBundle string) ([]string, error) {
	credentials, err := w.credentials(p)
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

// credentials always holds a secret or a certificate: with neither, the installer would try a managed identity.
func (w workspace) credentials(p principal.Principal) ([]byte, error) {
	if p.Secret != "" {
		p.CertificateFile, p.CertificatePassword = "", ""
		return json.Marshal(p)
	}
	certificate, err := p.Certificate()
	if err != nil {
		return nil, err
	}
	// As plain PEM, since the installer reads fewer forms than we do.
	p.CertificateFile, p.CertificatePassword = filepath.Join(w.root, "client.pem"), ""
	if err := os.WriteFile(p.CertificateFile, certificate.PEM(), 0o600); err != nil {
		return nil, err
	}
	return json.Marshal(p)
}
