//go:build peers

package peers

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestOpenSSLVerifiesTheConfigServerByAddress(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, `{dns: {mode: node}, workers: null}`)
	s.Up()
	secret := rig.Object[corev1.Secret](s.Stamp, "secrets/openshift-machine-config-operator/machine-config-server-tls")
	root := rig.WriteFile(t, "root.crt", rig.Object[corev1.ConfigMap](s.Stamp, "configmaps/kube-system/root-ca").Data["ca.crt"])
	certificate, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	defer server.Close()

	connect := func(flag, identity string) error {
		return exec.CommandContext(t.Context(), "openssl", "s_client", "-connect", server.Listener.Addr().String(),
			"-CAfile", root, "-verify_return_error", "-purpose", "sslserver", flag, identity).Run()
	}
	require.NoError(t, connect("-verify_ip", s.Outputs().APIIntAddress))
	require.NoError(t, connect("-verify_hostname", "api-int.demo.example.test"))
	assert.Error(t, connect("-verify_ip", "10.0.0.5"))
}
