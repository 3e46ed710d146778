package guest

import (
	"encoding/json"
	"net/http"
	"strings"

	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (c *Cluster) create(p apiPath, body []byte, strict bool) (int, any) {
	object, body, err := decodeObject(resources[p.plural], body, strict)
	if err != nil {
		return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	if object.GetName() == "" {
		return failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "metadata.name: Required value")
	}
	if p.namespace != "" && load[named](c, "namespaces", p.namespace) == nil {
		return failure(http.StatusNotFound, metav1.StatusReasonNotFound, "namespaces %q not found", p.namespace)
	}
	name := strings.TrimPrefix(p.namespace+"/"+object.GetName(), "/")
	if c.Objects[objectKey(p.plural, name)] != nil {
		return failure(http.StatusConflict, metav1.StatusReasonAlreadyExists, "%s %q already exists", p.plural, name)
	}
	if err := validate(object, nil); err != nil {
		return invalid(p, name, err)
	}
	if csr, ok := object.(*certv1.CertificateSigningRequest); ok {
		csr.Spec.Username, csr.Spec.Groups = "system:admin", []string{"system:masters"}
		c.save(p.plural, name, csr)
	} else {
		c.save(p.plural, name, json.RawMessage(body))
	}
	return http.StatusCreated, c.Objects[objectKey(p.plural, name)]
}

func (c *Cluster) update(p apiPath, body []byte, strict bool) (int, any) {
	object, body, err := decodeObject(resources[p.plural], body, strict)
	if err != nil {
		return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	if version := object.GetResourceVersion(); version != "" && version != load[named](c, p.plural, p.name).ResourceVersion {
		return failure(http.StatusConflict, metav1.StatusReasonConflict, "the object has been modified")
	}
	if p.plural == csrs && p.subresource != "approval" {
		return failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "conditions are set through /approval")
	}
	if err := validate(object, c.Objects[objectKey(p.plural, p.name)]); err != nil {
		return invalid(p, p.name, err)
	}
	c.save(p.plural, p.name, json.RawMessage(body))
	return http.StatusOK, c.Objects[objectKey(p.plural, p.name)]
}

func invalid(p apiPath, name string, why error) (int, any) {
	return failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "%s %q is invalid: %v", resources[p.plural].kind, name, why)
}

func (c *Cluster) evict(p apiPath) (int, any) {
	if err := c.mayEvict(load[corev1.Pod](c, "pods", p.name)); err != nil {
		return failure(http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests, "%v", err)
	}
	c.remove("pods", p.name)
	return http.StatusCreated, metav1.Status{Status: metav1.StatusSuccess}
}
