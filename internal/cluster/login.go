package cluster

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Login returns what an operator signs in with. It is empty if the Secret is gone.
func (c *Client) Login(ctx context.Context, s manifest.OperatorSecret) (manifest.Login, error) {
	secret, err := get[corev1.Secret](ctx, c, s.Path())
	if apierrors.IsNotFound(err) {
		return manifest.Login{}, nil
	}
	return manifest.Login{
		TenantID: string(secret.Data["azure_tenant_id"]),
		ClientID: string(secret.Data["azure_client_id"]),
		Secret:   string(secret.Data["azure_client_secret"]),
	}, err
}
