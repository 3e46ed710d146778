package e2e

import "github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"

func newCA(name string) certs.Pair {
	return certs.Pair{}.Issue(certs.Request{Subject: certs.Named(name), Lifetime: certs.TenYears})
}

// siteCertificate returns a certificate for a host, with its CA after it.
func siteCertificate(ca certs.Pair, host string) certs.Pair {
	pair := ca.Issue(certs.Request{Subject: certs.Named(host), Hosts: []string{host}, Lifetime: 365 * certs.Day})
	pair.Cert = append(pair.Cert, ca.Cert...)
	return pair
}
