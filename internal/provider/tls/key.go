// Package tls serves the three resources of the pulumi-tls SDK that we use,
// with the stock plugin's inputs and outputs. Disconnected sites cannot download that plugin.
package tls

import (
	"cmp"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// Plugin returns the tls package.
func Plugin() provider.Plugin {
	return provider.Plugin{Name: "tls", Version: schema.TLSVersion, Resources: map[string]provider.Resource{
		"tls:index/privateKey:PrivateKey": provider.Typed[keyInputs, key]{
			OnCheck:  func(_ context.Context, s provider.Step[keyInputs, key]) error { return s.In.check() },
			OnCreate: func(_ context.Context, s provider.Step[keyInputs, key]) (key, error) { return newKey(s.In) },
		},
		"tls:index/certRequest:CertRequest": provider.Typed[requestInputs, request]{
			OnCreate: func(_ context.Context, s provider.Step[requestInputs, request]) (request, error) {
				return newRequest(s.In)
			},
		},
		"tls:index/locallySignedCert:LocallySignedCert": provider.Typed[certificateInputs, certificate]{
			OnDiff: renewIfDue,
			OnCreate: func(_ context.Context, s provider.Step[certificateInputs, certificate]) (certificate, error) {
				return newCertificate(s.In)
			},
		},
	}}
}

type keyInputs struct {
	Algorithm  string `pulumi:"algorithm" change:"replace"`
	RSABits    int    `pulumi:"rsaBits" change:"replace"`
	ECDSACurve string `pulumi:"ecdsaCurve" change:"replace"`
}

type key struct {
	Algorithm         string `pulumi:"algorithm"`
	RSABits           int    `pulumi:"rsaBits"`
	ECDSACurve        string `pulumi:"ecdsaCurve"`
	PrivatePEM        string `pulumi:"privateKeyPem" secret:"always"`
	PrivateOpenSSH    string `pulumi:"privateKeyOpenssh" secret:"always"`
	PublicPEM         string `pulumi:"publicKeyPem"`
	PublicOpenSSH     string `pulumi:"publicKeyOpenssh"`
	FingerprintMD5    string `pulumi:"publicKeyFingerprintMd5"`
	FingerprintSHA256 string `pulumi:"publicKeyFingerprintSha256"`
}

var curves = map[string]elliptic.Curve{
	"P224": elliptic.P224(), "P256": elliptic.P256(), "P384": elliptic.P384(), "P521": elliptic.P521(),
}

func (in keyInputs) check() error {
	switch {
	case in.Algorithm != "RSA" && in.Algorithm != "ECDSA" && in.Algorithm != "ED25519":
		return fmt.Errorf("algorithm: is %q; use RSA, ECDSA or ED25519", in.Algorithm)
	case in.ECDSACurve != "" && curves[in.ECDSACurve] == nil:
		return fmt.Errorf("ecdsaCurve: is %q; use P224, P256, P384 or P521", in.ECDSACurve)
	}
	return nil
}

func newKey(in keyInputs) (key, error) {
	k := key{Algorithm: in.Algorithm, RSABits: cmp.Or(in.RSABits, 2048), ECDSACurve: cmp.Or(in.ECDSACurve, "P224")}
	signer, block, err := k.generate()
	if err != nil {
		return k, err
	}
	public, err := x509.MarshalPKIXPublicKey(signer.Public())
	if err != nil {
		return k, err
	}
	k.PrivatePEM, k.PublicPEM = string(pem.EncodeToMemory(block)), encode("PUBLIC KEY", public)
	// SSH has no P-224, so the stock plugin leaves these empty for it.
	if sshKey, err := ssh.NewPublicKey(signer.Public()); err == nil {
		private, err := ssh.MarshalPrivateKey(signer, "")
		if err != nil {
			return k, err
		}
		k.PrivateOpenSSH, k.PublicOpenSSH = string(pem.EncodeToMemory(private)), string(ssh.MarshalAuthorizedKey(sshKey))
		k.FingerprintMD5, k.FingerprintSHA256 = ssh.FingerprintLegacyMD5(sshKey), ssh.FingerprintSHA256(sshKey)
	}
	return k, nil
}

func (k key) generate() (crypto.Signer, *pem.Block, error) {
	switch k.Algorithm {
	case "RSA":
		private, err := rsa.GenerateKey(rand.Reader, k.RSABits)
		if err != nil {
			return nil, nil, err
		}
		return private, &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}, nil
	case "ECDSA":
		private, err := ecdsa.GenerateKey(curves[k.ECDSACurve], rand.Reader)
		if err != nil {
			return nil, nil, err
		}
		der, err := x509.MarshalECPrivateKey(private)
		return private, &pem.Block{Type: "EC PRIVATE KEY", Bytes: der}, err
	}
	_, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	return private, &pem.Block{Type: "PRIVATE KEY", Bytes: der}, err
}

func parseKey(input, encoded string) (_ crypto.Signer, algorithm string, _ error) {
	block, _ := pem.Decode([]byte(encoded))
	if block == nil {
		return nil, "", errors.New(input + ": is not PEM")
	}
	signer, err := pki.PrivateKey(block.Bytes)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", input, err)
	}
	switch signer.(type) {
	case *rsa.PrivateKey:
		return signer, "RSA", nil
	case *ecdsa.PrivateKey:
		return signer, "ECDSA", nil
	}
	return signer, "ED25519", nil
}

func encode(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
