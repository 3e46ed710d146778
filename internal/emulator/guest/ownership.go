package guest

import (
	"encoding/json"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/yaml"
)

// fieldManager is the API server's own. It has no schemas here, so it takes each list as a whole, as for a CRD without them.
func (r resource) fieldManager() *managedfields.FieldManager {
	kind := schema.FromAPIVersionAndKind(r.apiVersion, r.kind)
	// It fails only without a type converter.
	manager, _ := managedfields.NewDefaultCRDFieldManager(managedfields.NewDeducedTypeConverter(), oneVersion{},
		unstructuredscheme.NewUnstructuredDefaulter(), unstructuredscheme.NewUnstructuredCreator(), kind, kind.GroupVersion(), "", nil)
	return manager
}

// oneVersion converts nothing, since each kind is served in one version.
type oneVersion struct{}

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Convert(_, _, _ any) error { return errors.ErrUnsupported }

func (oneVersion) ConvertFieldLabel(schema.GroupVersionKind, string, string) (label, value string, _ error) {
	return "", "", errors.ErrUnsupported
}

func (r resource) parse(document []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	_ = kubejson.Unmarshal(document, &object.Object) // an object that does not exist is empty
	object.SetAPIVersion(r.apiVersion)
	object.SetKind(r.kind)
	return object
}

// live returns a stored object. The emulated controllers record no owners, so one of theirs gets its first here.
func (r resource) live(stored []byte) runtime.Object {
	object := r.parse(stored)
	if stored == nil || len(object.GetManagedFields()) > 0 {
		return object
	}
	return r.fieldManager().UpdateNoErrors(r.parse(nil), object, "controller")
}

// track returns a new version of an object, with a manager as the owner of all that has changed.
func (r resource) track(stored, next []byte, manager string) []byte {
	tracked, _ := json.Marshal(r.fieldManager().UpdateNoErrors(r.live(stored), r.parse(next), manager)) // it was decoded from JSON
	return tracked
}

// merge is server-side apply.
func (r resource) merge(stored, manifest []byte, manager string, force bool) ([]byte, error) {
	document, err := yaml.YAMLToJSON(manifest)
	if err != nil {
		return nil, err
	}
	merged, err := r.fieldManager().Apply(r.live(stored), r.parse(document), manager, force)
	if err != nil {
		return nil, err
	}
	return json.Marshal(merged)
}
