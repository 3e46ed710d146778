package guest

import (
	"crypto/x509"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

func TestOnlyABootstrappedClusterOutlivesTheInstallersCertificates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const host = "api-int.demo.example.test"
		signer := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("signer"), Lifetime: certs.TenYears})
		server := signer.Issue(certs.Request{Hosts: []string{host}, Lifetime: certs.Day})
		c := &Cluster{TLS: map[string][]byte{
			"kube-apiserver-lb-signer.crt":          signer.Cert,
			"kube-apiserver-lb-signer.key":          signer.Key,
			"kube-apiserver-internal-lb-server.crt": server.Cert,
			"kube-apiserver-internal-lb-server.key": server.Key,
		}}
		verify := func() error {
			served, err := c.servingCertificate("internal-lb")
			require.NoError(t, err)
			_, err = served.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: certs.Pool(signer.Cert)})
			return err
		}
		installed := time.Now()
		require.NoError(t, verify())

		time.Sleep(5 * 365 * certs.Day)
		require.ErrorContains(t, verify(), "expired")
		c.BootstrapDone = installed
		require.NoError(t, verify())
	})
}
