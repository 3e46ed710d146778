package guest

import (
	"crypto/tls"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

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
