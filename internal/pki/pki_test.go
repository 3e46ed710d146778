package pki

import (
	"crypto/x509"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text/texttest"
)

var authority = certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ca"), Lifetime: time.Hour})

func TestACAReadsTheSameInEveryForm(t *testing.T) {
	want := string(authority.Cert)
	loaded, err := authority.TLS()
	require.NoError(t, err)
	forms := texttest.Saves(want)
	forms["as DER"] = loaded.Leaf.Raw
	forms["with OpenSSL's text around it"] = []byte("Bag Attributes\nsubject=CN = ca\n" + want + "---\nDONE")
	forms["indented, as in YAML"] = []byte("  " + strings.ReplaceAll(want, "\n", "\n  "))
	forms["folded onto one line"] = []byte(strings.ReplaceAll(want, "\n", " "))
	forms["twice"] = []byte(want + want)
	for how, data := range forms {
		certificates, err := Certificates(data)
		require.NoError(t, err, how)
		assert.Equal(t, want, EncodeCertificates(certificates...), how)
	}
}

func TestADoubtfulCAIsRefused(t *testing.T) {
	pem := string(authority.Cert)
	for data, want := range map[string]string{
		pem + pem[:200]:             "cut off or damaged",
		pem + string(authority.Key): "holds a PRIVATE KEY",
		"<html>":                    "holds no certificate",
		"\x30\x82\xff\xfe\x00":      "export a PFX or P7B",
	} {
		_, err := Certificates([]byte(data))
		assert.ErrorContains(t, err, want)
	}
}

func TestAClientCertificateIsPEMOrPFX(t *testing.T) {
	pair := authority.Issue(certs.Request{Subject: certs.Named("client"), Client: true, Lifetime: time.Hour, RSA: true})
	loaded, err := pair.TLS()
	require.NoError(t, err)
	forms := texttest.Saves(string(authority.Cert) + string(pair.Key) + string(pair.Cert))
	for how, encoder := range map[string]*pkcs12.Encoder{"PFX with 3DES": pkcs12.LegacyDES, "PFX with AES": pkcs12.Modern} {
		forms[how], err = encoder.Encode(loaded.PrivateKey, loaded.Leaf, []*x509.Certificate{}, "pass word")
		require.NoError(t, err)
	}
	for how, data := range forms {
		got, err := ReadClientCertificate(data, "pass word")
		require.NoError(t, err, how)
		assert.Equal(t, "client", got.Chain[0].Subject.CommonName, how)
	}
	_, err = ReadClientCertificate(forms["PFX with AES"], "wrong")
	require.ErrorContains(t, err, "credentials.clientCertificatePassword")
	_, err = ReadClientCertificate(pair.Cert, "")
	require.ErrorContains(t, err, "holds no RSA private key")
}

func FuzzCertificates(f *testing.F) {
	f.Add(authority.Cert)
	f.Fuzz(func(t *testing.T, data []byte) {
		if certificates, err := Certificates(data); err == nil {
			again, err := Certificates([]byte(EncodeCertificates(certificates...)))
			require.NoError(t, err)
			assert.True(t, certificates[0].Equal(again[0]))
		}
	})
}
