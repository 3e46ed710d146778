package cluster

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Login returns what an operator signs in with. It is empty if the Secret is gone.
func (c *Client) Login(ctx context.Context, s manifest.OperatorSecret) (manifest.Login, error) {
	secret, err := find(ctx, c, s.Ref)
	return manifest.LoginIn(secret), err
}

// TrustBundle returns the CAs that the nodes trust beside the public ones.
func (c *Client) TrustBundle(ctx context.Context) (string, error) {
	bundle, err := find(ctx, c, kube.TrustBundle)
	return bundle.Data[kube.CABundleKey], err
}

// Endpoints returns the document that tells the cluster where the stamp's services are, or "".
func (c *Client) Endpoints(ctx context.Context) (string, error) {
	config, err := find(ctx, c, kube.CloudConfig)
	return config.Data[manifest.EndpointsKey], err
}
