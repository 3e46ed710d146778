package manifest

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// merged returns what a row makes of a live object, or nil if it is to go.
func merged[T any](t *testing.T, ref kube.Ref[T], c Cluster, live T, former ...string) *T {
	document, err := json.Marshal(live)
	require.NoError(t, err)
	row := settings[slices.IndexFunc(settings, func(s Setting) bool { return s.Key == ref.Key })]
	patch, err := row.Patch(c, document, former)
	require.NoError(t, err)
	if patch == nil {
		return nil
	}
	return new(patched(t, live, *patch))
}

func TestThePullSecretKeepsOthersRegistries(t *testing.T) {
	after := func(wanted, live string, former ...string) string {
		var c Cluster
		c.PullSecret = wanted
		secret := corev1.Secret{Data: map[string][]byte{corev1.DockerConfigJsonKey: []byte(live)}}
		return string(merged(t, kube.PullSecret, c, secret, former...).Data[corev1.DockerConfigJsonKey])
	}
	assert.JSONEq(t, `{"auths":{"new":{"auth":"n"},"theirs":{"auth":"t"}}}`,
		after(`{"auths":{"new":{"auth":"n"}}}`, `{"auths":{"old":{"auth":"o"},"theirs":{"auth":"t"}}}`, "old"))

	const spaced = `{ "auths": { "theirs": {"auth": "t"}, "ours": {"auth": "o"} } }`
	assert.Len(t, after(`{"auths":{"ours":{"auth":"o"}}}`, spaced, "ours"), len(spaced), "the same logins keep their text")
}

func TestTheTrustBundleKeepsOthersCAs(t *testing.T) {
	newCA := func(name string) string {
		return string(certs.Pair{}.Issue(certs.Request{Subject: certs.Named(name), Lifetime: time.Hour}).Cert)
	}
	old, next, theirs := newCA("old"), newCA("next"), newCA("theirs")
	for name, tc := range map[string]struct{ wanted, live, want string }{
		"ours is replaced":                    {wanted: next, live: old + theirs, want: next + theirs},
		"the same CAs keep their text":        {wanted: old, live: "# note\n" + theirs + old, want: "# note\n" + theirs + old},
		"our last CA leaves theirs":           {live: old + theirs, want: theirs},
		"with no CA left, the ConfigMap goes": {live: old + "# note\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var c Cluster
			c.TrustBundle = tc.wanted
			live := corev1.ConfigMap{Data: map[string]string{kube.CABundleKey: tc.live}}
			bundle := merged(t, kube.TrustBundle, c, live, pki.ParseBundle(old).Fingerprints()...)
			require.Equal(t, tc.want == "", bundle == nil)
			if bundle != nil {
				assert.Equal(t, tc.want, bundle.Data[kube.CABundleKey])
			}
		})
	}
}

func TestWithoutACAOfOursTheProxyNamesWhatTheAdministratorChose(t *testing.T) {
	after := func(c Cluster, name string) string {
		live := configv1.Proxy{Spec: configv1.ProxySpec{TrustedCA: configv1.ConfigMapNameReference{Name: name}}}
		return merged(t, kube.Proxy, c, live).Spec.TrustedCA.Name
	}
	assert.Equal(t, "custom-ca", after(Cluster{}, "custom-ca"))
	assert.Equal(t, kube.TrustBundle.Name, after(Cluster{HasOthersCAs: true}, kube.TrustBundle.Name))
	assert.Empty(t, after(Cluster{}, kube.TrustBundle.Name), "that bundle is about to go")
}

func TestTheAPIServerKeepsOthersCertificatesAndTheirCipher(t *testing.T) {
	entry := func(secret string, names ...string) configv1.APIServerNamedServingCert {
		return configv1.APIServerNamedServingCert{Names: names, ServingCertificate: configv1.SecretNameReference{Name: secret}}
	}
	const api = "api.demo.example.test"
	var live configv1.APIServer
	live.Spec.Encryption.Type = configv1.EncryptionTypeAESCBC
	live.Spec.ServingCerts.NamedCertificates = []configv1.APIServerNamedServingCert{entry("by-hand", api), entry("both", api, "alias.test")}

	live = *merged(t, kube.APIServer, everyOption(), live)
	assert.Equal(t, configv1.EncryptionTypeAESCBC, live.Spec.Encryption.Type)
	assert.Equal(t, []configv1.APIServerNamedServingCert{entry("both", "alias.test"), entry(kube.APICertificate.Name, api)}, live.Spec.ServingCerts.NamedCertificates)

	assert.Nil(t, merged(t, kube.APIServer, Cluster{}, live), "what we never set is not ours to take out")
	live = *merged(t, kube.APIServer, Cluster{}, live, apiServerFields(everyOption())...)
	assert.Equal(t, configv1.EncryptionTypeIdentity, live.Spec.Encryption.Type)
	assert.Equal(t, []configv1.APIServerNamedServingCert{entry("both", "alias.test")}, live.Spec.ServingCerts.NamedCertificates)
}

func TestAnEndpointThatIsNoLongerOverriddenGoesBack(t *testing.T) {
	const live = `{"graphEndpoint": "https://ours", "tokenAudience": "https://theirs"}`
	c := Cluster{Endpoints: spec.Endpoints{Graph: "https://published", Audience: "https://published"}}
	document, err := c.WithEndpoints(live, nil)
	require.NoError(t, err)
	assert.Len(t, document, len(live), "the same endpoints keep their text")

	document, err = c.WithEndpoints(live, []string{"graphEndpoint"})
	require.NoError(t, err)
	assert.JSONEq(t, `{"graphEndpoint": "https://published", "tokenAudience": "https://theirs"}`, document)
}

func TestWhichManifestsCollideWithASetting(t *testing.T) {
	for name, tc := range map[string]struct {
		key        kube.Key
		json, want string
	}{
		"an object that is all ours":   {key: kube.Proxy.Key, json: `{}`, want: "gives Proxy cluster, which this program writes from cluster.proxy"},
		"a field that a key sets":      {key: kube.APIServer.Key, json: `{"spec":{"encryption":{"type":"aescbc"}}}`, want: "sets spec.encryption of APIServer cluster"},
		"the router's placement":       {key: kube.Router.Key, json: `{"spec":{"nodePlacement":{"tolerations":[{}]}}}`, want: "workers[].role"},
		"another field of that object": {key: kube.APIServer.Key, json: `{"spec":{"audit":{"profile":"None"}}}`},
		"what only the install writes": {key: kube.StorageClasses.Named("azurestack-premium").Key, json: `{}`},
	} {
		t.Run(name, func(t *testing.T) {
			why := everyOption().Collisions([]Object{{Key: tc.key, JSON: []byte(tc.json)}}, true)[tc.key.ID()]
			assert.Equal(t, tc.want == "", why == "")
			assert.Contains(t, why, tc.want)
		})
	}
}

func TestAManifestCannotKeepPodsOffTheMastersOfAClusterWithoutWorkers(t *testing.T) {
	collides := func(workers int, schedulable string) bool {
		c := everyOption()
		c.Workers = []spec.Pool{{Name: "worker", Replicas: workers}}
		return len(c.Collisions([]Object{{Key: kube.Scheduler.Key, JSON: []byte(`{"spec":{"mastersSchedulable":` + schedulable + `}}`)}}, false)) > 0
	}
	assert.True(t, collides(0, "false"))
	assert.False(t, collides(0, "true"))
	assert.False(t, collides(1, "false"))
}

func TestDifferencesPassOverDefaultsAndEmptyValues(t *testing.T) {
	const live = `{"spec":{"ports":[{"port":80,"nodePort":30001}],"proxy":"theirs","zone":{"id":"z"}}}`
	for wanted, fields := range map[string][]string{
		`{"spec":{"ports":[{"port":80}],"absent":"","gone":null}}`: nil,
		`{"spec":{"ports":[{"port":80},{"port":443}]}}`:            {"spec.ports"},
		`{"spec":{"proxy":"","zone":null}}`:                        {"spec.proxy", "spec.zone"},
	} {
		found, err := Differences([]byte(live), []byte(wanted))
		require.NoError(t, err)
		assert.Equal(t, fields, found, wanted)
	}
}
