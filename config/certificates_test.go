package config

import (
	"crypto/x509"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

// site is a root, an issuing CA, and a certificate for both of the cluster's names.
type site struct{ root, issuer, leaf certs.Pair }

func newSite() (s site) {
	s.root = certs.Pair{}.Issue(certs.Request{Subject: certs.Named("root"), Lifetime: certs.TenYears})
	s.issuer = s.root.Issue(certs.Request{Subject: certs.Named("issuer"), Lifetime: certs.TenYears})
	s.leaf = s.issue(365*certs.Day, "api.demo.example.test", "*.apps.demo.example.test")
	return s
}

func (s site) issue(lifetime time.Duration, hosts ...string) certs.Pair {
	return s.issuer.Issue(certs.Request{Subject: certs.Named("site"), Hosts: hosts, Lifetime: lifetime})
}

func chainOf(pairs ...certs.Pair) (chain string) {
	for _, pair := range pairs {
		chain += string(pair.Cert)
	}
	return chain
}

func inline(which string, key certs.Pair, chain ...certs.Pair) string {
	return fmt.Sprintf("cluster: {certificates: {%s: {certificate: %q, key: %q}}}", which, chainOf(chain...), key.Key)
}

func TestEveryFormOfACertificateGivesTheSame(t *testing.T) {
	s := newSite()
	parsed := func(pair certs.Pair) *x509.Certificate {
		loaded, err := pair.TLS()
		require.NoError(t, err)
		return loaded.Leaf
	}
	leaf, err := s.leaf.TLS()
	require.NoError(t, err)
	// Windows exports the root first.
	pfx, err := pkcs12.Modern.Encode(leaf.PrivateKey, leaf.Leaf, []*x509.Certificate{parsed(s.root), parsed(s.issuer)}, " hunter2 ")
	require.NoError(t, err)
	chain := chainOf(s.leaf, s.issuer, s.root)

	for _, fields := range []string{
		fmt.Sprintf("certificate: %q, key: %q", chain, s.leaf.Key),
		fmt.Sprintf("certificateFile: %q, keyFile: %q", writeFile(t, "a.crt", []byte(chain)), writeFile(t, "a.key", s.leaf.Key)),
		fmt.Sprintf("certificateFile: %q", writeFile(t, "both.pem", []byte(string(s.leaf.Key)+chain))),
		fmt.Sprintf("certificateFile: %q, password: ' hunter2 '", writeFile(t, "a.pfx", pfx)),
	} {
		cfg := mustLoad(t, "cluster: {certificates: {ingress: {"+fields+"}}}")
		got := cfg.Cluster.Certificates.Ingress
		assert.Equal(t, []string{chain, string(s.leaf.Key), chainOf(s.root)}, []string{got.Certificate, got.Key, got.Root})
		assert.Empty(t, cfg.Warnings)
	}
}

func TestACertificateThatCouldNotServeIsRefused(t *testing.T) {
	s := newSite()
	expired, narrow := s.issue(-time.Second, "api.demo.example.test"), s.issue(certs.TenYears, "console.apps.demo.example.test")
	requireOneProblemEach(t, [][2]string{
		{inline("api", s.leaf, s.issuer, s.leaf), "cluster.certificates.api: has the key's own certificate as number 2"},
		{inline("api", s.leaf, s.leaf, s.root, s.issuer), `cluster.certificates.api: is out of order: "CN=root" did not issue "CN=site"`},
		{inline("api", narrow, s.leaf), "cluster.certificates.api: holds no certificate for the private key"},
		{inline("api", narrow, narrow), "cluster.certificates.api: does not cover api.demo.example.test"},
		{inline("ingress", narrow, narrow), "cluster.certificates.ingress: does not cover *.apps.demo.example.test"},
		{inline("api", expired, expired), `cluster.certificates.api: "CN=site" is valid only until`},
		{inline("ingress", s.leaf, s.leaf, s.issuer), `cluster.certificates.ingress: ends in a certificate from "CN=root", which the cluster would not trust`},
		{inline("api", certs.Pair{}, s.leaf), "cluster.certificates.api.key: is required"},
		{inline("api", s.leaf), "cluster.certificates.api.certificate: is required"},
		{`cluster: {certificates: {api: {certificateFile: "-----BEGIN hunter2"}}}`, "cluster.certificates.api.certificateFile: holds PEM, not a path"},
	})
}

func TestAChainWithoutItsRootNeedsThatAmongTheTrustedCAs(t *testing.T) {
	s := newSite()
	cfg := mustLoad(t, fmt.Sprintf("cluster: {trustedCaBundle: %q, certificates: {ingress: {certificate: %q, key: %q}}}", s.root.Cert, chainOf(s.leaf, s.issuer), s.leaf.Key))
	assert.Empty(t, cfg.Warnings)
}

func TestWhatIsTakenWithAWarning(t *testing.T) {
	s := newSite()
	soon := s.issue(5*certs.Day, "api.demo.example.test")
	ca := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ca"), Lifetime: 5 * certs.Day})
	for edit, want := range map[string]string{
		inline("api", soon, soon):                               `cluster.certificates.api: "CN=site" is valid only until`,
		fmt.Sprintf("stamp: {caBundle: %q}", ca.Cert):           `stamp.caBundle: "CN=ca" is valid only until`,
		"cluster: {tags: {room: 0123}}":                         "cluster.tags.room: was read as the number 83",
		fmt.Sprintf("cluster: {manifestsDir: %q}", t.TempDir()): "holds no .yaml",
	} {
		warnings := mustLoad(t, edit).Warnings
		require.Len(t, warnings, 1, want)
		assert.Contains(t, warnings[0], want)
	}
}
