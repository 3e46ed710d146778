// Package manifest renders what a cluster is told, both at install and later. It is pure.
package manifest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

//go:embed templates
var templateFiles embed.FS

// Every value goes through json or base64, so that users' text stays text.
var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"json":   quote,
	"base64": func(s string) (string, error) { return quote([]byte(s)) },
}).ParseFS(templateFiles, "templates/*"))

func quote(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

// Object is a manifest. It is also the merge patch that brings a live object to it.
type Object struct {
	metav1.TypeMeta
	Namespace, Name string
	JSON            json.RawMessage
}

// Path returns where the API keeps the object.
func (o Object) Path() string { return path.Join(o.Collection(), o.Name) }

// Collection returns where the API creates the object.
func (o Object) Collection() string {
	root := "/apis"
	if o.APIVersion == "v1" {
		root = "/api"
	}
	plural, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
	if o.Namespace == "" {
		return path.Join(root, o.APIVersion, plural.Resource)
	}
	return path.Join(root, o.APIVersion, "namespaces", o.Namespace, plural.Resource)
}

// Digest stands for the object's contents in a stack's state.
func (o Object) Digest() string { return fmt.Sprintf("%x", sha256.Sum256(o.JSON)) }

// Digests maps each object's path to a digest of its contents.
func Digests(objects []Object) map[string]string {
	digests := map[string]string{}
	for _, o := range objects {
		digests[o.Path()] = o.Digest()
	}
	return digests
}

// batch gathers objects, and the first error in making them.
type batch struct {
	objects []Object
	err     error
}

// add renders a template of one or more objects. Its errors quote no data.
func (b *batch) add(name string, data any) {
	var out bytes.Buffer
	if b.err == nil {
		b.err = templates.ExecuteTemplate(&out, name+".yaml", data)
	}
	for document := range strings.SplitSeq(out.String(), "\n---\n") {
		var parsed metav1.PartialObjectMetadata
		encoded, err := yaml.YAMLToJSON([]byte(document))
		if b.err == nil && (err != nil || json.Unmarshal(encoded, &parsed) != nil) {
			b.err = fmt.Errorf("the manifest %s did not render as YAML", name)
		}
		b.objects = append(b.objects, Object{parsed.TypeMeta, parsed.Namespace, parsed.Name, encoded})
	}
}

// addMachineConfigs carries a config to the nodes of both roles. Each name is 99-<role>-<suffix>.
func (b *batch) addMachineConfigs(suffix string, config *ignition.Config) {
	raw, err := config.Marshal()
	b.err = cmp.Or(b.err, err)
	for _, role := range []string{names.Master, names.Worker} {
		b.add("machine-config", struct {
			Role, Suffix string
			Config       json.RawMessage
		}{role, suffix, raw})
	}
}

// single renders a template of one object.
func single(name string, data any) (Object, error) {
	var b batch
	b.add(name, data)
	return b.objects[0], b.err
}

// mapPatch sets the wanted entries, removes the former ones, and leaves those of others.
func mapPatch(former, wanted map[string]string) map[string]*string {
	patch := map[string]*string{}
	for key := range former {
		patch[key] = nil
	}
	for key, value := range wanted {
		patch[key] = &value
	}
	return patch
}
