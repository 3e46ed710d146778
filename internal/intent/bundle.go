package intent

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
)

// bundle is a set of certificates, each as plain PEM, in the order that they were read.
type bundle []string

// parse passes over whatever is no certificate, as the nodes do with an administrator's comments.
func parse(text string) (b bundle) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		certificate := string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes}))
		if block.Type == "CERTIFICATE" && !slices.Contains(b, certificate) {
			b = append(b, certificate)
		}
	}
	return b
}

func (b bundle) without(other bundle) bundle {
	return slices.DeleteFunc(slices.Clone(b), func(certificate string) bool { return slices.Contains(other, certificate) })
}

func (b bundle) alsoIn(other bundle) bundle { return b.without(b.without(other)) }

func (b bundle) pem() string { return strings.Join(b, "") }

// names gives each certificate's subject, and the start of its fingerprint, since a renewed CA keeps its subject.
func (b bundle) names() string {
	const most = 3
	var names []string
	for _, certificate := range b[:min(len(b), most)] {
		block, _ := pem.Decode([]byte(certificate))
		subject := "an unreadable certificate"
		if parsed, err := x509.ParseCertificate(block.Bytes); err == nil {
			subject = fmt.Sprintf("%q", parsed.Subject)
		}
		fingerprint := sha256.Sum256(block.Bytes)
		names = append(names, fmt.Sprintf("%s (SHA-256 %X)", subject, fingerprint[:4]))
	}
	if len(b) > most {
		names = append(names, fmt.Sprintf("and %d more", len(b)-most))
	}
	return strings.Join(names, ", ")
}
