package tls

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
)

func TestEachKindOfKeyGetsACertificateThatVerifies(t *testing.T) {
	authority := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ca"), Lifetime: time.Hour})
	for _, in := range []keyInputs{{Algorithm: "RSA"}, {Algorithm: "ECDSA", ECDSACurve: "P256"}, {Algorithm: "ED25519"}} {
		k, err := newKey(in)
		require.NoError(t, err)
		signer, err := ssh.ParsePrivateKey([]byte(k.PrivateOpenSSH))
		require.NoError(t, err)
		assert.Equal(t, k.PublicOpenSSH, string(ssh.MarshalAuthorizedKey(signer.PublicKey())))

		r, err := newRequest(requestInputs{PrivateKeyPEM: k.PrivatePEM, IPAddresses: []string{"10.0.0.4"}})
		require.NoError(t, err)
		assert.Equal(t, in.Algorithm, r.KeyAlgorithm)
		c, err := newCertificate(certificateInputs{
			RequestPEM: r.PEM, CACertPEM: string(authority.Cert), CAPrivateKeyPEM: string(authority.Key),
			AllowedUses: []string{"digital_signature", "server_auth"}, ValidityHours: 2,
		})
		require.NoError(t, err)
		require.NoError(t, certs.Pair{Cert: []byte(c.PEM), Key: []byte(k.PrivatePEM)}.Verify("10.0.0.4", authority.Cert, time.Now()))

		for hours, due := range map[int]bool{1: false, 3: true} {
			change, err := renewIfDue(t.Context(), provider.Step[certificateInputs, certificate]{In: certificateInputs{EarlyRenewalHours: hours}, Out: c})
			require.NoError(t, err)
			assert.Equal(t, due, change != nil)
		}
	}
}
