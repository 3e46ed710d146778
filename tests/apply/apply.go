// Package apply holds scenarios of apply, drift and removal that any Kubernetes API must pass.
// `make test` runs them on the emulator's, and `make test-peers` on a real one with OpenShift's CRDs.
package apply

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
)

// Run takes an API with no controllers, and with none of the objects that a cluster would have.
func Run(t *testing.T, config *rest.Config) {
	for name, scenario := range map[string]func(*scene){
		"drift is named and repaired, and others' fields stay":           (*scene).drift,
		"a field leaves with its line, although bootstrap set it":        (*scene).droppedField,
		"only what we made goes with its file":                           (*scene).removal,
		"an object that only changes its ID stays ours":                  (*scene).renamed,
		"a pool that has nodes stays":                                    (*scene).pool,
		"what an operator made meanwhile is not ours, even after a kill": (*scene).operatorsOwn,
		"what oc-mirror wrote without a namespace is left out":           (*scene).optional,
		"a kind that comes later is waited for":                          (*scene).lateKind,
		"a manifest that the server would refuse fails the review":       (*scene).review,
		"a run that ends at any write can go forward or back":            (*scene).interruptions,
		"an older program's folder is only recorded":                     (*scene).adoption,
		"settings keep others' entries, and take only their own away":    (*scene).settings,
		"a node that we cordoned is released, and another's is not":      (*scene).cordons,
		"a deleted Node is restored, and a killed run's marks are known": (*scene).nodes,
	} {
		t.Run(name, func(t *testing.T) { scenario(newScene(t, config)) })
	}
}

// scene is one scenario's view of the API. Its ledger and its namespace have the same name.
type scene struct {
	t      *testing.T
	name   string
	config *rest.Config
	api    *cluster.Client
	// known is what Pulumi's state would give for a ledger, and former is its manifests.
	known  converge.Ledger
	former map[string]json.RawMessage
}

func newScene(t *testing.T, config *rest.Config) *scene {
	api, err := cluster.NewForConfig(rest.CopyConfig(config))
	require.NoError(t, err)
	s := &scene{t: t, name: "n" + strings.ToLower(rand.Text()[:8]), config: config, api: api, former: map[string]json.RawMessage{}}
	s.namespaces(s.name, kube.RecordsNamespace)
	return s
}

func (s *scene) namespaces(names ...string) {
	for _, name := range names {
		if document := "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}"; s.get(document) == nil {
			s.create("admin", document)
		}
	}
}

// parse puts the scene's name in place of NS.
func (s *scene) parse(documents ...string) []userfile.Object {
	objects, err := userfile.ParseFile("test.yaml", strings.ReplaceAll(strings.Join(documents, "\n---\n"), "NS", s.name))
	require.NoError(s.t, err)
	return objects
}

func (s *scene) locate(document string) kube.Key {
	key, err := s.api.Locate(s.t.Context(), s.parse(document)[0].Key)
	require.NoError(s.t, err)
	return key
}

// send makes a request as somebody else.
func (s *scene) send(manager, method, path, contentType string, body []byte) {
	client, err := rest.HTTPClientFor(s.config)
	require.NoError(s.t, err)
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.config.Host+path+"?fieldManager="+manager, bytes.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", contentType)
	response, err := client.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Less(s.t, response.StatusCode, http.StatusMultipleChoices, "%s %s: %s", method, path, reply)
}

func (s *scene) create(manager, document string) {
	s.send(manager, http.MethodPost, s.locate(document).Collection(), "application/json", s.parse(document)[0].JSON)
}

func (s *scene) edit(document, patch string) {
	body, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(s.t, err)
	s.send("admin", http.MethodPatch, s.locate(document).Path(), "application/merge-patch+json", body)
}

func (s *scene) delete(document string) {
	s.send("admin", http.MethodDelete, s.locate(document).Path(), "application/json", nil)
}

// get returns the live object of a manifest, or nil.
func (s *scene) get(document string) *unstructured.Unstructured {
	live, err := s.api.Read(s.t.Context(), s.locate(document))
	require.NoError(s.t, err)
	if live == nil {
		return nil
	}
	object := &unstructured.Unstructured{}
	require.NoError(s.t, object.UnmarshalJSON(live))
	return object
}

// field returns a part of a live object as JSON.
func (s *scene) field(document string, path ...string) string {
	object := s.get(document)
	require.NotNil(s.t, object, document)
	value, _, err := unstructured.NestedFieldNoCopy(object.Object, path...)
	require.NoError(s.t, err)
	encoded, err := json.Marshal(value)
	require.NoError(s.t, err)
	return string(encoded)
}

func (s *scene) manifests(documents ...string) (manifests []converge.Manifest) {
	for _, o := range s.parse(documents...) {
		manifests = append(manifests, converge.Manifest{Object: o, Former: s.former[o.ID()]})
	}
	return manifests
}

func (s *scene) tryPlan(api *cluster.Client, manifests []converge.Manifest) (*converge.Plan, error) {
	plan, err := converge.Open(s.t.Context(), api, s.name, s.known)
	require.NoError(s.t, err)
	if err := plan.AddManifests(s.t.Context(), manifests, true); err != nil {
		return nil, err
	}
	return plan, plan.AddRemovals(s.t.Context())
}

func (s *scene) plan(documents ...string) *converge.Plan {
	plan, err := s.tryPlan(s.api, s.manifests(documents...))
	require.NoError(s.t, err)
	return plan
}

func run(ctx context.Context, plan *converge.Plan, status func(string)) error {
	wait := &cluster.Wait{Setting: "the test's limit", Timeout: time.Minute, Status: status, Warn: func(string) {}}
	return plan.Run(ctx, wait, func() error { return nil })
}

// up applies manifests, and requires that nothing is left to do.
func (s *scene) up(documents ...string) *converge.Plan {
	plan := s.plan(documents...)
	require.NoError(s.t, run(s.t.Context(), plan, func(string) {}))
	clear(s.former)
	for _, o := range s.parse(documents...) {
		s.former[o.ID()] = o.JSON
	}
	s.requireSettled(s.plan(documents...))
	return plan
}

func (s *scene) requireSettled(plan *converge.Plan) {
	require.Empty(s.t, reasons(plan))
	require.False(s.t, plan.ChangesLedger())
}

// reasons returns why each object is to be written, by its name.
func reasons(plan *converge.Plan) map[string]converge.Reason {
	byName := map[string]converge.Reason{}
	for _, step := range plan.Steps {
		byName[step.Name] = step.Reason
	}
	return byName
}
