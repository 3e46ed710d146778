package guest

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

// TLSConfig is the API server's: a certificate by name, and the admin's client certificate.
func (c *Cluster) TLSConfig() *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		ClientAuth: tls.RequireAndVerifyClientCert,
		ClientCAs:  certs.Pool(c.TLS["admin-kubeconfig-ca-bundle.crt"]),
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			name := map[string]string{"api." + c.Domain: "lb", "api-int." + c.Domain: "internal-lb"}[hello.ServerName]
			certificate, err := c.servingCertificate(cmp.Or(name, "service-network"))
			return &certificate, err
		},
	}
}

// apiPath is a request's path, taken apart. Name is empty for a collection, and has the namespace in it otherwise.
type apiPath struct{ plural, namespace, name, subresource string }

func parsePath(path string) (p apiPath, known bool) {
	for plural, r := range resources {
		prefix := map[bool]string{true: "/api/", false: "/apis/"}[r.apiVersion == "v1"] + r.apiVersion + "/"
		rest, found := strings.CutPrefix(path, prefix)
		segments := strings.Split(rest, "/")
		p = apiPath{plural: plural}
		if r.namespaced && len(segments) > 2 && segments[0] == "namespaces" {
			p.namespace, segments = segments[1], segments[2:]
		}
		if !found || segments[0] != plural || plural == "namespaces" && len(segments) > 2 {
			continue
		}
		segments = append(segments, "", "")
		p.subresource = segments[2]
		if segments[1] != "" {
			p.name = strings.TrimPrefix(p.namespace+"/"+segments[1], "/")
		}
		return p, true
	}
	return p, false
}

func failure(code int, reason metav1.StatusReason, format string, args ...any) (int, any) {
	return code, metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure, Code: int32(code), Reason: reason, Message: fmt.Sprintf(format, args...),
	}
}

// Serve answers one request of the cluster's admin.
func (c *Cluster) Serve(r *http.Request, body []byte) (status int, reply any) {
	p, known := parsePath(r.URL.Path)
	stored := c.Objects[objectKey(p.plural, p.name)]
	strict := r.URL.Query().Get("fieldValidation") == metav1.FieldValidationStrict
	switch {
	case !known:
		return c.discover(r.URL.Path)
	case p.name == "" && r.Method == http.MethodGet:
		return http.StatusOK, c.serveList(p, r.URL.Query())
	case p.name == "" && r.Method == http.MethodPost:
		return c.create(p, body, strict)
	case stored == nil:
		return failure(http.StatusNotFound, metav1.StatusReasonNotFound, "%s %q not found", p.plural, p.name)
	case r.Method == http.MethodGet:
		return http.StatusOK, stored
	case r.Method == http.MethodDelete:
		c.remove(p.plural, p.name)
		return http.StatusOK, stored
	case r.Method == http.MethodPost && p.subresource == "eviction":
		return c.evict(p)
	case r.Method == http.MethodPut:
		return c.update(p, body, strict)
	case r.Method == http.MethodPatch && r.Header.Get("Content-Type") == "application/merge-patch+json":
		if patched, err := jsonpatch.MergePatch(stored, body); err == nil {
			return c.update(p, patched, strict)
		}
	}
	return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "the emulator does not serve this request")
}

type objectList struct {
	metav1.TypeMeta
	Metadata metav1.ListMeta   `json:"metadata"`
	Items    []json.RawMessage `json:"items"`
}

func (c *Cluster) serveList(p apiPath, query url.Values) objectList {
	r := resources[p.plural]
	reply := objectList{TypeMeta: metav1.TypeMeta{APIVersion: r.apiVersion, Kind: r.kind + "List"}, Items: []json.RawMessage{}}
	node, byNode := strings.CutPrefix(query.Get("fieldSelector"), "spec.nodeName=")
	selector, err := labels.Parse(query.Get("labelSelector"))
	if err != nil {
		return reply
	}
	for _, name := range c.names(strings.TrimSuffix(p.plural+"/"+p.namespace, "/")) {
		if byNode && c.field(p.plural, name, "spec", "nodeName") != node {
			continue
		}
		if selector.Empty() || selector.Matches(labels.Set(load[named](c, p.plural, name).Labels)) {
			reply.Items = append(reply.Items, c.Objects[objectKey(p.plural, name)])
		}
	}
	return reply
}
