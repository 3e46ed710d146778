package guest

import (
	"cmp"
	"crypto/tls"
	"maps"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

// TLSConfig is the API server's as it now is: a certificate by name, and the admin's client certificate.
func (c *Cluster) TLSConfig() *tls.Config {
	named := maps.Clone(c.NamedCertificates)
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		ClientAuth: tls.RequireAndVerifyClientCert,
		ClientCAs:  certs.Pool(c.TLS["admin-kubeconfig-ca-bundle.crt"]),
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			if pair, found := named[hello.ServerName]; found {
				certificate, err := pair.TLS()
				return &certificate, err
			}
			name := map[string]string{"api." + c.Domain: "lb", "api-int." + c.Domain: "internal-lb"}[hello.ServerName]
			certificate, err := c.servingCertificate(cmp.Or(name, "service-network"))
			return &certificate, err
		},
	}
}

// servingCertificate returns the API server's certificate for "lb", "internal-lb" or "service-network".
// The installer's last a day. A cluster that has bootstrapped issues its own from the same signers, for a
// month at a time (openshift/cluster-kube-apiserver-operator, pkg/operator/certrotationcontroller/certrotationcontroller.go).
func (c *Cluster) servingCertificate(name string) (tls.Certificate, error) {
	installed, err := c.pair("kube-apiserver-" + name + "-server").TLS()
	if err != nil || time.Now().Before(installed.Leaf.NotAfter) || c.BootstrapDone.IsZero() {
		return installed, err
	}
	signer := c.pair("kube-apiserver-" + strings.TrimPrefix(name, "internal-") + "-signer")
	return signer.Issue(certs.Request{Subject: installed.Leaf.Subject, Hosts: installed.Leaf.DNSNames, Lifetime: 30 * certs.Day}).TLS()
}
