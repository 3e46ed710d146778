package userfile

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Object is one manifest, in a form that does not depend on how its file was written.
type Object struct {
	manifest.Object
	// Source says where it was read, for a message.
	Source string
}

// serverFields are in what `oc get` prints, and are the server's to set.
var serverFields = [][]string{
	{"status"},
	{"metadata", "uid"}, {"metadata", "resourceVersion"}, {"metadata", "generation"}, {"metadata", "selfLink"},
	{"metadata", "creationTimestamp"}, {"metadata", "managedFields"},
	{"metadata", "annotations", corev1.LastAppliedConfigAnnotation},
}

var (
	apiVersion = regexp.MustCompile(`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[a-z][-a-z0-9]*$`)
	kindName   = regexp.MustCompile(`^[A-Za-z][-A-Za-z0-9]*$`)
	// objectName is as wide as any kind's rule. A role's name, for one, may have colons.
	objectName = regexp.MustCompile(`^[^/%\s.][^/%\s]{0,252}$`)
)

// Decode reads an Object's JSON.
func Decode(document string) (Object, error) {
	objects, err := objectsIn(json.RawMessage(document), "")
	if err != nil || len(objects) != 1 {
		return Object{}, cmp.Or(err, errors.New("is not one object"))
	}
	return objects[0], nil
}

func objectsIn(document json.RawMessage, source string) (objects []Object, _ error) {
	var head struct {
		metav1.TypeMeta
		Items *[]json.RawMessage `json:"items"`
	}
	if kubejson.Unmarshal(document, &head.TypeMeta) != nil || !apiVersion.MatchString(head.APIVersion) || !kindName.MatchString(head.Kind) {
		return nil, errors.New("is not a manifest with an apiVersion and a kind")
	}
	if head.GroupVersionKind().Group == "kustomize.config.k8s.io" {
		return nil, errKustomization
	}
	isList := strings.HasSuffix(head.Kind, "List") && kubejson.Unmarshal(document, &head) == nil && (head.Items != nil || head.Kind == "List")
	if !isList {
		o, err := newObject(document, source)
		return []Object{o}, err
	}
	for i, item := range *cmp.Or(head.Items, new([]json.RawMessage)) {
		found, err := objectsIn(item, source)
		if err != nil {
			return nil, fmt.Errorf("item %d %w", i+1, err)
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

func newObject(document json.RawMessage, source string) (Object, error) {
	var meta metav1.PartialObjectMetadata
	var whole unstructured.Unstructured
	if kubejson.Unmarshal(document, &meta) != nil || kubejson.Unmarshal(document, &whole.Object) != nil {
		return Object{}, errors.New("has metadata that Kubernetes cannot read; put numbers, true and false in quotes there")
	}
	key := kube.Key{TypeMeta: meta.TypeMeta, Namespace: meta.Namespace, Name: meta.Name}
	if isClusterWide(key) {
		key.Namespace = ""
		whole.SetNamespace("")
	}
	if err := checkKey(key); err != nil {
		return Object{}, err
	}
	for _, field := range serverFields {
		unstructured.RemoveNestedField(whole.Object, field...)
	}
	if len(whole.GetAnnotations()) == 0 {
		whole.SetAnnotations(nil)
	}
	if err := checkData(key, document); err != nil {
		return Object{}, err
	}
	if key.IsA(kube.Secrets.Key) {
		if err := encodeStringData(&whole); err != nil {
			return Object{}, err
		}
	}
	encoded, err := json.Marshal(whole.Object)
	o := manifest.Object{Key: key, JSON: encoded, Effect: EffectOf(key, meta.Labels)}
	return Object{Object: o, Source: source}, err
}

func checkKey(key kube.Key) error {
	switch {
	case !objectName.MatchString(key.Name):
		return errors.New("needs a metadata.name, without blanks or slashes")
	case key.Namespace == "" && needsNamespace(key):
		return fmt.Errorf("needs a metadata.namespace for %s", key)
	case key.Namespace != "" && len(validation.IsDNS1123Label(key.Namespace)) > 0:
		return errors.New("has a metadata.namespace that is not of lower-case letters, digits and dashes")
	}
	return nil
}

// checkData comes before the server's own check, whose message would quote the value.
func checkData(key kube.Key, document json.RawMessage) error {
	switch {
	case key.IsA(kube.Secrets.Key) && kubejson.Unmarshal(document, &corev1.Secret{}) != nil:
		return fmt.Errorf("gives %s a value that is not base64 under data, or not in quotes under stringData", key)
	case key.IsA(kube.ConfigMaps.Key) && kubejson.Unmarshal(document, &corev1.ConfigMap{}) != nil:
		return fmt.Errorf("gives %s a value that is not text; put numbers, true and false in quotes", key)
	}
	return nil
}

// encodeStringData does what the server would. A key that is applied as stringData is never removed again.
func encodeStringData(secret *unstructured.Unstructured) error {
	plain, _, _ := unstructured.NestedStringMap(secret.Object, "stringData") // checkData has seen to its type
	unstructured.RemoveNestedField(secret.Object, "stringData")
	if secret.Object["data"] == nil {
		unstructured.RemoveNestedField(secret.Object, "data")
	}
	for name, value := range plain {
		if err := unstructured.SetNestedField(secret.Object, base64.StdEncoding.EncodeToString([]byte(value)), "data", name); err != nil {
			return err
		}
	}
	return nil
}

// Secret returns the manifest for a Secret from the stack file.
func Secret(s spec.Secret, source string) (Object, error) {
	document, err := json.Marshal(corev1.Secret{
		TypeMeta:   kube.Secrets.TypeMeta,
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name},
		Type:       cmp.Or(corev1.SecretType(s.Type), corev1.SecretTypeOpaque),
		StringData: s.Data,
	})
	if err != nil {
		return Object{}, err
	}
	return newObject(document, source)
}
