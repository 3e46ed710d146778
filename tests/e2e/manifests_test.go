package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// siteManifests are the kinds of file that people keep in such a folder.
var siteManifests = map[string]string{
	"kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [exported.yaml]\n",
	"exported.yaml": `
apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-config, name: site-a}, data: {site: east, rack: "1"}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-config, name: site-b}, data: {site: east}}`,
	"cluster-scheduler-02-config.yml": "{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {mastersSchedulable: true}}",
	"kernel.json": `{"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfig", "spec": {"kernelArguments": ["quiet"]},
		"metadata": {"name": "50-worker-quiet", "labels": {"machineconfiguration.openshift.io/role": "worker"}}}`,
	"widgets.yaml": `
{apiVersion: site.test/v1, kind: Widget, metadata: {namespace: site, name: first}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: site}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.site.test},
 spec: {group: site.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true}]}}`,
}

// ocMirrorSets has both sets in one file, as oc-mirror writes them.
const ocMirrorSets = `---
{apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet, metadata: {name: idms-release-0}, status: {},
 spec: {imageDigestMirrors: [{source: quay.io/openshift-release-dev, mirrors: [HOST/openshift]}]}}
---
{apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet, metadata: {name: idms-operator-0}, status: {},
 spec: {imageDigestMirrors: [{source: docker.io/grafana, mirrors: [HOST/grafana]}]}}
`

// folders is a disconnected site whose mirrors and manifests are in folders.
type folders struct {
	*rig.Stack
	manifests, mirrored string
}

func (f *folders) write(t *testing.T, dir, name, text string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func (f *folders) remove(t *testing.T, names ...string) {
	for _, name := range names {
		require.NoError(t, os.Remove(filepath.Join(f.manifests, name)))
	}
}

func (f *folders) has(key string) bool { return len(rig.Objects[json.RawMessage](f.Stamp, key)) > 0 }

func TestTheClusterFollowsItsFolders(t *testing.T) {
	t.Parallel()
	f := &folders{manifests: t.TempDir(), mirrored: t.TempDir()}
	site := rig.NewCA("site")
	api, apps := rig.SiteCertificate(site, "api.demo.example.test"), rig.SiteCertificate(site, "*.apps.demo.example.test")
	f.Stack = rig.NewStack(t, emulator.Options{Site: guest.Site{Disconnected: true}}, fmt.Sprintf(oneWorker+`
cluster: {manifestsDir: %q, mirrorResourcesDir: %q, encryptEtcd: true, certificates: {api: {certificate: %q, key: %q}, ingress: {certificate: %q, key: %q}}}`,
		f.manifests, f.mirrored, api.Cert, api.Key, apps.Cert, apps.Key))
	for name, text := range siteManifests {
		f.write(t, f.manifests, name, text)
	}
	f.Step(t, "a stalled install takes a corrected mirror and a corrected folder", f.stalled)
	f.Step(t, "the kubeconfig opens an API that has the site's certificate", func(t *testing.T) {
		assert.Equal(t, "site", f.issuerOfAPI(t))
		assert.Contains(t, object(f.Stack, "kubeapiservers/cluster"), "EncryptionCompleted")
	})
	f.Step(t, "a manifest that collides with a setting is refused", f.collision)
	f.Step(t, "edits and removals reach the cluster, as the preview says", f.edits)
}

func (f *folders) stalled(t *testing.T) {
	f.write(t, f.mirrored, "idms-oc-mirror.yaml", strings.ReplaceAll(ocMirrorSets, "HOST", "wrong.example.test"))
	f.write(t, f.manifests, "extra.yaml", "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: extra}}")
	f.Edit(`timeouts: {bootstrap: 1s}`)
	assert.Contains(t, f.Fail("up", "--skip-preview"), "gave up waiting")

	f.write(t, f.mirrored, "idms-oc-mirror.yaml", strings.ReplaceAll(ocMirrorSets, "HOST", guest.MirrorHost))
	f.remove(t, "extra.yaml")
	f.Edit(`timeouts: {bootstrap: 1m}`)
	var output string
	writes := f.WritesDuring(func() { output = f.Run("up") })
	preview, _, _ := strings.Cut(output, "Updating (dev)")
	assert.Contains(t, preview, "so the install begins again")
	assert.Contains(t, preview, "kustomization.yaml is left out")
	assert.NotContains(t, strings.Join(writes, "\n"), "rhcos.vhd")

	f.RequireHealthy("worker-0")
	for _, key := range []string{
		"configmaps/openshift-config/site-a", "configmaps/openshift-config/site-b", "widgets.site.test/site/first",
		"imagedigestmirrorsets/idms-release-0", "imagedigestmirrorsets/idms-operator-0",
	} {
		assert.True(t, f.has(key), key)
	}
	assert.False(t, f.has("secrets/default/extra"))
	assert.True(t, rig.Object[configv1.Scheduler](f.Stamp, "schedulers/cluster").Spec.MastersSchedulable)
	assert.Contains(t, f.Guest(infra+"-worker-0").KernelArguments, "quiet")
}

// issuerOfAPI connects with nothing but the stack's output.
func (f *folders) issuerOfAPI(t *testing.T) string {
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(f.Outputs().Kubeconfig))
	require.NoError(t, err)
	proxy, err := url.Parse(f.Getenv("HTTPS_PROXY"))
	require.NoError(t, err)
	config.Proxy = http.ProxyURL(proxy)
	client, err := rest.HTTPClientFor(config)
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, config.Host+"/version", nil)
	require.NoError(t, err)
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.TLS.PeerCertificates[0].Issuer.CommonName
}

func (f *folders) collision(t *testing.T) {
	f.write(t, f.manifests, "proxy.yaml", "{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}}")
	defer f.remove(t, "proxy.yaml")
	assert.Contains(t, f.Fail("preview"), "proxy.yaml, line 1: gives Proxy cluster, which this program writes from cluster.proxy")
}

func (f *folders) edits(t *testing.T) {
	f.write(t, f.manifests, "exported.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-config, name: site-a}, data: {site: west}}")
	f.remove(t, "widgets.yaml", "kernel.json", "cluster-scheduler-02-config.yml")
	f.Edit(`cluster: {certificates: null, encryptEtcd: false}`)

	summary, passed := f.Preview()
	require.True(t, passed, summary)
	changes, rest, _ := strings.Cut(summary, "Nodes that will reboot:")
	reboots, rest, _ := strings.Cut(rest, "To be deleted:")
	deletions, warnings, _ := strings.Cut(rest, "Warnings:")
	assert.Contains(t, changes, "ConfigMap openshift-config/site-a")
	assert.Contains(t, reboots, "every worker, one of each pool at a time, for MachineConfig 50-worker-quiet")
	for _, name := range []string{"ConfigMap openshift-config/site-b", "Widget site/first", "MachineConfig 50-worker-quiet"} {
		assert.Contains(t, deletions, name)
	}
	for _, name := range []string{"Namespace site", "CustomResourceDefinition widgets.site.test", "Scheduler cluster"} {
		assert.Contains(t, warnings, name+" is no longer among the manifests, but stays")
	}

	f.Up()
	assert.Equal(t, map[string]string{"site": "west"}, rig.Object[corev1.ConfigMap](f.Stamp, "configmaps/openshift-config/site-a").Data)
	for key, stays := range map[string]bool{
		"configmaps/openshift-config/site-b": false, "widgets.site.test/": false, "machineconfigs/50-": false, "secrets/openshift-config/azurestack-": false,
		"namespaces/site": true, "customresourcedefinitions/": true, "schedulers/cluster": true,
	} {
		assert.Equal(t, stays, f.has(key), key)
	}
	requireRolledOut(t, f.Stamp)
	assert.NotEqual(t, "site", f.issuerOfAPI(t))
	assert.Contains(t, object(f.Stack, "kubeapiservers/cluster"), "DecryptionCompleted")
}
