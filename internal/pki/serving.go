package pki

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Ordered returns the chain from the key's own certificate up, if the file gave it no order.
func (p Pair) Ordered() Pair {
	own := p.Own()
	if !p.Unordered || own < 0 {
		return p
	}
	chain := []*x509.Certificate{p.Chain[own]}
	for {
		next := slices.IndexFunc(p.Chain, func(c *x509.Certificate) bool {
			return !slices.Contains(chain, c) && issued(c, chain[len(chain)-1])
		})
		if next < 0 {
			return Pair{Key: p.Key, Chain: chain}
		}
		chain = append(chain, p.Chain[next])
	}
}

// issued goes by the names first, since an old root's signature may be of a kind that Go no longer checks.
func issued(issuer, certificate *x509.Certificate) bool {
	if !bytes.Equal(certificate.RawIssuer, issuer.RawSubject) {
		return false
	}
	err := issuer.CheckSignature(certificate.SignatureAlgorithm, certificate.RawTBSCertificate, certificate.Signature)
	_, outdated := errors.AsType[x509.InsecureAlgorithmError](err)
	return err == nil || outdated
}

// IsRoot reports whether a certificate is its own issuer.
func IsRoot(certificate *x509.Certificate) bool { return issued(certificate, certificate) }

// CheckServing returns why a server could not present the pair under a name, which may be a wildcard.
func (p Pair) CheckServing(name string) error {
	own := p.Own()
	switch {
	case own < 0:
		return errors.New("holds no certificate for the private key")
	case own > 0:
		return fmt.Errorf("has the key's own certificate as number %d; put it first, followed by each one's issuer", own+1)
	}
	for i, issuer := range p.Chain[1:] {
		if !issued(issuer, p.Chain[i]) {
			return fmt.Errorf("is out of order: %q did not issue %q, which stands before it", issuer.Subject, p.Chain[i].Subject)
		}
	}
	leaf := p.Chain[0]
	if !covers(leaf, name) {
		return fmt.Errorf("does not cover %s; its alternative names are [%s]", name, strings.Join(leaf.DNSNames, ", "))
	}
	serves := func(usage x509.ExtKeyUsage) bool {
		return usage == x509.ExtKeyUsageServerAuth || usage == x509.ExtKeyUsageAny
	}
	if len(leaf.ExtKeyUsage) > 0 && !slices.ContainsFunc(leaf.ExtKeyUsage, serves) {
		return errors.New("is not for server authentication")
	}
	return checkKey(p)
}

func covers(leaf *x509.Certificate, name string) bool {
	if strings.HasPrefix(name, "*.") {
		return slices.ContainsFunc(leaf.DNSNames, func(given string) bool { return strings.EqualFold(given, name) })
	}
	return leaf.VerifyHostname(name) == nil
}

// checkKey follows RHCOS's crypto policy, under which the router would not start with less.
func checkKey(p Pair) error {
	const leastBits = 2048
	switch key := p.Key.(type) {
	case *ecdsa.PrivateKey:
		return nil
	case *rsa.PrivateKey:
		if key.N.BitLen() < leastBits {
			return fmt.Errorf("has an RSA key of %d bits; use %d or more", key.N.BitLen(), leastBits)
		}
		return nil
	}
	return errors.New("has a key that is neither RSA nor ECDSA")
}

// CheckDates fails for the first certificate that is not valid at a moment.
func CheckDates(certificates []*x509.Certificate, at time.Time) error {
	for _, c := range certificates {
		switch {
		case at.Before(c.NotBefore):
			return fmt.Errorf("%q is not valid before %s", c.Subject, c.NotBefore.UTC().Format(time.DateTime+" MST"))
		case at.After(c.NotAfter):
			return fmt.Errorf("%q is valid only until %s", c.Subject, c.NotAfter.UTC().Format(time.DateTime+" MST"))
		}
	}
	return nil
}

// ChainsTo reports whether a chain leads to one of some CAs or, if roots is nil, to one of this machine's.
func ChainsTo(chain []*x509.Certificate, roots *x509.CertPool) bool {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool(), CurrentTime: chain[0].NotBefore}
	for _, c := range chain {
		options.Intermediates.AddCert(c)
		// The dates have a check of their own.
		if c.NotBefore.After(options.CurrentTime) {
			options.CurrentTime = c.NotBefore
		}
	}
	if now := time.Now(); CheckDates(chain, now) == nil {
		options.CurrentTime = now
	}
	_, err := chain[0].Verify(options)
	return err == nil
}
