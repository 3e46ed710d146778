package installer

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/tempdir"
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
	*tempdir.Dir
}

func newWorkspace() (workspace, error) {
	dir, err := tempdir.New()
	if err != nil {
		return workspace{}, err
	}
	w := workspace{Dir: dir}
	if err := os.Mkdir(w.assets(), 0o700); err != nil {
		return workspace{}, errors.Join(err, w.Remove())
	}
	return w, nil
}

func (w workspace) assets() string { return filepath.Join(w.Path, "assets") }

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
	credentialsFile, trustFile := filepath.Join(w.Path, "osServicePrincipal.json"), filepath.Join(w.Path, "trust.pem")
	// With TMPDIR, the installer's own temporary files are removed with ours.
	env := []string{"AZURE_AUTH_LOCATION=" + credentialsFile, "TMPDIR=" + w.Path}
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
	p.CertificateFile, p.CertificatePassword = filepath.Join(w.Path, "client.pem"), ""
	if err := os.WriteFile(p.CertificateFile, certificate.PEM(), 0o600); err != nil {
		return nil, err
	}
	return json.Marshal(p)
}
