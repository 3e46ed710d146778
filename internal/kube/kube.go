// Package kube names the objects of a cluster's API, together with their Go types. It is pure.
package kube

import (
	"cmp"
	"path"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"
)

// Key locates an object. One without a Name stands for a collection.
type Key struct {
	metav1.TypeMeta
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Resource is the kind's name in a path. If it is empty, that is the kind's plural.
	Resource string `json:"-"`
}

// Path returns where the API keeps the object. It also stands for the object in a stack's state.
func (k Key) Path() string { return path.Join(k.Collection(), k.Name) }

// Collection returns where the API lists and creates such objects.
func (k Key) Collection() string {
	root := "/apis"
	if k.GroupVersionKind().Group == "" {
		root = "/api"
	}
	plural, _ := meta.UnsafeGuessKindToResource(k.GroupVersionKind())
	resource := cmp.Or(k.Resource, plural.Resource)
	if k.Namespace == "" {
		return path.Join(root, k.APIVersion, resource)
	}
	return path.Join(root, k.APIVersion, "namespaces", k.Namespace, resource)
}

// String names the object in a message.
func (k Key) String() string { return k.Kind + " " + path.Join(k.Namespace, k.Name) }

// ID stands for the object whatever its API version. Unlike String, it tells two groups' kinds of one name apart.
func (k Key) ID() string {
	return k.GroupVersionKind().GroupKind().String() + " " + path.Join(k.Namespace, k.Name)
}

// IsA reports whether the object is of the same kind as another, or as a collection.
func (k Key) IsA(other Key) bool {
	return k.GroupVersionKind().GroupKind() == other.GroupVersionKind().GroupKind()
}

// Ref is the Key of an object, or of a collection of objects, whose Go type is T.
type Ref[T any] struct {
	Key
}

// In narrows a collection to a namespace.
func (r Ref[T]) In(namespace string) Ref[T] {
	r.Namespace = namespace
	return r
}

// Named picks one object of a collection.
func (r Ref[T]) Named(name string) Ref[T] {
	r.Name = name
	return r
}

// All returns the collection of a kind, which has the name of its Go type.
func All[T any](version k8sschema.GroupVersion) Ref[T] {
	kind := metav1.TypeMeta{APIVersion: version.String(), Kind: reflect.TypeFor[T]().Name()}
	return Ref[T]{Key: Key{TypeMeta: kind}}
}
