package rig

import "github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"

// NewCA returns a root of a site's own.
func NewCA(name string) certs.Pair {
	return certs.Pair{}.Issue(certs.Request{Subject: certs.Named(name), Lifetime: certs.TenYears})
}

// SiteCertificate returns a certificate for a host, with its CA after it.
func SiteCertificate(ca certs.Pair, host string) certs.Pair {
	pair := ca.Issue(certs.Request{Subject: certs.Named(host), Hosts: []string{host}, Lifetime: 365 * certs.Day})
	pair.Cert = append(pair.Cert, ca.Cert...)
	return pair
}
