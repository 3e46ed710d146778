package cluster

import (
	"cmp"
	"crypto/x509"
	"net"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	certv1 "k8s.io/api/certificates/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestOnlyTheRequestsOfOurOwnVMsPass(t *testing.T) {
	type specification = certv1.CertificateSigningRequestSpec
	for name, tc := range map[string]struct {
		serving, registered bool
		edit                func(*x509.CertificateRequest)
		editSpec            func(*specification)
		want                string
	}{
		"a new node's client request":        {},
		"its serving request":                {serving: true, registered: true},
		"a client request for a joined node": {registered: true, want: "already joined"},
		"a client request by somebody else":  {editSpec: func(s *specification) { s.Username = "mallory" }, want: "not the node bootstrapper"},
		"a client request with a name":       {edit: func(r *x509.CertificateRequest) { r.DNSNames = []string{"w0"} }, want: "no names"},
		"a request for more groups": {
			edit: func(r *x509.CertificateRequest) { r.Subject.Organization = []string{"system:nodes", "system:masters"} }, want: "groups",
		},
		"a request for another signer":      {editSpec: func(s *specification) { s.SignerName = certv1.KubeAPIServerClientSignerName }, want: "signer"},
		"a request for more usages":         {editSpec: func(s *specification) { s.Usages = append(s.Usages, certv1.UsageCertSign) }, want: "usages"},
		"a serving request by another node": {serving: true, editSpec: func(s *specification) { s.Username = "system:node:w1" }, want: "not the node itself"},
		"a serving request for another name": {
			serving: true, edit: func(r *x509.CertificateRequest) { r.DNSNames = append(r.DNSNames, "api-int") }, want: "the name api-int",
		},
		"a serving request for another address": {
			serving: true, edit: func(r *x509.CertificateRequest) { r.IPAddresses = []net.IP{{10, 0, 0, 4}} }, want: "the address 10.0.0.4",
		},
	} {
		t.Run(name, func(t *testing.T) {
			csr := rig.KubeletCSR(t, "w0", "10.0.128.4", tc.serving, tc.edit)
			if tc.editSpec != nil {
				tc.editSpec(&csr.Spec)
			}
			request, ok := parseKubeletRequest(csr)
			require.True(t, ok)
			err := request.vet("10.0.128.4", tc.registered)
			if tc.want == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, tc.want)
			}
		})
	}
}

func TestNoProxyAppliesByTheClustersNames(t *testing.T) {
	for noProxy, want := range map[string]string{"": "http://site:3128", ".other.test": "http://site:3128", ".example.test": "", "203.0.113.0/24": ""} {
		getenv := func(name string) string {
			return map[string]string{"HTTPS_PROXY": "http://site:3128", "no_proxy": noProxy}[name]
		}
		api := schema.API{Address: "203.0.113.10", Domain: "demo.example.test"}
		proxy, err := proxyFor(api, getenv)
		require.NoError(t, err)
		assert.Equal(t, want, cmp.Or(proxy, &url.URL{}).String(), noProxy)

		api.Proxy = "socks5://localhost:1080"
		proxy, err = proxyFor(api, getenv)
		require.NoError(t, err)
		assert.Equal(t, api.Proxy, proxy.String())
	}
}
