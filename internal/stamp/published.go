package stamp

import (
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// TryPublishedEndpoints signs in and reads from ARM as a program that knows
// only the stamp's metadata does, without the overrides of the config.
func (c *Client) TryPublishedEndpoints(ctx context.Context) error {
	plain := &Client{Config: c.Config, Principal: c.Principal, HTTP: c.HTTP}
	plain.Config.Endpoints = spec.Endpoints{}
	var err error
	plain.Environment, err = discover(ctx, plain.HTTP, plain.Config)
	if err != nil {
		return err
	}
	credential, err := signIn(ctx, plain.HTTP, plain.Environment, plain.Principal)
	if err != nil {
		return err
	}
	bearer := runtime.NewBearerTokenPolicy(credential, []string{plain.scope()}, nil)
	plain.pipeline = runtime.NewPipeline(userAgent, userAgentVersion,
		runtime.PipelineOptions{PerRetry: []policy.Policy{bearer}},
		&policy.ClientOptions{Transport: plain.HTTP, Retry: briefRetries()})
	_, err = List[Resource](ctx, plain, plain.Subscription()+"/locations")
	return err
}
