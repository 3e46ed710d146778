package pki

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
)

// Bundle is a set of certificates, each as plain PEM, in the order that they were read.
type Bundle []string

// ParseBundle passes over whatever is no certificate, as the nodes do with an administrator's comments.
func ParseBundle(text string) (b Bundle) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		certificate := string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes}))
		if block.Type == "CERTIFICATE" && !slices.Contains(b, certificate) {
			b = append(b, certificate)
		}
	}
	return b
}

// Without returns the certificates that another bundle lacks.
func (b Bundle) Without(other Bundle) Bundle {
	return slices.DeleteFunc(slices.Clone(b), func(certificate string) bool { return slices.Contains(other, certificate) })
}

// AlsoIn returns the certificates that another bundle has too.
func (b Bundle) AlsoIn(other Bundle) Bundle { return b.Without(b.Without(other)) }

// Except returns the certificates whose fingerprints are not among those given.
func (b Bundle) Except(fingerprints []string) Bundle {
	return slices.DeleteFunc(slices.Clone(b), func(certificate string) bool { return slices.Contains(fingerprints, fingerprint(certificate)) })
}

// Fingerprints returns each certificate's SHA-256.
func (b Bundle) Fingerprints() (fingerprints []string) {
	for _, certificate := range b {
		fingerprints = append(fingerprints, fingerprint(certificate))
	}
	return fingerprints
}

// PEM returns the bundle as one text.
func (b Bundle) PEM() string { return strings.Join(b, "") }

// Names gives each certificate's subject, and the start of its fingerprint, since a renewed CA keeps its subject.
func (b Bundle) Names() string {
	const most = 3
	var names []string
	for _, certificate := range b[:min(len(b), most)] {
		subject := "an unreadable certificate"
		if parsed, err := x509.ParseCertificate(der(certificate)); err == nil {
			subject = fmt.Sprintf("%q", parsed.Subject)
		}
		names = append(names, fmt.Sprintf("%s (SHA-256 %.8s)", subject, fingerprint(certificate)))
	}
	if len(b) > most {
		names = append(names, fmt.Sprintf("and %d more", len(b)-most))
	}
	return strings.Join(names, ", ")
}

func der(certificate string) []byte {
	block, _ := pem.Decode([]byte(certificate))
	return block.Bytes
}

func fingerprint(certificate string) string {
	return fmt.Sprintf("%X", sha256.Sum256(der(certificate)))
}
