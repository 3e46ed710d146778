package pki

import (
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"slices"
	"strings"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// Pair is what a file holds of a private key and its certificates. Either may be missing.
type Pair struct {
	Chain []*x509.Certificate
	Key   crypto.Signer
	// Unordered says that the file's format has no order for the certificates.
	Unordered bool
}

// ReadPair reads PEM, or PFX with the password that a setting gives.
func ReadPair(data []byte, password, passwordSetting string) (Pair, error) {
	if decoded, err := text.Decode(data); err == nil {
		return readPEM(decoded)
	}
	if chain, err := x509.ParseCertificates(data); err == nil {
		return Pair{Chain: chain}, nil
	}
	anyKey, leaf, rest, err := pkcs12.DecodeChain(data, password)
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return Pair{}, errors.New("does not open with the password in " + passwordSetting)
	}
	key, signs := anyKey.(crypto.Signer)
	if err != nil || !signs {
		return Pair{}, errors.New("is neither PEM nor a PFX file with a private key")
	}
	return Pair{Key: key, Chain: append([]*x509.Certificate{leaf}, rest...), Unordered: true}, nil
}

func readPEM(s string) (pair Pair, _ error) {
	found, err := blocks(s)
	if err != nil {
		return Pair{}, err
	}
	for _, block := range found {
		switch {
		case strings.HasSuffix(block.Type, "PRIVATE KEY"):
			pair.Key, err = PrivateKey(block.Bytes)
			if err != nil {
				return Pair{}, err
			}
		case block.Type == "CERTIFICATE":
			certificate, err := x509.ParseCertificate(block.Bytes)
			if err != nil {
				return Pair{}, errors.New("has an unreadable certificate")
			}
			if !slices.ContainsFunc(pair.Chain, certificate.Equal) {
				pair.Chain = append(pair.Chain, certificate)
			}
		}
	}
	return pair, nil
}

// Own returns the index of the key's own certificate, or -1.
func (p Pair) Own() int {
	public, canCompare := p.Key.Public().(interface{ Equal(crypto.PublicKey) bool })
	return slices.IndexFunc(p.Chain, func(c *x509.Certificate) bool { return canCompare && public.Equal(c.PublicKey) })
}

// KeyPEM writes the key unencrypted, the same whatever form was read.
func (p Pair) KeyPEM() (string, error) {
	der, err := x509.MarshalPKCS8PrivateKey(p.Key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), err
}

// ClientCertificate is what a service principal signs in with.
type ClientCertificate struct {
	Chain []*x509.Certificate // the key's own certificate first
	Key   *rsa.PrivateKey
}

// ReadClientCertificate reads PFX, or PEM that holds both certificate and key.
func ReadClientCertificate(data []byte, password string) (*ClientCertificate, error) {
	pair, err := ReadPair(data, password, "credentials.clientCertificatePassword")
	if err != nil {
		return nil, err
	}
	key, ok := pair.Key.(*rsa.PrivateKey)
	if !ok {
		return nil, errors.New("holds no RSA private key; sign-in needs the certificate together with its key")
	}
	own, chain := pair.Own(), pair.Chain
	if own < 0 {
		return nil, errors.New("holds no certificate for its private key")
	}
	chain[0], chain[own] = chain[own], chain[0]
	return &ClientCertificate{Chain: chain, Key: key}, nil
}

// PEM writes the key and chain unencrypted.
func (c *ClientCertificate) PEM() []byte {
	key := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(c.Key)})
	return append(key, EncodeCertificates(c.Chain...)...)
}
