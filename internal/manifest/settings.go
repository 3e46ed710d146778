package manifest

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// settings is every object that we keep in a cluster. Changes are written in this order.
var settings = slices.Concat(
	[]Setting{
		{recipe: built(kube.ConfigServerSecret, configServerSecret), When: LaterOnly, Effect: RestartsConsumers},
	},
	operatorSecretSettings(),
	machineConfigs("azurestack-dns", InstallAndLater, nodeDNS),
	machineConfigs("azurestack-ntp", InstallAndLater, timeServers),
	[]Setting{
		{recipe: built(kube.Namespaces.Named(kube.RouterService.Namespace), routerNamespace), When: InstallOnly},
		{recipe: built(kube.RouterService, routerService), When: InstallAndLater},
		{recipe: built(kube.PullSecret, pullSecret), When: LaterOnly, Effect: RollsAllNodes},
		{recipe: built(kube.TrustBundle, trustBundle), When: LaterOnly, Effect: RollsAllNodes, Removal: DeleteIfUnedited},
		{recipe: built(kube.Proxy, proxy, proxyFields...), When: LaterOnly, Effect: RollsAllNodes},
		{recipe: built(kube.MirrorSets.Named("image-digest-mirror"), mirrors), When: LaterOnly, Effect: RollsAllNodes, Removal: Delete},
	},
	machineConfigs("ssh", LaterOnly, sshKeys),
	[]Setting{
		{recipe: built(kube.DNS, publicZone, orNull("spec", "publicZone")), When: LaterOnly},

		{recipe: built(credentialOperatorConfig, manualCredentials), When: InstallOnly},
		{recipe: built(kube.StorageClasses.Named("azurestack-standard"), storageClass(spec.StandardDisk)), When: InstallOnly},
		{recipe: built(kube.StorageClasses.Named("azurestack-premium"), storageClass(spec.PremiumDisk)), When: InstallOnly},
		{recipe: built(registryKeySecret, registryKey), When: InstallOnly},
		{recipe: built(kube.Registry, registry), When: InstallOnly},
	},
	machineConfigs("azurestack-endpoints", InstallOnly, endpoints),
	// A new kernel argument reboots every node, so a cluster that is installed already never gets these.
	machineConfigs("azurestack-console", InstallOnly, serialConsole),
)

// configServerSecret names no type. That is Opaque before 4.19 and TLS from then on, and cannot change.
func configServerSecret(c Cluster) (*corev1.Secret, error) {
	if c.ConfigServer.Certificate == "" {
		return nil, nil
	}
	return secretWith(map[string]string{corev1.TLSCertKey: c.ConfigServer.Certificate, corev1.TLSPrivateKeyKey: c.ConfigServer.Key}), nil
}

func pullSecret(c Cluster) (*corev1.Secret, error) {
	secret := secretWith(map[string]string{corev1.DockerConfigJsonKey: c.PullSecret})
	secret.Type = corev1.SecretTypeDockerConfigJson
	return secret, nil
}

func secretWith(data map[string]string) *corev1.Secret {
	secret := &corev1.Secret{Data: map[string][]byte{}}
	for key, value := range data {
		secret.Data[key] = []byte(value)
	}
	return secret
}

func trustBundle(c Cluster) (*corev1.ConfigMap, error) {
	if c.Trusted() == "" {
		return nil, nil
	}
	return &corev1.ConfigMap{Data: map[string]string{kube.CABundleKey: c.Trusted()}}, nil
}

var proxyFields = []blank{
	orEmpty("spec", "httpProxy"), orEmpty("spec", "httpsProxy"), orEmpty("spec", "noProxy"), orEmpty("spec", "trustedCA", "name"),
}

func proxy(c Cluster) (*configv1.Proxy, error) {
	wanted := configv1.ProxySpec{HTTPProxy: c.Proxy.HTTPProxy, HTTPSProxy: c.Proxy.HTTPSProxy, NoProxy: c.NoProxy()}
	if c.Trusted() != "" {
		wanted.TrustedCA.Name = kube.TrustBundle.Name
	}
	return &configv1.Proxy{Spec: wanted}, nil
}

func mirrors(c Cluster) (*configv1.ImageDigestMirrorSet, error) {
	if len(c.Mirrors) == 0 {
		return nil, nil
	}
	set := &configv1.ImageDigestMirrorSet{}
	for _, m := range c.Mirrors {
		entry := configv1.ImageDigestMirrors{Source: m.Source}
		for _, mirror := range m.Mirrors {
			entry.Mirrors = append(entry.Mirrors, configv1.ImageMirror(mirror))
		}
		set.Spec.ImageDigestMirrors = append(set.Spec.ImageDigestMirrors, entry)
	}
	return set, nil
}

func publicZone(c Cluster) (*configv1.DNS, error) {
	dns := &configv1.DNS{}
	if c.ZoneID != "" {
		dns.Spec.PublicZone = &configv1.DNSZone{ID: c.OperatorZoneID()}
	}
	return dns, nil
}
