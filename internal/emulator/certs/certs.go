// Package certs issues the real keys and certificates of the emulator and its stand-in installer.
package certs

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// Lifetimes, as the installer sets them.
const (
	Day      = 24 * time.Hour
	TenYears = 3650 * Day
)

// Pair is a certificate and its key, both PEM.
type Pair struct {
	Cert, Key []byte
}

// Request describes a certificate. With no Hosts and no Client, it is a CA's.
type Request struct {
	Subject  pkix.Name
	Hosts    []string
	Client   bool
	Lifetime time.Duration
	// RSA is slower to generate, so it is kept for where the type matters.
	RSA bool
}

// Named returns a subject with only a common name.
func Named(commonName string) pkix.Name { return pkix.Name{CommonName: commonName} }

// Issue signs a new certificate. The zero Pair makes a self-signed one. It
// panics on failure, which takes a broken random source or a corrupt Pair.
func (p Pair) Issue(r Request) Pair {
	var key crypto.Signer
	if r.RSA {
		key = must(rsa.GenerateKey(rand.Reader, 2048))
	} else {
		key = NewKey()
	}
	template := &x509.Certificate{
		Subject:               r.Subject,
		NotBefore:             time.Now().Add(-time.Minute),
		NotAfter:              time.Now().Add(r.Lifetime),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		BasicConstraintsValid: true,
	}
	switch {
	case r.Client:
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	case len(r.Hosts) > 0:
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	default:
		template.IsCA, template.KeyUsage = true, template.KeyUsage|x509.KeyUsageCertSign
	}
	for _, host := range r.Hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	parent, signer := template, crypto.PrivateKey(key)
	if p.Cert != nil {
		loaded := must(p.TLS())
		parent, signer = loaded.Leaf, loaded.PrivateKey
	}
	der := must(x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer))
	block := &pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}
	if private, ok := key.(*rsa.PrivateKey); ok {
		block = &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}
	}
	return Pair{Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), Key: pem.EncodeToMemory(block)}
}

// NewKey returns a fresh P-256 key.
func NewKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

// TLS loads the pair, and fails if its halves do not belong together.
func (p Pair) TLS() (tls.Certificate, error) { return tls.X509KeyPair(p.Cert, p.Key) }

// Verify checks the pair as a client that trusts roots and dialled host would.
func (p Pair) Verify(host string, roots []byte, at time.Time) error {
	loaded, err := p.TLS()
	if err != nil {
		return err
	}
	_, err = loaded.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: Pool(roots), Intermediates: Pool(p.Cert), CurrentTime: at})
	return err
}

// Pool holds just these PEM certificates.
func Pool(roots []byte) *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(roots)
	return pool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
