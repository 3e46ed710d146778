package cluster

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const userData = "userData"

// Pointer returns a role's pointer config, or nil if the cluster keeps
// none, and the certificate that the machine config server presents.
func (c *Client) Pointer(ctx context.Context, role string) ([]byte, *x509.Certificate, error) {
	serving, err := get(ctx, c, kube.ConfigServerSecret)
	if err != nil {
		return nil, nil, err
	}
	chain, err := pki.Certificates(serving.Data[corev1.TLSCertKey])
	if err != nil {
		return nil, nil, fmt.Errorf("the Secret machine-config-server-tls %w", err)
	}
	pointer, err := find(ctx, c, kube.UserData(role))
	return pointer.Data[userData], chain[0], err
}

// StalePointers returns the Secrets whose pointer config names another host, as they would be with this one.
func (c *Client) StalePointers(ctx context.Context, host string) (stale []corev1.Secret, _ error) {
	for _, role := range []string{names.Master, names.Worker} {
		secret, err := get(ctx, c, kube.UserData(role))
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		pointer, err := ignition.Repoint(secret.Data[userData], host)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kube.UserData(role), err)
		}
		if !bytes.Equal(pointer, secret.Data[userData]) {
			secret.Data[userData] = pointer
			stale = append(stale, secret)
		}
	}
	return stale, nil
}

// Repoint has the cluster's pointer configs name a host.
func (c *Client) Repoint(ctx context.Context, host string) error {
	stale, err := c.StalePointers(ctx, host)
	for _, secret := range stale {
		err = errors.Join(err, final(c.put(ctx, kube.Secrets.In(secret.Namespace).Named(secret.Name).Path(), secret)))
	}
	return err
}
