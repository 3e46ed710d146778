package guest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// write is a request to change an object.
type write struct {
	apiPath
	strict, dryRun, force bool
	manager               string
}

func newWrite(p apiPath, r *http.Request) write {
	query := r.URL.Query()
	agent, _, _ := strings.Cut(r.UserAgent(), "/")
	return write{
		apiPath: p,
		strict:  query.Get("fieldValidation") == metav1.FieldValidationStrict,
		dryRun:  query.Get("dryRun") == metav1.DryRunAll,
		force:   query.Get("force") == "true",
		manager: cmp.Or(query.Get("fieldManager"), agent),
	}
}

func (c *Cluster) create(w write, body []byte) (int, any) {
	object, body, err := decodeObject(w.resource, body, w.strict)
	if err != nil {
		return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	if object.GetName() == "" {
		return failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "metadata.name: Required value")
	}
	w.name = strings.TrimPrefix(w.namespace+"/"+object.GetName(), "/")
	if c.Objects[objectKey(w.plural, w.name)] != nil {
		return failure(http.StatusConflict, metav1.StatusReasonAlreadyExists, "%s %q already exists", w.plural, w.name)
	}
	if csr, ok := object.(*certv1.CertificateSigningRequest); ok {
		csr.Spec.Username, csr.Spec.Groups = "system:admin", []string{"system:masters"}
		body, _ = json.Marshal(csr) // API types always encode
	}
	return c.store(w, object, w.track(nil, body, w.manager))
}

func (c *Cluster) update(w write, body []byte) (int, any) {
	object, body, err := decodeObject(w.resource, body, w.strict)
	if err != nil {
		return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	if version := object.GetResourceVersion(); version != "" && version != load[named](c, w.plural, w.name).ResourceVersion {
		return failure(http.StatusConflict, metav1.StatusReasonConflict, "the object has been modified")
	}
	if w.plural == csrs && w.subresource != "approval" {
		return failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "conditions are set through /approval")
	}
	return c.store(w, object, w.track(c.Objects[objectKey(w.plural, w.name)], body, w.manager))
}

func (c *Cluster) patch(w write, kind types.PatchType, body []byte) (int, any) {
	var patched []byte
	var err error
	switch stored := c.Objects[objectKey(w.plural, w.name)]; {
	case kind == types.MergePatchType:
		patched, err = jsonpatch.MergePatch(stored, body)
	case kind == types.JSONPatchType:
		var operations jsonpatch.Patch
		operations, err = jsonpatch.DecodePatch(body)
		if err == nil {
			patched, err = operations.Apply(stored)
		}
	case kind == types.StrategicMergePatchType && w.schema != nil && !strings.Contains(w.apiVersion, "openshift.io"):
		patched, err = strategicpatch.StrategicMergePatch(stored, body, reflect.New(w.schema).Interface())
	default:
		return failure(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType, "%s does not take a patch of the type %s", w.plural, kind)
	}
	if err != nil {
		return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	return c.update(w, patched)
}

func (c *Cluster) apply(w write, body []byte) (int, any) {
	merged, err := w.merge(c.Objects[objectKey(w.plural, w.name)], body, w.manager, w.force)
	if apierrors.IsConflict(err) {
		return failure(http.StatusConflict, metav1.StatusReasonConflict, "%v", err)
	}
	if err != nil {
		return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	// An apply is always strict, and the server takes a misfit for a fault of its own.
	object, merged, err := decodeObject(w.resource, merged, true)
	if err != nil {
		return failure(http.StatusInternalServerError, "", "failed to create typed patch object: %v", err)
	}
	return c.store(w, object, merged)
}

// store is the end of every write.
func (c *Cluster) store(w write, object metav1.Object, body []byte) (int, any) {
	stored := c.Objects[objectKey(w.plural, w.name)]
	if w.namespaced && stored == nil && load[named](c, "namespaces", w.namespace) == nil {
		return failure(http.StatusNotFound, metav1.StatusReasonNotFound, "namespaces %q not found", w.namespace)
	}
	if err := validate(object, stored); err != nil {
		return failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "%s %q is invalid: %v", w.kind, w.name, err)
	}
	status := http.StatusOK
	if stored == nil {
		status = http.StatusCreated
	}
	if w.dryRun {
		return status, json.RawMessage(body)
	}
	c.save(w.plural, w.name, json.RawMessage(body))
	return status, c.Objects[objectKey(w.plural, w.name)]
}

func (c *Cluster) evict(p apiPath) (int, any) {
	if err := c.mayEvict(load[corev1.Pod](c, "pods", p.name)); err != nil {
		return failure(http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests, "%v", err)
	}
	c.remove("pods", p.name)
	return http.StatusCreated, metav1.Status{Status: metav1.StatusSuccess}
}
