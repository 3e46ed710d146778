// Package stamp is the client for a stamp's ARM and blob services.
package stamp

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

const (
	userAgent        = "openshift-azurestack"
	userAgentVersion = "v" + schema.OpenShiftVersion
)

// Client is a signed-in session with one subscription.
type Client struct {
	Environment
	Config    schema.Stamp
	Principal principal.Principal
	// HTTP trusts the stamp's CA and uses the site's proxy.
	HTTP *http.Client

	pipeline runtime.Pipeline
}

// Connect discovers the stamp and signs in. Its errors name the setting at fault.
func Connect(ctx context.Context, config schema.Stamp, getenv func(string) string) (*Client, error) {
	c := &Client{Config: config}
	var err error
	c.Principal, err = FindPrincipal(config, getenv)
	if err != nil {
		return nil, err
	}
	c.HTTP, err = transport.New(config.CABundle, getenv)
	if err != nil {
		return nil, err
	}
	c.Environment, err = discover(ctx, c.HTTP, config)
	if err != nil {
		return nil, err
	}
	if c.ADFS() {
		c.Principal.TenantID = adfsTenant
	}
	credential, err := signIn(ctx, c.HTTP, c.Environment, c.Principal)
	if err != nil {
		return nil, err
	}
	bearer := runtime.NewBearerTokenPolicy(credential, []string{c.scope()}, nil)
	c.pipeline = runtime.NewPipeline(userAgent, userAgentVersion,
		runtime.PipelineOptions{PerRetry: []policy.Policy{bearer}},
		&policy.ClientOptions{Transport: c.HTTP, Retry: patientRetries()})
	return c, nil
}

// Subscription returns the subscription's ID path.
func (c *Client) Subscription() string { return "/subscriptions/" + c.Principal.SubscriptionID }

// Group returns the ID of a group in the subscription.
func (c *Client) Group(name string) armid.GroupID {
	return armid.Group(c.Principal.SubscriptionID, name)
}

// Get reads a resource.
func Get[T any](ctx context.Context, c *Client, id string) (T, error) {
	return fetch[T](ctx, c, http.MethodGet, c.url(id), nil)
}

// Find reads a resource, and returns nil if it does not exist.
func Find[T any](ctx context.Context, c *Client, id string) (*T, error) {
	found, err := Get[*T](ctx, c, id)
	if IsNotFound(err) {
		return nil, nil
	}
	return found, err
}

// List reads every page of a collection.
func List[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	type page struct {
		Value    []T    `json:"value"`
		NextLink string `json:"nextLink"`
	}
	var all []T
	for next := c.url(path); next != ""; {
		p, err := fetch[page](ctx, c, http.MethodGet, next, nil)
		if err != nil {
			return nil, err
		}
		all, next = append(all, p.Value...), p.NextLink
	}
	return all, nil
}

// Post calls an action that answers at once.
func Post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return fetch[T](ctx, c, http.MethodPost, c.url(path), body)
}

// Precondition guards a write against somebody else's.
type Precondition struct {
	// ETag, if set, must still be the resource's.
	ETag string
	// Absent requires that the resource not exist.
	Absent bool
}

// Put writes a resource, and waits until the stamp has finished with it.
func (c *Client) Put(ctx context.Context, id string, body any, when Precondition) error {
	return c.write(ctx, http.MethodPut, id, body, when)
}

// Patch changes the fields that the body names, and waits until the stamp has finished with them.
func (c *Client) Patch(ctx context.Context, id string, body any, when Precondition) error {
	return c.write(ctx, http.MethodPatch, id, body, when)
}

// Delete removes a resource and waits. A resource that is already gone is no error.
func (c *Client) Delete(ctx context.Context, id string) error {
	remove := func() error { return c.write(ctx, http.MethodDelete, id, nil, Precondition{}) }
	err := retryFailedOperations(ctx, remove)
	if c.waitedOutCreate(ctx, id, err) {
		err = retryFailedOperations(ctx, remove)
	}
	if IsNotFound(err) {
		return nil
	}
	return err
}

func (c *Client) write(ctx context.Context, method, id string, body any, when Precondition) error {
	response, err := c.send(ctx, method, c.url(id), body, when)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return describe(method, id, c.await(ctx, response))
}

func fetch[T any](ctx context.Context, c *Client, method, url string, body any) (result T, _ error) {
	response, err := c.send(ctx, method, url, body, Precondition{})
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	if err := runtime.UnmarshalAsJSON(response, &result); err != nil {
		return result, fmt.Errorf("%s %s: %w", method, response.Request.URL.Path, err)
	}
	return result, nil
}

func (c *Client) send(ctx context.Context, method, url string, body any, when Precondition) (*http.Response, error) {
	request, err := runtime.NewRequest(ctx, method, url)
	if err == nil && body != nil {
		err = runtime.MarshalAsJSON(request, body)
	}
	if err != nil {
		return nil, err
	}
	header := request.Raw().Header
	header.Set("Accept", "application/json")
	if when.ETag != "" {
		header.Set("If-Match", when.ETag)
	}
	if when.Absent {
		header.Set("If-None-Match", "*")
	}
	response, err := c.pipeline.Do(request)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = runtime.NewResponseError(response)
	}
	return response, c.explainRejectedToken(describe(method, request.Raw().URL.Path, err))
}

func (c *Client) url(path string) string {
	path, query, _ := strings.Cut(path, "?")
	// The DNS API marks a record's name as not to be encoded, so *.apps goes as it is.
	escaped := strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), "%2A", "*")
	return c.ARM + escaped + "?" + strings.TrimPrefix(query+"&api-version="+c.APIVersion(path), "&")
}
