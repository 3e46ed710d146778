//go:build peers

package peers

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	ignition "github.com/coreos/ignition/v2/config/v3_2"
	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	kubejson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	played "github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/apply"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
)

// TestARealAPIServerJudgesAllThatWeSend loads each release's CRDs. Our client asks for strict field validation on every write.
func TestARealAPIServerJudgesAllThatWeSend(t *testing.T) {
	t.Parallel()
	for _, minor := range release.Minors() {
		t.Run(minor.Name, func(t *testing.T) {
			crds := corpus.Path(t, "DATA_DIR", "openshift", minor.Name, "crds")
			t.Parallel()
			k := startKubernetes(t)
			k.oc("", "create", "--filename", crds)
			k.oc("", "wait", "--for", "condition=Established", "--timeout", "2m", "crd", "--all")
			k.seedInstallersObjects(minor.Name)

			t.Run("the install's manifests", k.judgeInstall)
			t.Run("later changes", k.judgeChanges)
			t.Run("an update and its withdrawal", k.judgeUpdate)
			t.Run("an autoscaled pool", k.judgeAutoscaling)
			t.Run("the quorum guard's override", k.judgeOverride)
			if release.Version(minor.Name + ".0").AtLeast("4.22") {
				t.Run("the boot image's record", k.judgeBootImageRecord)
			}
			t.Run("the judge can refuse", k.judgeMistakes)
		})
	}
}

func TestApplyDriftAndRemovalOnARealAPIServer(t *testing.T) {
	t.Parallel()
	minors := release.Minors()
	for _, minor := range []release.Minor{minors[0], minors[len(minors)-1]} {
		t.Run(minor.Name, func(t *testing.T) {
			crds := corpus.Path(t, "DATA_DIR", "openshift", minor.Name, "crds")
			t.Parallel()
			k := startKubernetes(t)
			k.oc("", "create", "--filename", crds)
			k.oc("", "wait", "--for", "condition=Established", "--timeout", "2m", "crd", "--all")
			apply.Run(t, k.config)
		})
	}
}

// seedInstallersObjects makes what our patches expect to find.
func (k *kubernetes) seedInstallersObjects(minor string) {
	var documents []string
	for _, namespace := range []string{
		"config", "config-managed", "cloud-controller-manager", "cloud-credential-operator", "cloud-network-config-controller",
		"cluster-csi-drivers", "image-registry", "ingress-operator", "machine-api", "machine-config-operator",
	} {
		documents = append(documents, "{apiVersion: v1, kind: Namespace, metadata: {name: openshift-"+namespace+"}}")
	}
	for _, file := range []string{"cluster-dns-02-config.yml", "cluster-proxy-01-config.yaml", "cluster-scheduler-02-config.yml", "cvo-overrides.yaml"} {
		data, err := os.ReadFile(corpus.Path(k.t, "DATA_DIR", "installer-4.21", "manifests", file))
		require.NoError(k.t, err)
		documents = append(documents, string(data))
	}
	documents = append(documents,
		"{apiVersion: operator.openshift.io/v1, kind: CloudCredential, metadata: {name: cluster}, spec: {credentialsMode: Manual}}",
		"{apiVersion: operator.openshift.io/v1, kind: IngressController, metadata: {namespace: openshift-ingress-operator, name: default}, spec: {}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-config, name: admin-acks}}",
		"{apiVersion: v1, kind: Secret, metadata: {namespace: openshift-machine-config-operator, name: machine-config-server-tls}, type: "+
			string(played.Of(minor).ConfigServerSecret)+", data: {tls.crt: YQ==, tls.key: YQ==}}",
	)
	k.create("---\n" + strings.Join(documents, "\n---\n"))
}

func everyOption() manifest.Cluster {
	return manifest.Cluster{
		InfraID: "c1", ResourceGroup: "c1-rg", RouterPublicIP: "c1-default-v4",
		Topology:          spec.Topology{Name: "demo", BaseDomain: "example.test"},
		Stamp:             schema.Stamp{ARMEndpoint: "https://management.east.stamp.test", Region: "east", CABundle: "PEM\n"},
		Deployer:          principal.Principal{SubscriptionID: "s", TenantID: "adfs", ClientID: "c", Secret: "secret"},
		EndpointsDocument: []byte("{}"),
		Registry:          schema.RegistryStorage{Account: "c1ir", Container: "registry", Key: "a2V5"},
		ConfigServer:      schema.ConfigServer{Certificate: "certificate", Key: "key"},
		Settings: schema.Settings{
			PullSecret: `{"auths":{}}`, SSHKey: "ssh-rsa A\nssh-rsa B",
			ZoneID: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/dnszones/example.test",
			Proxy:  spec.Proxy{HTTPSProxy: "http://proxy.site.test:3128"},
			Settings: spec.Settings{
				NTPServers:         []string{"time.site.test"},
				EncryptEtcd:        true,
				APICertificate:     spec.Certificate{Chain: "chain", Key: "key"},
				IngressCertificate: spec.Certificate{Chain: "chain", Key: "key"},
				Mirrors:            []spec.Mirror{{Source: "quay.io/release", Mirrors: []string{"mirror.site.test:5000/release"}}},
			},
			NodeDNS: schema.NodeDNS{APIAddress: "10.0.0.4", IngressAddress: "203.0.113.12"},
		},
	}
}

// judge returns a function that applies objects twice. The second time must change nothing.
func (k *kubernetes) judge(t *testing.T) func([]manifest.Object, error) {
	return func(objects []manifest.Object, err error) {
		t.Helper()
		require.NoError(t, err)
		require.NotEmpty(t, objects)
		for _, o := range objects {
			_, err := k.Apply(t.Context(), o)
			require.NoError(t, err, o.Path())
			changed, err := k.Apply(t.Context(), o)
			require.NoError(t, err, o.Path())
			assert.False(t, changed, "a second apply changed %s", o.Path())
			checkEmbedded(t, k, o)
		}
	}
}

// checkEmbedded decodes strictly what a CRD leaves unchecked, as the server has stored it.
func checkEmbedded(t *testing.T, k *kubernetes, o manifest.Object) {
	switch o.Kind {
	case "MachineSet":
		set := decodeStrictly[machinev1.MachineSet](t, []byte(k.oc("", "get", "--raw", o.Path())))
		provider := decodeStrictly[machinev1.AzureMachineProviderSpec](t, set.Spec.Template.Spec.ProviderSpec.Value.Raw)
		assert.Equal(t, "AzureMachineProviderSpec", provider.Kind)
	case "MachineConfig":
		if raw := decodeStrictly[mcfgv1.MachineConfig](t, o.JSON).Spec.Config.Raw; raw != nil {
			_, report, err := ignition.Parse(raw)
			require.NoError(t, err)
			assert.Empty(t, report.Entries, o.Name)
		}
	}
}

func decodeStrictly[T any](t *testing.T, data []byte) (object T) {
	unknown, err := kubejson.UnmarshalStrict(data, &object)
	require.NoError(t, errors.Join(append(unknown, err)...))
	return object
}

func one(o manifest.Object, err error) ([]manifest.Object, error) { return []manifest.Object{o}, err }

func (k *kubernetes) judgeInstall(t *testing.T) {
	objects, err := everyOption().AtInstall()
	require.NoError(t, err)

	// Bootstrap creates them just as they are written, nulls and all.
	var documents []string
	for _, o := range objects {
		document, err := yaml.Marshal(o.JSON)
		require.NoError(t, err)
		documents = append(documents, string(document))
	}
	k.create(strings.Join(documents, "---\n"), "--validate=strict")
	for _, o := range objects {
		changed, err := k.Apply(t.Context(), o)
		require.NoError(t, err)
		assert.False(t, changed, "the first apply after the install changed %s", o.Path())
		checkEmbedded(t, k, o)
	}
}

func (k *kubernetes) judgeChanges(t *testing.T) {
	judge, settings := k.judge(t), everyOption()
	judge(settings.Later())
	judge(one(manifest.SchedulableMasters()))

	settings.Internal, settings.RouterPublicIP = true, ""
	settings.ZoneID, settings.Proxy, settings.Stamp.CABundle = "", spec.Proxy{}, ""
	judge(settings.Later())

	taints := []spec.Taint{{Key: "infra", Value: "only", Effect: "NoExecute"}}
	judge(manifest.InfraPlacement(schema.InfraPlacement{Taints: taints, Registry: true}, true))
	judge(manifest.InfraPlacement(schema.InfraPlacement{Registry: true}, false))

	set := schema.MachineSet{
		InfraID: "c1", Labels: map[string]string{"tier": "db", spec.InfraLabel: ""}, Taints: taints,
		Pool:         spec.Pool{Name: "a", Replicas: 2},
		ProviderSpec: `{"vmSize":"Standard_DS3_v2","subnet":"s"}`,
	}
	first, err := manifest.MachineSet(set, "east")
	require.NoError(t, err)
	patch, err := k.CompareMachineSet(t.Context(), &manifest.SetChange{Wanted: first, Former: first})
	judge(one(patch.Object, err))
	set.Labels, set.Taints, set.Pool.Replicas = nil, nil, 0
	emptied, err := manifest.MachineSet(set, "east")
	require.NoError(t, err)
	change := manifest.SetChange{Wanted: emptied, Former: first}
	require.NoError(t, k.ScaleMachineSet(t.Context(), change))
	patch, err = k.CompareMachineSet(t.Context(), &change)
	require.NoError(t, err)
	assert.Empty(t, patch.Fields, "the server's defaults are no drift")
	for range 2 {
		require.NoError(t, k.RemoveMachineSet(t.Context(), manifest.MachineSetOf(set)))
	}

	terms := spec.UpdateTerms{Channel: "stable-9.1", Acknowledge: []string{"ack-9.0-gate"}, Signatures: map[string]string{"sha256-abc-1": "c2ln"}}
	judge(manifest.UpdateTerms(spec.UpdateTerms{}, terms))
	judge(manifest.UpdateTerms(terms, spec.UpdateTerms{}))

	pointer := `{"ignition":{"version":"3.2.0","config":{"merge":[{"source":"https://api-int:22623/config/worker"}]}}}`
	k.oc("", "create", "secret", "generic", "worker-user-data", "--namespace", "openshift-machine-api", "--from-literal", "userData="+pointer)
	require.NoError(t, k.Repoint(t.Context(), "10.0.0.4"))
	secret := decodeStrictly[corev1.Secret](t, []byte(k.oc("", "get", "--raw", "/api/v1/namespaces/openshift-machine-api/secrets/worker-user-data")))
	assert.Contains(t, string(secret.Data["userData"]), "https://10.0.0.4:22623/")
}

// judgeUpdate has no cluster version operator to accept the request, so the run is interrupted once it has been made.
func (k *kubernetes) judgeUpdate(t *testing.T) {
	const image = "quay.io/release@sha256:abc"
	k.setStatus("clusterversion", "version", `{"observedGeneration":1000,"versionHash":"","capabilities":{},"desired":{"version":"9.0.0","image":"i"},`+
		`"availableUpdates":[{"version":"9.1.0","image":"`+image+`"}]}`)
	requested := func() *configv1.Update {
		return decodeStrictly[configv1.ClusterVersion](t, []byte(k.oc("", "get", "--raw", "/apis/config.openshift.io/v1/clusterversions/version"))).Spec.DesiredUpdate
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	wait := k.wait(time.Minute)
	wait.Status = func(line string) {
		if strings.Contains(line, "it has been asked") {
			assert.Equal(t, &configv1.Update{Version: "9.1.0", Image: image}, requested())
			interrupt()
		}
	}
	require.ErrorIs(t, k.Upgrade(ctx, wait, cluster.Upgrade{Update: spec.Update{Version: "9.1.0"}}), context.Canceled)
	assert.Nil(t, requested())
	assert.Contains(t, k.oc("", "get", "cloudcredential", "cluster", "--output", "json"), `upgradeable-to": "9.1.0"`)
}

func (k *kubernetes) judgeMistakes(t *testing.T) {
	scheduler, err := manifest.SchedulableMasters()
	require.NoError(t, err)
	scheduler.JSON = []byte(`{"spec":{"MastersSchedulable":true}}`)
	secret := manifest.Object{Key: kube.ConfigServerSecret.Key, JSON: []byte(`{"type":"example.test/other"}`)}

	for want, o := range map[string]manifest.Object{"unknown field": scheduler, "field is immutable": secret} {
		_, err := k.Apply(t.Context(), o)
		var final cluster.RefusedError
		require.ErrorAs(t, err, &final)
		assert.Contains(t, final.Error(), want)
	}
}
