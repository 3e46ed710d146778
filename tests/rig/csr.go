package rig

import (
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"testing"

	"github.com/stretchr/testify/require"
	certv1 "k8s.io/api/certificates/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

// KubeletCSR returns a kubelet's client or serving request. Edit, if set, changes it before it is signed.
func KubeletCSR(t testing.TB, node, address string, serving bool, edit func(*x509.CertificateRequest)) *certv1.CertificateSigningRequest {
	request := &x509.CertificateRequest{Subject: pkix.Name{CommonName: "system:node:" + node, Organization: []string{"system:nodes"}}}
	spec := certv1.CertificateSigningRequestSpec{
		SignerName: certv1.KubeAPIServerClientKubeletSignerName,
		Username:   "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper",
		Usages:     []certv1.KeyUsage{certv1.UsageDigitalSignature, certv1.UsageClientAuth},
	}
	if serving {
		request.DNSNames, request.IPAddresses = []string{node}, []net.IP{net.ParseIP(address)}
		spec.SignerName, spec.Usages[1] = certv1.KubeletServingSignerName, certv1.UsageServerAuth
		spec.Username, spec.Groups = "system:node:"+node, []string{"system:nodes"}
	}
	if edit != nil {
		edit(request)
	}
	der, err := x509.CreateCertificateRequest(rand.Reader, request, certs.NewKey())
	require.NoError(t, err)
	spec.Request = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der})
	return &certv1.CertificateSigningRequest{Spec: spec}
}
