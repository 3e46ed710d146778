package cluster

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// ErrNoKind says that the API does not serve a kind, or not yet.
var ErrNoKind = errors.New("the cluster has no such kind")

// ErrNoNamespace says that a key lacks the namespace that its kind needs.
const ErrNoNamespace = RefusedError("it needs a metadata.namespace")

// kinds remembers those that the API has been seen to serve.
type kinds struct {
	mu     sync.Mutex
	served map[metav1.TypeMeta]metav1.APIResource
}

// Locate completes the key of an object of any kind, so that its path is right.
func (c *Client) Locate(ctx context.Context, key kube.Key) (kube.Key, error) {
	resource, err := c.resourceOf(ctx, key)
	if err != nil {
		return key, err
	}
	key.Resource = resource.Name
	if !resource.Namespaced {
		key.Namespace = ""
	} else if key.Namespace == "" {
		return key, ErrNoNamespace
	}
	return key, nil
}

func (c *Client) resourceOf(ctx context.Context, key kube.Key) (metav1.APIResource, error) {
	k := &c.kinds
	k.mu.Lock()
	defer k.mu.Unlock()
	if resource, found := k.served[key.TypeMeta]; found {
		return resource, nil
	}
	groupVersion := path.Dir(kube.Key{TypeMeta: key.TypeMeta}.Collection())
	list, err := read[metav1.APIResourceList](ctx, c.rest.Get().AbsPath(groupVersion))
	if err != nil && !apierrors.IsNotFound(err) {
		return metav1.APIResource{}, err
	}
	if k.served == nil {
		k.served = map[metav1.TypeMeta]metav1.APIResource{}
	}
	for _, resource := range list.APIResources {
		if isSubresource := strings.Contains(resource.Name, "/"); !isSubresource {
			k.served[metav1.TypeMeta{APIVersion: key.APIVersion, Kind: resource.Kind}] = resource
		}
	}
	resource, found := k.served[key.TypeMeta]
	if !found {
		return resource, fmt.Errorf("%w as %s in %s", ErrNoKind, key.Kind, key.APIVersion)
	}
	return resource, nil
}

// PreferredVersion returns a key in the version of its group that the API prefers. It returns ErrNoKind if the group is gone.
func (c *Client) PreferredVersion(ctx context.Context, key kube.Key) (kube.Key, error) {
	name := key.GroupVersionKind().Group
	if name == "" {
		return key, nil
	}
	group, err := read[metav1.APIGroup](ctx, c.rest.Get().AbsPath("/apis", name))
	if apierrors.IsNotFound(err) {
		return key, ErrNoKind
	}
	key.APIVersion = group.PreferredVersion.GroupVersion
	return key, err
}
