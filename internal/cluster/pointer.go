package cluster

import (
	"bytes"
	"context"
	"crypto/x509"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const userData = "userData"

// WorkerPointer returns the workers' pointer config, or nil if the cluster
// keeps none, and the certificate that the machine config server presents.
func (c *Client) WorkerPointer(ctx context.Context) ([]byte, *x509.Certificate, error) {
	serving, err := get(ctx, c, kube.ConfigServerSecret)
	if err != nil {
		return nil, nil, err
	}
	chain, err := pki.Certificates(serving.Data[corev1.TLSCertKey])
	if err != nil {
		return nil, nil, fmt.Errorf("the Secret machine-config-server-tls %w", err)
	}
	pointer, err := find(ctx, c, kube.UserData(names.Worker))
	return pointer.Data[userData], chain[0], err
}

func (c *Client) repoint(ctx context.Context, host string) error {
	for _, role := range []string{names.Master, names.Worker} {
		secret, err := get(ctx, c, kube.UserData(role))
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return err
		}
		pointer, err := ignition.Repoint(secret.Data[userData], host)
		if err == nil && !bytes.Equal(pointer, secret.Data[userData]) {
			secret.Data[userData] = pointer
			err = final(c.put(ctx, kube.UserData(role).Path(), secret))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
