// Package manifest builds what a cluster is told, both at install and later. It is pure.
package manifest

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// Object is a manifest. It is also the merge patch that brings a live object to it, so it names only the fields that are ours.
type Object struct {
	kube.Key
	Effect Effect
	JSON   json.RawMessage
}

// Digest stands for the object's contents in a stack's state. A new program must give
// the same settings the same digest, or it would write them again and might reboot the nodes.
func (o Object) Digest() string { return fmt.Sprintf("%x", sha256.Sum256(o.JSON)) }

// Digests maps each object's path to its digest.
func Digests(objects []Object) map[string]string {
	digests := map[string]string{}
	for _, o := range objects {
		digests[o.Path()] = o.Digest()
	}
	return digests
}

// blank is a field that a patch names even when it is empty, since leaving it out would keep what the cluster has.
type blank struct {
	path []string
	// value is "", or nil to remove the field.
	value *string
}

func orNull(path ...string) blank { return blank{path: path} }

func orEmpty(path ...string) blank { return blank{path: path, value: new("")} }

// orNullEach removes the former entries of a map that are not set again, and leaves those of others.
func orNullEach(former map[string]string, path ...string) (blanks []blank) {
	for key := range former {
		blanks = append(blanks, orNull(slices.Concat(path, []string{key})...))
	}
	return blanks
}

// newObject keeps only the fields that are set. The API's types would send many zero values, which would clear what others have set.
func newObject[T any](ref kube.Ref[T], value T, blanks ...blank) (Object, error) {
	unset, unsetErr := json.Marshal(new(T))
	set, setErr := json.Marshal(value)
	if err := errors.Join(unsetErr, setErr); err != nil {
		return Object{}, err
	}
	patch, err := jsonpatch.CreateMergePatch(unset, set)
	if err != nil {
		return Object{}, err
	}
	return fromFields(ref.Key, patch, blanks)
}

func fromFields(key kube.Key, document []byte, blanks []blank) (Object, error) {
	var object unstructured.Unstructured
	if err := json.Unmarshal(document, &object.Object); err != nil {
		return Object{}, err
	}
	object.SetGroupVersionKind(key.GroupVersionKind())
	object.SetNamespace(key.Namespace)
	object.SetName(key.Name)
	for _, b := range blanks {
		if err := b.fill(&object); err != nil {
			return Object{}, err
		}
	}
	// A map is written in the order of its keys, which keeps the digest steady.
	encoded, err := json.Marshal(object.Object)
	return Object{Key: key, JSON: encoded}, err
}

func (b blank) fill(object *unstructured.Unstructured) error {
	if _, set, err := unstructured.NestedFieldNoCopy(object.Object, b.path...); set || err != nil {
		return err
	}
	if b.value == nil {
		return unstructured.SetNestedField(object.Object, nil, b.path...)
	}
	return unstructured.SetNestedField(object.Object, *b.value, b.path...)
}

// patches gathers objects, and the errors in making them.
type patches struct {
	objects []Object
	err     error
}

func (p *patches) add(o Object, err error) {
	p.objects = append(p.objects, o)
	p.err = errors.Join(p.err, err)
}
