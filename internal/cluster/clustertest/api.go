// Package clustertest is a Kubernetes API in memory, for unit tests. It stores what it is sent, and no controller runs in it.
// What a real server accepts is checked in tests/peers.
package clustertest

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// API holds objects by their path.
type API struct {
	// Client talks to it.
	Client *cluster.Client
	// Intercept, if set, sees each request first. It returns a status to fail it with, or zero.
	Intercept func(*http.Request) int

	t       *testing.T
	mu      sync.Mutex
	objects map[string]json.RawMessage
	writes  []string
}

// New starts an API that lives as long as the test.
func New(t *testing.T) *API {
	api := &API{t: t, objects: map[string]json.RawMessage{"/version": []byte("{}")}}
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	var err error
	api.Client, err = cluster.NewForConfig(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	return api
}

// Put stores an object under its name.
func Put[T any](api *API, ref kube.Ref[T], object T) {
	document, err := json.Marshal(object)
	require.NoError(api.t, err)
	identity, err := json.Marshal(metav1.PartialObjectMetadata{TypeMeta: ref.TypeMeta, ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}})
	require.NoError(api.t, err)
	document, err = jsonpatch.MergePatch(document, identity)
	require.NoError(api.t, err)
	api.mu.Lock()
	defer api.mu.Unlock()
	api.objects[ref.Path()] = document
}

// Get returns an object, or nil.
func Get[T any](api *API, ref kube.Ref[T]) (object *T) {
	api.mu.Lock()
	defer api.mu.Unlock()
	if document := api.objects[ref.Path()]; document != nil {
		require.NoError(api.t, json.Unmarshal(document, &object))
	}
	return object
}

// Writes lists each write so far, as its method and path.
func (api *API) Writes() []string {
	api.mu.Lock()
	defer api.mu.Unlock()
	return slices.Clone(api.writes)
}

func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	status, reply := 0, []byte(nil)
	if api.Intercept != nil {
		status = api.Intercept(r)
	}
	if status == 0 {
		status, reply = api.serve(r)
	}
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (api *API) serve(r *http.Request) (status int, reply []byte) {
	body, _ := io.ReadAll(r.Body)
	api.mu.Lock()
	defer api.mu.Unlock()
	at, stored := r.URL.Path, api.objects[r.URL.Path]
	if r.Method != http.MethodGet {
		api.writes = append(api.writes, r.Method+" "+at)
	}
	switch {
	case r.Method == http.MethodPost && path.Base(at) == "eviction":
		delete(api.objects, path.Dir(at))
	case r.Method == http.MethodPost:
		var created metav1.PartialObjectMetadata
		if json.Unmarshal(body, &created) != nil {
			return http.StatusBadRequest, nil
		}
		api.objects[at+"/"+created.Name] = body
	case r.Method == http.MethodPut:
		api.objects[strings.TrimSuffix(at, "/approval")] = body
	case stored == nil && r.Method == http.MethodGet && isCollection(at):
		return http.StatusOK, api.list(at)
	case stored == nil:
		return http.StatusNotFound, nil
	case r.Method == http.MethodPatch:
		patched, err := jsonpatch.MergePatch(stored, body)
		if err != nil {
			return http.StatusBadRequest, nil
		}
		api.objects[at] = patched
	case r.Method == http.MethodDelete:
		delete(api.objects, at)
	}
	return http.StatusOK, stored
}

var collection = regexp.MustCompile(`^/(api|apis/[^/]+)/[^/]+(/namespaces/[^/]+)?/[^/]+$`)

func isCollection(at string) bool { return collection.MatchString(at) }

// list knows no selectors.
func (api *API) list(at string) []byte {
	var list struct{ Items []json.RawMessage }
	for _, stored := range slices.Sorted(maps.Keys(api.objects)) {
		inAnyNamespace := path.Base(path.Dir(stored)) == path.Base(at) && !strings.Contains(at, "/namespaces/")
		if path.Dir(stored) == at || inAnyNamespace {
			list.Items = append(list.Items, api.objects[stored])
		}
	}
	document, err := json.Marshal(list)
	assert.NoError(api.t, err)
	return document
}
