package guest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// apiPath is a request's path, taken apart. Name is empty for a collection, and has the namespace in it otherwise.
type apiPath struct {
	resource
	plural, namespace, name, subresource string
}

func (c *Cluster) parsePath(path string) (p apiPath, known bool) {
	for plural, r := range c.served() {
		prefix := map[bool]string{true: "/api/", false: "/apis/"}[r.apiVersion == "v1"] + r.apiVersion + "/"
		rest, found := strings.CutPrefix(path, prefix)
		if !found {
			continue
		}
		segments := strings.Split(rest, "/")
		p = apiPath{resource: r, plural: plural}
		if r.namespaced && len(segments) > 2 && segments[0] == "namespaces" {
			p.namespace, segments = segments[1], segments[2:]
		}
		if segments[0] != pluralIn(plural) || plural == "namespaces" && len(segments) > 2 {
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
	p, known := c.parsePath(r.URL.Path)
	if !known {
		return c.discover(r.URL.Path)
	}
	stored := c.Objects[objectKey(p.plural, p.name)]
	w := newWrite(p, r)
	switch {
	case p.name == "" && r.Method == http.MethodGet:
		return http.StatusOK, c.serveList(p, r.URL.Query())
	case p.name == "" && r.Method == http.MethodPost:
		return c.create(w, body)
	case r.Method == http.MethodPatch && r.Header.Get("Content-Type") == string(types.ApplyPatchType):
		return c.apply(w, body)
	case stored == nil:
		return failure(http.StatusNotFound, metav1.StatusReasonNotFound, "%s %q not found", p.plural, p.name)
	case r.Method == http.MethodGet:
		return http.StatusOK, stored
	case r.Method == http.MethodDelete && p.plural == "machines":
		// Its finalizer keeps it until its node is drained.
		if machine := load[machinev1.Machine](c, p.plural, p.name); machine.DeletionTimestamp == nil {
			c.beginDeletion(machine)
		}
		return http.StatusOK, stored
	case r.Method == http.MethodDelete:
		c.remove(p.plural, p.name)
		return http.StatusOK, stored
	case r.Method == http.MethodPost && p.subresource == "eviction":
		return c.evict(p)
	case r.Method == http.MethodPut:
		return c.update(w, body)
	case r.Method == http.MethodPatch:
		return c.patch(w, types.PatchType(r.Header.Get("Content-Type")), body)
	}
	return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, "the emulator does not serve this request")
}

type objectList struct {
	metav1.TypeMeta
	Metadata metav1.ListMeta   `json:"metadata"`
	Items    []json.RawMessage `json:"items"`
}

func (c *Cluster) serveList(p apiPath, query url.Values) objectList {
	reply := objectList{TypeMeta: metav1.TypeMeta{APIVersion: p.apiVersion, Kind: p.kind + "List"}, Items: []json.RawMessage{}}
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
