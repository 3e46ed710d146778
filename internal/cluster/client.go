// Package cluster is the client for the cluster's own API: waits, CSRs and nodes.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

const (
	apiPort = "6443"
	// fieldManager is the name under which the server records the fields that we set. Clusters hold it, so it may not change.
	fieldManager = "pulumi-resource-openshift"
)

// Client talks to one cluster. It uses client-go's REST layer alone: the
// typed clientset would double the plugin's build time for a dozen paths.
type Client struct {
	config    *rest.Config
	rest      *rest.RESTClient
	kinds     kinds
	answered  atomic.Pointer[time.Time]
	admission admission
	// rolling is held while a MachineSet rolls, and scaling while the autoscaler's objects change.
	rolling, scaling sync.Mutex
}

// New dials the balancer's address, and verifies it under the api-int name,
// whose certificate administrators do not replace.
func New(api schema.API, getenv func(string) string) (*Client, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(api.Kubeconfig))
	if err != nil {
		return nil, errors.New("the installer's kubeconfig is unreadable")
	}
	config.Host = "https://" + net.JoinHostPort(api.Address, apiPort)
	config.ServerName = "api-int." + api.Domain
	proxy, err := proxyFor(api, getenv)
	if err != nil {
		return nil, err
	}
	config.Proxy = http.ProxyURL(proxy)
	return NewForConfig(config)
}

// NewForConfig wraps a finished client-go config.
func NewForConfig(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, metav1.Unversioned)
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.Timeout = 30 * time.Second
	config.QPS = -1 // the server's own fairness rules apply
	config.WarningHandler = rest.NoWarnings{}
	client, err := rest.UnversionedRESTClientFor(config)
	return &Client{config: config, rest: client}, err
}

// proxyFor honours NO_PROXY by the cluster's names as well as by the address that we dial.
func proxyFor(api schema.API, getenv func(string) string) (proxy *url.URL, err error) {
	if api.Proxy != "" {
		proxy, err = url.Parse(api.Proxy)
		if err != nil {
			return nil, errors.New("cluster.apiProxy: is not a URL")
		}
		return proxy, nil
	}
	for _, host := range []string{"api." + api.Domain, "api-int." + api.Domain, api.Address} {
		proxy, err = transport.Proxy(getenv)(&url.URL{Scheme: "https", Host: net.JoinHostPort(host, apiPort)})
		if err != nil || proxy == nil {
			break
		}
	}
	return proxy, err
}

func get[T any](ctx context.Context, c *Client, ref kube.Ref[T]) (T, error) {
	return read[T](ctx, c.rest.Get().AbsPath(ref.Path()))
}

// find is get, but answers an empty object for one that does not exist.
func find[T any](ctx context.Context, c *Client, ref kube.Ref[T]) (T, error) {
	found, err := get(ctx, c, ref)
	if apierrors.IsNotFound(err) {
		return found, nil
	}
	return found, err
}

func list[T any](ctx context.Context, c *Client, collection kube.Ref[T]) ([]T, error) {
	return listWhere(ctx, c, collection, metav1.ListOptions{})
}

// listIfServed is list, for a kind that comes with a capability.
func listIfServed[T any](ctx context.Context, c *Client, collection kube.Ref[T]) ([]T, error) {
	items, err := list(ctx, c, collection)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return items, err
}

func listWhere[T any](ctx context.Context, c *Client, collection kube.Ref[T], where metav1.ListOptions) ([]T, error) {
	request := c.rest.Get().AbsPath(collection.Collection()).SpecificallyVersionedParams(&where, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	found, err := read[struct{ Items []T }](ctx, request)
	return found.Items, err
}

// Read returns an object of any kind, or nil if it does not exist.
func (c *Client) Read(ctx context.Context, key kube.Key) (json.RawMessage, error) {
	return find(ctx, c, kube.Ref[json.RawMessage]{Key: key})
}

func read[T any](ctx context.Context, request *rest.Request) (object T, _ error) {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return object, transport.Cause(err)
	}
	data, _ := result.Raw()
	if err := json.Unmarshal(data, &object); err != nil {
		return object, fmt.Errorf("%s: %w", request.URL().Path, err)
	}
	return object, nil
}

func send(ctx context.Context, request *rest.Request, body any) error {
	request, err := withBody(request, body)
	if err != nil {
		return err
	}
	return transport.Cause(request.Do(ctx).Error())
}

func withBody(request *rest.Request, body any) (*rest.Request, error) {
	data, err := json.Marshal(body)
	// Unless it is asked to be strict, the server drops a field that it does not know, and reports success.
	return request.Param("fieldValidation", metav1.FieldValidationStrict).Param("fieldManager", fieldManager).Body(data), err
}

func (c *Client) put(ctx context.Context, path string, object any) error {
	return send(ctx, c.rest.Put().AbsPath(path).SetHeader("Content-Type", runtime.ContentTypeJSON), object)
}

// post leaves a 429 to its caller's wait, where client-go would sleep on it unseen.
func (c *Client) post(ctx context.Context, path string, object any) error {
	return send(ctx, c.rest.Post().AbsPath(path).MaxRetries(0).SetHeader("Content-Type", runtime.ContentTypeJSON), object)
}

func (c *Client) patch(ctx context.Context, key kube.Key, patch any) error {
	return final(send(ctx, c.rest.Patch(types.MergePatchType).AbsPath(key.Path()), patch))
}

// final marks the server's verdict on a write as one that no waiting will change.
func final(err error) error {
	denied := apierrors.IsForbidden(err) && strings.Contains(err.Error(), "denied the request")
	if isMalformed(err) || denied {
		return RefusedError("the cluster refused a change: " + err.Error())
	}
	return err
}

// isMalformed also knows an apply that does not fit its kind's schema, which the server reports as a fault of its own.
func isMalformed(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || err != nil && strings.Contains(err.Error(), "failed to create typed patch object")
}

// Delete removes an object. One that is already gone is no error.
func (c *Client) Delete(ctx context.Context, key kube.Key) error {
	// Some kinds, such as a Job, would by default leave what they have made.
	request := c.rest.Delete().AbsPath(key.Path()).Param("propagationPolicy", string(metav1.DeletePropagationBackground))
	if err := request.Do(ctx).Error(); !apierrors.IsNotFound(err) {
		return final(transport.Cause(err))
	}
	return nil
}
