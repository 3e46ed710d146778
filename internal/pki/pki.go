// Package pki reads certificates and keys in the forms that sites keep them in.
package pki

import (
	"crypto"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

var (
	beginLine = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]+-----`)
	armoured  = regexp.MustCompile(`-----BEGIN ([A-Z0-9 ]+)-----([A-Za-z0-9+/=\s\x{a0}]*)-----END [A-Z0-9 ]+-----`)
)

// blocks finds the PEM blocks in s. Where encoding/pem skips a block that is
// indented, folded or damaged, this reads the first two and refuses the last.
func blocks(s string) ([]pem.Block, error) {
	if strings.Contains(s, "Proc-Type: 4,ENCRYPTED") || strings.Contains(s, "BEGIN ENCRYPTED") {
		return nil, errors.New("holds an encrypted PEM key; export it as PFX, or decrypt it")
	}
	var found []pem.Block
	for _, match := range armoured.FindAllStringSubmatch(s, -1) {
		if der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(match[2]), "")); err == nil {
			found = append(found, pem.Block{Type: match[1], Bytes: der})
		}
	}
	if len(found) != len(beginLine.FindAllString(s, -1)) {
		return nil, errors.New("has a PEM block that is cut off or damaged")
	}
	return found, nil
}

// Certificates reads DER, or PEM with any text around it.
func Certificates(data []byte) ([]*x509.Certificate, error) {
	if certificates, err := x509.ParseCertificates(data); err == nil && len(certificates) > 0 {
		return certificates, nil
	}
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, errors.New("is neither a PEM nor a DER certificate; export a PFX or P7B file as Base-64 X.509 (.cer)")
	}
	found, err := blocks(decoded)
	if err != nil {
		return nil, err
	}
	var certificates []*x509.Certificate
	for i, block := range found {
		if block.Type != "CERTIFICATE" {
			return nil, fmt.Errorf("holds a %s; give certificates only", block.Type)
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("has an unreadable certificate (number %d): %w", i+1, err)
		}
		if !slices.ContainsFunc(certificates, certificate.Equal) {
			certificates = append(certificates, certificate)
		}
	}
	if len(certificates) == 0 {
		return nil, errors.New("holds no certificate; expected PEM (-----BEGIN CERTIFICATE-----) or DER")
	}
	return certificates, nil
}

// EncodeCertificates writes plain PEM, the same whatever form was read.
func EncodeCertificates(certificates ...*x509.Certificate) string {
	var b strings.Builder
	for _, certificate := range certificates {
		b.Write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw}))
	}
	return b.String()
}

// PrivateKey reads a PKCS #1, PKCS #8 or SEC 1 key.
func PrivateKey(der []byte) (crypto.Signer, error) {
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key, nil
	}
	if key, err := x509.ParseECPrivateKey(der); err == nil {
		return key, nil
	}
	key, err := x509.ParsePKCS8PrivateKey(der)
	if signer, ok := key.(crypto.Signer); ok && err == nil {
		return signer, nil
	}
	return nil, errors.New("has an unreadable private key")
}
