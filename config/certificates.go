package config

import (
	"crypto/x509"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// Certificates are those that the cluster presents in place of its own.
type Certificates struct {
	API     Certificate `json:"api"`
	Ingress Certificate `json:"ingress"`
}

// Certificate is a chain and its key. Load folds the files into Certificate and Key, as plain PEM.
type Certificate struct {
	Certificate     string `json:"certificate"`
	CertificateFile string `json:"certificateFile"`
	Key             string `json:"key"`
	KeyFile         string `json:"keyFile"`
	Password        string `json:"password" config:"verbatim"`
	// Root is the chain's last certificate, if that is a root.
	Root string
}

// expiryNotice is how long ahead each run warns that a certificate will expire.
const expiryNotice = 30 * 24 * time.Hour

func (c *checker) certificates(cfg *Config) {
	cl := &cfg.Cluster
	trusted := Trust{CABundle: cl.TrustedCABundle, CABundleFile: cl.TrustedCABundleFile}
	c.trust("cluster.trustedCaBundle", "cluster.trustedCaBundleFile", &trusted)
	cl.TrustedCABundle = trusted.CABundle

	c.certificate("cluster.certificates.api", "api."+cl.Domain(), &cl.Certificates.API)
	const ingress = "cluster.certificates.ingress"
	chain := c.certificate(ingress, "*.apps."+cl.Domain(), &cl.Certificates.Ingress)
	if chain == nil || cl.Certificates.Ingress.Root != "" {
		return
	}
	// The console and the sign-in operator reach their own routes through the router.
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(cfg.privateCAs()))
	switch {
	case pki.ChainsTo(chain, roots):
	case pki.ChainsTo(chain, nil):
		c.warnf(ingress, "is from a CA that this machine trusts; unless that is a public one, the cluster needs it in cluster.trustedCaBundle")
	default:
		c.failf(ingress, "ends in a certificate from %q, which the cluster would not trust; add the rest of the chain, or put its root in cluster.trustedCaBundle",
			chain[len(chain)-1].Issuer)
	}
}

// privateCAs returns all that the cluster is given.
func (cfg *Config) privateCAs() string {
	bundles := []string{cfg.Stamp.CABundle, cfg.Cluster.TrustedCABundle, cfg.Cluster.Proxy.CABundle}
	for _, m := range cfg.Cluster.Mirrors {
		bundles = append(bundles, m.CABundle)
	}
	return strings.Join(bundles, "")
}

// certificate returns the chain, if it is fit to serve a name.
func (c *checker) certificate(path, name string, given *Certificate) []*x509.Certificate {
	if *given == (Certificate{}) {
		return nil
	}
	pair, ok := c.pair(path, *given)
	if !ok || !c.ok(path, pair.CheckServing(name)) {
		return nil
	}
	if err := pki.CheckDates(pair.Chain, time.Now()); err != nil {
		c.failf(path, "%v; give a current one", err)
		return nil
	}
	c.warnOfExpiry(path, pair.Chain)
	var err error
	given.Key, err = pair.KeyPEM()
	c.ok(path, err)
	given.Certificate = pki.EncodeCertificates(pair.Chain...)
	if last := pair.Chain[len(pair.Chain)-1]; pki.IsRoot(last) {
		given.Root = pki.EncodeCertificates(last)
	}
	return pair.Chain
}

func (c *checker) pair(path string, given Certificate) (pki.Pair, bool) {
	pair, ok := c.readPair(path+".certificate", given.Certificate, given.CertificateFile, given.Password, path+".password")
	keys, keysOK := c.readPair(path+".key", given.Key, given.KeyFile, given.Password, path+".password")
	switch {
	case !ok || !keysOK:
		return pair, false
	case len(pair.Chain) == 0:
		c.failf(path+".certificate", "is required, and must hold a certificate; or set certificateFile")
		return pair, false
	case pair.Key != nil && given.Certificate != "":
		c.failf(path+".certificate", "holds a private key; move that to %s.key, and set it with --secret", path)
		return pair, false
	case keys.Key != nil:
		pair.Key = keys.Key
	case pair.Key == nil || given.Key != "" || given.KeyFile != "":
		c.failf(path+".key", "is required, and must hold a private key; or set keyFile, or give a PFX file in certificateFile")
		return pair, false
	}
	return pair.Ordered(), true
}

// readPair reads a setting, or the file that its twin names.
func (c *checker) readPair(path, inline, file, password, passwordPath string) (pki.Pair, bool) {
	data := []byte(inline)
	var err error
	switch {
	case inline != "" && file != "":
		c.failf(path+"File", "is set together with %s; keep one", path)
		return pki.Pair{}, false
	case strings.Contains(file, "-----BEGIN"):
		c.failf(path+"File", "holds PEM, not a path; remove it, and set %s", path)
		return pki.Pair{}, false
	case file != "":
		path += "File"
		data, err = text.ReadBytes(file)
		if !c.ok(path, err) {
			return pki.Pair{}, false
		}
	}
	pair, err := pki.ReadPair(data, password, passwordPath)
	return pair, c.ok(path, err)
}

func (c *checker) warnOfExpiry(path string, certificates []*x509.Certificate) {
	if err := pki.CheckDates(certificates, time.Now().Add(expiryNotice)); err != nil {
		c.warnf(path, "%v; renew it in time", err)
	}
}
