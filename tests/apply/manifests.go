package apply

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
)

func configMap(name, data string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: NS, name: " + name + "}, data: {" + data + "}}"
}

const (
	// deployment has values that a real server spells in another way, and lists that it adds defaults to.
	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: NS, name: app}, spec: {selector: {matchLabels: {a: b}}, paused: false,
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 1000m}}}]}}}}`
	secret     = `{apiVersion: v1, kind: Secret, metadata: {namespace: NS, name: ldap}, stringData: {password: hunter2}}`
	definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.NS.test}, spec: {group: NS.test, scope: Namespaced,
  names: {kind: Mouse, plural: mice}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`
	mouse = `{apiVersion: NS.test/v1, kind: Mouse, metadata: {namespace: NS, name: mouse}, spec: {tail: 1}}`
)

func (s *scene) drift() {
	notes := configMap("notes", "site: east")
	s.up(notes, secret, deployment)
	s.edit(notes, `{data: {site: west, theirs: "1"}}`)
	s.delete(secret)

	plan := s.up(notes, secret, deployment)
	assert.Equal(s.t, map[string]converge.Reason{"notes": converge.Edited, "ldap": converge.Missing}, reasons(plan))
	assert.Equal(s.t, []string{"data.site"}, plan.Steps[0].Fields)
	assert.JSONEq(s.t, `{"site":"east","theirs":"1"}`, s.field(notes, "data"))
	assert.JSONEq(s.t, `{"password":"aHVudGVyMg=="}`, s.field(secret, "data"))
}

func (s *scene) droppedField() {
	const oauth = `{apiVersion: config.openshift.io/v1, kind: OAuth, metadata: {name: cluster}, spec: {%s}}`
	const ldap = `identityProviders: [{name: site, type: LDAP, mappingMethod: claim, ldap: {url: "ldaps://site.test", attributes: {id: [dn]}}}]`
	const tokens = `tokenConfig: {accessTokenMaxAgeSeconds: 60}`
	before := []string{configMap("notes", "a: b, c: d"), fmt.Sprintf(oauth, ldap+", "+tokens)}
	for _, document := range before {
		s.create("cluster-bootstrap", document)
	}
	s.edit(before[1], `{spec: {templates: {login: {name: theirs}}}}`)
	s.up(before...)

	s.up(configMap("notes", "a: b"), fmt.Sprintf(oauth, ""))
	assert.JSONEq(s.t, `{"a":"b"}`, s.field(before[0], "data"))
	assert.JSONEq(s.t, `{"templates":{"login":{"name":"theirs"}}}`, s.field(before[1], "spec"))
}

func (s *scene) removal() {
	ours, installed := configMap("ours", ""), configMap("installed", "")
	earlier, successor := configMap("earlier", ""), configMap("successor", "")
	stay := []string{
		earlier, successor, definition,
		`{apiVersion: v1, kind: Namespace, metadata: {name: NS-b}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: NS, name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
		`{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {mastersSchedulable: true}}`,
	}
	s.create("admin", earlier)
	s.create("cluster-bootstrap", installed)
	key := s.parse(installed)[0].Key
	s.known = converge.Ledger{key.ID(): {Key: key, Digest: "bootstrap's", Created: true}}
	s.up(append([]string{mouse, ours, installed}, stay...)...)
	s.delete(successor)
	s.create("admin", successor)

	plan := s.up()
	assert.Equal(s.t, map[string]converge.Reason{"mouse": converge.Dropped, "ours": converge.Dropped, "installed": converge.Dropped}, reasons(plan))
	for _, document := range []string{mouse, ours, installed} {
		assert.Nil(s.t, s.get(document), document)
	}
	assert.Len(s.t, plan.Notes, len(stay))
	for _, document := range stay {
		require.NotNil(s.t, s.get(document), document)
		assert.Nil(s.t, s.get(document).GetDeletionTimestamp(), document)
	}
}

func (s *scene) renamed() {
	const role = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS}}`
	s.up(strings.Replace(role, "name:", "namespace: default, name:", 1))
	uid := s.get(role).GetUID()
	s.up(role)
	assert.Equal(s.t, uid, s.get(role).GetUID())
	s.up()
	assert.Nil(s.t, s.get(role))
}

func (s *scene) pool() {
	const pool = `{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigPool, metadata: {name: NS}, spec: {paused: false}}`
	s.up(pool)
	defer s.delete(pool)
	s.send("operator", http.MethodPatch, s.locate(pool).Path()+"/status", "application/merge-patch+json", []byte(`{"status": {"machineCount": 1}}`))
	assert.Contains(s.t, strings.Join(s.up().Notes, ""), "its nodes would lose their config")
	assert.NotNil(s.t, s.get(pool))
}

func (s *scene) operatorsOwn() {
	theirs := configMap("default", "a: b")
	for n := 1; n <= 3; n++ {
		ctx, api := s.dyingAt(n)
		plan, err := s.tryPlan(api, s.manifests(theirs))
		require.NoError(s.t, err)
		s.create("operator", configMap("default", ""))
		require.Error(s.t, run(ctx, plan, func(string) {}))

		s.up()
		require.NotNil(s.t, s.get(theirs), "write %d", n)
		s.delete(theirs)
	}
}

func (s *scene) optional() {
	manifests := s.manifests(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: homeless}}`)
	manifests[0].Optional = true
	plan, err := s.tryPlan(s.api, manifests)
	require.NoError(s.t, err)
	s.requireSettled(plan)
	assert.Contains(s.t, strings.Join(plan.Notes, ""), "is left out, since it names no namespace")
}

func (s *scene) lateKind() {
	subscription := configMap("subscription", "")
	plan := s.plan(mouse, subscription)
	require.Len(s.t, plan.Notes, 1)
	assert.Contains(s.t, plan.Notes[0], "waits for an operator")

	brought := false
	require.NoError(s.t, run(s.t.Context(), plan, func(status string) {
		if strings.Contains(status, "no such kind") && !brought {
			require.NotNil(s.t, s.get(subscription), "what brings the operator does not wait for it")
			s.create("operator", definition)
			brought = true
		}
	}))
	assert.JSONEq(s.t, `{"tail":1}`, s.field(mouse, "spec"))
}

func (s *scene) review() {
	s.up(secret)
	_, err := s.tryPlan(s.api, s.manifests(
		strings.Replace(secret, "stringData", "type: example.test/other, stringData", 1),
		`{apiVersion: config.openshift.io/v1, kind: Image, metadata: {name: cluster}, spec: {registrySource: {}}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: homeless}}`,
	))
	require.ErrorAs(s.t, err, new(cluster.RefusedError))
	assert.Regexp(s.t, `(?s)test.yaml, line 1: Secret .*immutable.*line 3: Image cluster: .*registrySource.*line 5: .*needs a metadata.namespace`, err.Error())
	assert.NotContains(s.t, err.Error(), "aHVudGVyMg")
}

// roundTripper is a function that is one.
type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// dyingAt returns a client whose run ends just after its nth write has arrived.
func (s *scene) dyingAt(n int) (context.Context, *cluster.Client) {
	ctx, kill := context.WithCancel(s.t.Context())
	s.t.Cleanup(kill)
	config := rest.CopyConfig(s.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			response, err := next.RoundTrip(r)
			if r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") {
				n--
			}
			if n == 0 {
				kill()
			}
			return response, err
		})
	})
	api, err := cluster.NewForConfig(config)
	require.NoError(s.t, err)
	return ctx, api
}

func (s *scene) interruptions() {
	type folder struct {
		documents    []string
		kept, absent string
	}
	before := folder{documents: []string{configMap("kept", "a: b"), configMap("old", "")}, kept: `{"a":"b"}`, absent: configMap("new", "")}
	after := folder{documents: []string{configMap("kept", "c: d"), configMap("new", "")}, kept: `{"c":"d"}`, absent: configMap("old", "")}
	for n, finished := 1, false; !finished; n++ {
		for _, then := range []folder{before, after} {
			s.up(before.documents...)
			ctx, api := s.dyingAt(n)
			plan, err := s.tryPlan(api, s.manifests(after.documents...))
			require.NoError(s.t, err)
			finished = run(ctx, plan, func(string) {}) == nil

			s.up(then.documents...)
			assert.JSONEq(s.t, then.kept, s.field(then.documents[0], "data"), "write %d", n)
			assert.NotNil(s.t, s.get(then.documents[1]), "write %d", n)
			assert.Nil(s.t, s.get(then.absent), "write %d", n)
		}
	}
}

func (s *scene) adoption() {
	s.create("cluster-bootstrap", configMap("same", "a: b, c: d"))
	s.create("cluster-bootstrap", configMap("edited", "a: b"))
	folder := []string{configMap("same", "a: b, c: d"), configMap("edited", "a: z"), configMap("added", "")}
	manifests := s.manifests(folder...)
	for i, m := range manifests {
		manifests[i].OnlyRecord = true
		s.former[m.ID()] = m.JSON
	}
	plan, err := s.tryPlan(s.api, manifests)
	require.NoError(s.t, err)
	require.NoError(s.t, run(s.t.Context(), plan, func(string) {}))
	assert.Empty(s.t, plan.Steps)
	assert.Len(s.t, plan.Notes, 2)

	folder[0] = configMap("same", "a: b")
	assert.Equal(s.t, map[string]converge.Reason{"same": converge.Changed, "edited": converge.Edited, "added": converge.Missing}, reasons(s.up(folder...)))
	assert.JSONEq(s.t, `{"a":"b"}`, s.field(folder[0], "data"))
}
