package guest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/uuid"
)

const (
	csrs       = "certificatesigningrequests"
	machineAPI = "openshift-machine-api"
	mco        = "openshift-machine-config-operator"
)

// named is the start of every object that the controllers define for themselves.
type named struct {
	metav1.ObjectMeta `json:"metadata"`
}

// objectKey is "plural/namespace/name"; callers join the last two for namespaced objects.
func objectKey(plural, name string) string { return plural + "/" + name }

func nameOf(object *unstructured.Unstructured) string {
	return strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
}

// load decodes an object, and returns nil if there is none.
func load[T any](c *Cluster, plural, name string) *T {
	var object *T
	if json.Unmarshal(c.Objects[objectKey(plural, name)], &object) != nil {
		return nil
	}
	return object
}

func (c *Cluster) names(prefix string) (names []string) {
	for key := range maps.Keys(c.Objects) {
		if strings.HasPrefix(key, prefix+"/") {
			names = append(names, key[strings.Index(key, "/")+1:])
		}
	}
	slices.Sort(names)
	return names
}

func list[T any](c *Cluster, plural string) (objects []*T) {
	for _, name := range c.names(plural) {
		if object := load[T](c, plural, name); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// field reads one string of an object that may not exist.
func (c *Cluster) field(plural, name string, path ...string) string {
	object := load[unstructured.Unstructured](c, plural, name)
	if object == nil {
		return ""
	}
	value, _, _ := unstructured.NestedString(object.Object, path...)
	return value
}

// save stores an object, and counts it as a change only if it is one.
func (c *Cluster) save(plural, name string, object any) {
	encoded, _ := json.Marshal(object) // API types always encode
	stored := &unstructured.Unstructured{}
	_ = json.Unmarshal(encoded, &stored.Object)
	if r, known := resources[plural]; known {
		stored.SetAPIVersion(r.apiVersion)
		stored.SetKind(r.kind)
	}
	namespace, short, namespaced := strings.Cut(name, "/")
	stored.SetName(name)
	if namespaced {
		stored.SetNamespace(namespace)
		stored.SetName(short)
	}
	stored.SetCreationTimestamp(metav1.NewTime(time.Now()))
	stored.SetUID(uuid.NewUUID())
	if old := load[named](c, plural, name); old != nil {
		stored.SetCreationTimestamp(old.CreationTimestamp)
		stored.SetResourceVersion(old.ResourceVersion)
		stored.SetUID(cmp.Or(old.UID, stored.GetUID()))
	}
	encoded, _ = json.Marshal(stored)
	if bytes.Equal(encoded, c.Objects[objectKey(plural, name)]) {
		return
	}
	c.Revision++
	stored.SetResourceVersion(strconv.Itoa(c.Revision))
	c.Objects[objectKey(plural, name)], _ = json.Marshal(stored)
}

// setStatus replaces an object's status, and makes the object if need be.
func (c *Cluster) setStatus(plural, name string, status any) {
	object := map[string]any{}
	_ = json.Unmarshal(c.Objects[objectKey(plural, name)], &object) // absent, it starts empty
	object["status"] = status
	c.save(plural, name, object)
}

func (c *Cluster) remove(plural, name string) {
	if _, found := c.Objects[objectKey(plural, name)]; found {
		delete(c.Objects, objectKey(plural, name))
		c.Revision++
	}
}

type condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

type conditions struct {
	Conditions []condition `json:"conditions"`
}

func when(conditionType string, holds bool, message string) condition {
	if holds {
		return condition{Type: conditionType, Status: "True", Message: message}
	}
	return denied(conditionType, "", message)
}

func denied(conditionType, reason, message string) condition {
	return condition{Type: conditionType, Status: "False", Reason: reason, Message: message}
}
