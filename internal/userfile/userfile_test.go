package userfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const notes = "apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: default, name: notes}\ndata: {site: east}\n"

func idsOf(objects []Object) (ids []string) {
	for _, o := range objects {
		ids = append(ids, o.ID())
	}
	return ids
}

func mustParse(t *testing.T, files map[string]string) Folder {
	folder, problems := Parse(files)
	require.NoError(t, errors.Join(problems...))
	return folder
}

func TestEveryWayToWriteAnObjectGivesTheSame(t *testing.T) {
	const asJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "default", "name": "notes"}, "data": {"site": "east"}}`
	want := mustParse(t, map[string]string{"a.yaml": notes}).Objects[0].Object
	for name, text := range map[string]string{
		"separators.yaml": "# Site notes\n---\n" + notes + "...\n--- # nothing more\n",
		"one-line.yaml":   "--- " + asJSON,
		"tabs.JSON":       strings.ReplaceAll(asJSON, " ", "\n\t"),
		"twice.json":      asJSON + "\n" + asJSON,
		"list.yml":        "apiVersion: v1\nkind: List\nmetadata: {resourceVersion: ''}\nitems:\n- " + asJSON,
		"exported.yaml": strings.Replace(notes, "name: notes", "name: notes, uid: u, resourceVersion: '7', creationTimestamp: null, "+
			"annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}", 1) + "status: {}\n",
	} {
		objects := mustParse(t, map[string]string{name: text}).Objects
		require.Len(t, objects, 1, name)
		assert.Equal(t, want, objects[0].Object, name)

		again, err := Decode(string(objects[0].JSON))
		require.NoError(t, err)
		assert.Equal(t, want, again.Object, "the plugin reads what the program wrote")
	}
}

func TestKustomizationsAreLeftOut(t *testing.T) {
	folder := mustParse(t, map[string]string{
		"kustomization.yaml": "resources: [notes.yaml]",
		"component.yaml":     "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component",
		"notes.yaml":         notes,
	})
	assert.Equal(t, []string{"component.yaml", "kustomization.yaml"}, folder.Kustomizations)
	assert.Equal(t, []string{"ConfigMap default/notes"}, idsOf(folder.Objects))
}

func TestAFaultGivesItsFileAndLineAndNoValue(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {namespace: default, name: s}\n"
	for _, tc := range []struct{ name, text, want string }{
		{name: "a.yaml", text: notes + "---\nmetadata:\n\tname: hunter2\n", want: "a.yaml, line 7: is indented with a tab"},
		{name: "a.yaml", text: "a: b\nc: hunter2: d\n", want: "a.yaml, line 2: mapping values are not allowed"},
		{name: "a.yaml", text: notes + "data: {site: hunter2}\n", want: `a.yaml, line 5: key "data" already set`},
		{name: "a.yaml", text: secret + "stringData: {a: *hunter2}", want: "a.yaml, line 1: the document that starts here is not valid YAML"},
		{name: "a.yaml", text: secret + "data: {a: hunter2!}", want: "a.yaml, line 1: gives Secret default/s a value that is not base64"},
		{name: "a.yaml", text: notes + "---\nhunter2\n", want: "a.yaml, line 6: is not a manifest"},
		{name: "a.yaml", text: "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Pod}]}", want: "a.yaml, line 1: item 1 needs a metadata.name"},
		{name: "a.yaml", text: "{apiVersion: v1, kind: Secret, metadata: {name: s}}", want: "needs a metadata.namespace"},
		{name: "a.yaml", text: "{apiVersion: v1, kind: Namespace, metadata: {name: ../nodes}}", want: "without blanks or slashes"},
		{name: "a.yaml", text: notes + "---\n" + strings.Replace(notes, "east", "hunter2", 1), want: "a.yaml, line 6: gives ConfigMap default/notes, and so does a.yaml, line 1"},
		{name: "a.json", text: "{\n\"a\": hunter2}", want: "a.json, line 2: is not valid JSON"},
		{name: "a.json", text: "{\n\"a\": \"hunter2", want: "a.json, line 1: the JSON that starts here is cut off"},
	} {
		_, problems := Parse(map[string]string{tc.name: tc.text})
		require.Len(t, problems, 1, tc.want)
		require.ErrorContains(t, problems[0], tc.want)
		assert.NotContains(t, problems[0].Error(), "hunter2")
	}
}

func TestBootstrapGetsOnlyWhatItCanCreate(t *testing.T) {
	folder := mustParse(t, map[string]string{"a.yaml": `
--- {apiVersion: v1, kind: Namespace, metadata: {name: own}}
--- {apiVersion: v1, kind: Secret, metadata: {namespace: own, name: a}}
--- {apiVersion: v1, kind: Secret, metadata: {namespace: an-operators, name: a}}
--- {apiVersion: v1, kind: Secret, metadata: {namespace: openshift-gitops, name: a}}
--- {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigPool, metadata: {name: worker}, spec: {maxUnavailable: 2}}
--- {apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {namespace: own, name: cluster}}
--- {apiVersion: operator.openshift.io/v1alpha1, kind: CertManager, metadata: {name: cluster}}`})
	assert.Equal(t, []string{"Namespace own", "Scheduler.config.openshift.io cluster", "Secret own/a"}, idsOf(ForBootstrap(folder.Objects)))
}

func TestAnObjectThatTheInstallerWritesTooIsNotOursToDelete(t *testing.T) {
	config := ignition.New()
	own := strings.Replace(notes, "name: notes", "name: own", 1)
	for path, text := range map[string]string{"manifests/notes.yaml": notes, BootstrapPrefix + "a.yaml": notes, BootstrapPrefix + "b.yaml": own} {
		config.AddFile("/opt/openshift/"+path, 0o600, []byte(text))
	}
	document, err := config.Marshal()
	require.NoError(t, err)
	keys := Bootstrapped(string(document))
	require.Len(t, keys, 1)
	assert.Equal(t, "own", keys[0].Name)
	assert.Empty(t, Bootstrapped(`{"ignition": {"version": "9.0.0"}}`), "a newer installer's config must not stop an install")
}

func FuzzParseFile(f *testing.F) {
	f.Add(notes + "---\n{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {namespace: a, name: b}, stringData: {c: d}}]}")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.yaml", "a.json"} {
			objects, _ := ParseFile(name, text)
			for _, o := range objects {
				again, err := Decode(string(o.JSON))
				require.NoError(t, err)
				require.Equal(t, o.ID(), again.ID())
			}
		}
	})
}

func TestWhichChangesReachAndRebootTheNodes(t *testing.T) {
	const config, machines = "config.openshift.io/v1", "machineconfiguration.openshift.io/v1"
	for _, tc := range []struct {
		apiVersion, kind, field string
		reaches, reboots        bool
	}{
		{apiVersion: machines, kind: "MachineConfig", field: "spec.kernelArguments", reaches: true, reboots: true},
		{apiVersion: machines, kind: "MachineConfig", field: "metadata.labels.team"},
		{apiVersion: machines, kind: "MachineConfigPool", field: "spec.nodeSelector.matchLabels.a", reboots: true},
		{apiVersion: machines, kind: "MachineConfigPool", field: "spec.maxUnavailable"},
		{apiVersion: config, kind: "ImageDigestMirrorSet", field: "spec.imageDigestMirrors", reaches: true},
		{apiVersion: config, kind: "ImageDigestMirrorSet", field: "metadata.annotations.createdAt"},
		{apiVersion: config, kind: "Image", field: "spec.registrySources.blockedRegistries", reaches: true},
		{apiVersion: config, kind: "Image", field: "spec.registrySources.containerRuntimeSearchRegistries", reaches: true, reboots: true},
		{apiVersion: config, kind: "APIServer", field: "spec.tlsSecurityProfile.type", reaches: true, reboots: true},
		{apiVersion: config, kind: "APIServer", field: "spec.audit.profile"},
		{apiVersion: config, kind: "FeatureGate", field: "spec.featureSet", reaches: true, reboots: true},
	} {
		key := kube.Key{TypeMeta: metav1.TypeMeta{APIVersion: tc.apiVersion, Kind: tc.kind}}
		assert.Equal(t, tc.reaches, Reaches(key, []string{tc.field}), "%s %s", tc.kind, tc.field)
		assert.Equal(t, tc.reboots, Reboots(key, []string{tc.field}), "%s %s", tc.kind, tc.field)
	}
}

func TestTheInstallerGetsOnlyTheFoldersMirrorsOfTheRelease(t *testing.T) {
	mirror := func(source, target string) spec.Mirror { return spec.Mirror{Source: source, Mirrors: []string{target}} }
	given := mirror("quay.io/openshift-release-dev/ocp-release", "given.test/release")
	parts := mirror("quay.io/openshift-release-dev/ocp-v4.0-art-dev", "folder.test/parts")
	folder := []spec.Mirror{mirror(given.Source, "folder.test/release"), parts, mirror("docker.io/grafana", "folder.test/grafana")}
	assert.Equal(t, []spec.Mirror{given, parts}, WithReleaseMirrors([]spec.Mirror{given}, folder))
}
