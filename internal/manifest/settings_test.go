package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func everyOption() Cluster {
	return Cluster{
		InfraID: "c1", ResourceGroup: "c1-rg", RouterPublicIP: "c1-default-v4",
		Topology:          spec.Topology{Name: "demo", BaseDomain: "example.test"},
		Stamp:             schema.Stamp{ARMEndpoint: "https://management.east.stamp.test", Region: "east", CABundle: "PEM\n"},
		Deployer:          principal.Principal{SubscriptionID: "s", TenantID: "adfs", ClientID: "c", Secret: "<secret&>"},
		ConfigServer:      schema.ConfigServer{Certificate: "certificate", Key: "key"},
		EndpointsDocument: []byte("{}"),
		Registry:          schema.RegistryStorage{Account: "c1ir", Container: "registry", Key: "a2V5"},
		Settings: schema.Settings{
			PullSecret: `{"auths":{}}`,
			SSHKey:     "ssh-rsa A a<b>\nssh-rsa B",
			ZoneID:     "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/dnszones/example.test",
			Proxy:      spec.Proxy{HTTPSProxy: "http://proxy.site.test:3128"},
			NodeDNS:    schema.NodeDNS{APIAddress: "10.0.0.4", IngressAddress: "203.0.113.12"},
			Settings: spec.Settings{
				NTPServers:         []string{"time.site.test"},
				EncryptEtcd:        true,
				APICertificate:     spec.Certificate{Chain: "chain", Key: "key"},
				IngressCertificate: spec.Certificate{Chain: "chain", Key: "key"},
				Mirrors:            []spec.Mirror{{Source: "quay.io/release", Mirrors: []string{"mirror.site.test:5000/release"}}},
			},
		},
	}
}

func shortDigests(t *testing.T, build func() ([]Object, error)) map[string]string {
	objects, err := build()
	require.NoError(t, err)
	digests := Digests(objects)
	for path, digest := range digests {
		digests[path] = digest[:12]
	}
	return digests
}

// Stacks hold these. An object with another digest is written again at the next `up`, which may reboot every node.
func TestTheSameSettingsKeepTheirDigests(t *testing.T) {
	assert.Subset(t, shortDigests(t, everyOption().Later), map[string]string{
		"/api/v1/namespaces/openshift-machine-config-operator/secrets/machine-config-server-tls": "e3807e2bf5f2",
		"/api/v1/namespaces/openshift-cloud-controller-manager/secrets/azure-cloud-credentials":  "ccccab55b231",
		"/api/v1/namespaces/openshift-machine-api/secrets/azure-cloud-credentials":               "92244dc4a92d",
		"/api/v1/namespaces/openshift-image-registry/secrets/installer-cloud-credentials":        "a81563684e05",
		"/api/v1/namespaces/openshift-ingress-operator/secrets/cloud-credentials":                "79b3206fa77a",
		"/api/v1/namespaces/openshift-cluster-csi-drivers/secrets/azure-disk-credentials":        "bda655c22cb2",
		"/api/v1/namespaces/openshift-cluster-csi-drivers/secrets/azure-file-credentials":        "2bfba2c27dfd",
		"/api/v1/namespaces/openshift-cloud-network-config-controller/secrets/cloud-credentials": "0eed453d0d70",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-master-azurestack-dns":     "4f0e0605388b",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-worker-azurestack-dns":     "056a70a5e024",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-master-azurestack-ntp":     "358a7841387f",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-worker-azurestack-ntp":     "e8212f184d5e",
		"/api/v1/namespaces/openshift-ingress/services/router-default":                           "112c5f6e8bad",
		"/api/v1/namespaces/openshift-config/secrets/pull-secret":                                "18b85d339f66",
		"/api/v1/namespaces/openshift-config/configmaps/user-ca-bundle":                          "41e1ccb7c6d8",
		"/apis/config.openshift.io/v1/proxies/cluster":                                           "1cc5d066b60f",
		"/apis/config.openshift.io/v1/imagedigestmirrorsets/image-digest-mirror":                 "680eda18508a",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-master-ssh":                "9e8c99060afd",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-worker-ssh":                "7e76c19ee761",
		"/apis/config.openshift.io/v1/dnses/cluster":                                             "14d557de3172",
	})
	assert.Subset(t, shortDigests(t, Cluster{Deployer: principal.Principal{Secret: "secret"}}.Later), map[string]string{
		"/apis/config.openshift.io/v1/proxies/cluster":                            "dbd9d811f957",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-master-ssh": "5adb843934c1",
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs/99-worker-ssh": "3fa126dea55e",
		"/apis/config.openshift.io/v1/dnses/cluster":                              "c8c34cc80e87",
	})
}

func TestEveryRowSaysWhenItIsWrittenAndBuildsItsOwnObject(t *testing.T) {
	paths := map[string]bool{}
	for _, s := range settings {
		assert.NotZero(t, s.When, s.Path())
		assert.True(t, s.From != "" || s.When == InstallOnly, "%s must name its key", s.Path())
		assert.False(t, paths[s.Path()], "%s has two rows", s.Path())
		paths[s.Path()] = true

		object, err := s.build(everyOption())
		require.NoError(t, err)
		require.NotNil(t, object, "everyOption must turn %s on", s.Path())
		assert.Equal(t, s.Key, object.Key)
	}
}

func TestAnObjectNamesOnlyTheFieldsThatAreOurs(t *testing.T) {
	scheduler, err := SchedulableMasters()
	require.NoError(t, err)
	assert.JSONEq(t, `{"apiVersion":"config.openshift.io/v1","kind":"Scheduler","metadata":{"name":"cluster"},"spec":{"mastersSchedulable":true}}`,
		string(scheduler.JSON))
}

func TestAClusterWithoutASecretForItsOperatorsIsRefused(t *testing.T) {
	_, err := Cluster{}.Later()
	require.ErrorContains(t, err, "credentials.cluster: is required")
}
