package manifest

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// settings is every object that we keep in a cluster. Changes are written in this order, and removals come after them.
var settings = slices.Concat(
	[]Setting{
		{recipe: built(kube.ConfigServerSecret, configServerSecret), From: "dns.mode", When: LaterOnly, Effect: RestartsConsumers, Renewed: true},
	},
	operatorSecretSettings(),
	machineConfigs("azurestack-dns", nodeDNS, Setting{From: "dns.mode", When: InstallAndLater, Removal: Delete}),
	machineConfigs("azurestack-ntp", timeServers, Setting{From: "cluster.ntpServers", When: InstallAndLater, Removal: Delete}),
	machineConfigs("azurestack-endpoints", endpoints, Setting{From: "stamp.endpoints", When: InstallAndLater}),
	machineConfigs("ssh", sshKeys, Setting{From: "cluster.sshKey", When: LaterOnly, Gentle: everyField}),
	[]Setting{
		{recipe: shared(kube.CloudConfig, endpointEntries, cloudConfig), From: "stamp.endpoints", When: LaterOnly, Effect: RollsAllNodes},
		{recipe: built(kube.Namespaces.Named(kube.RouterService.Namespace), routerNamespace), When: InstallOnly, OnlyOurs: noEntries},
		{recipe: built(kube.RouterService, routerService), From: "dns.mode", When: InstallAndLater},
		{recipe: shared(kube.PullSecret, registries, pullSecret), From: "cluster.pullSecret", When: LaterOnly, Effect: RollsAllNodes, Gentle: everyField},
		{recipe: shared(kube.TrustBundle, fingerprints, trustBundle), From: "cluster.trustedCaBundle", When: LaterOnly, Effect: RollsAllNodes, Gentle: everyField, Removal: Delete},
		{recipe: shared(kube.Proxy, noEntries, proxy), From: "cluster.proxy", When: LaterOnly, Effect: RollsAllNodes, Gentle: trustedCA, Unrendered: trustedCA},
		{recipe: built(MirrorSet, mirrors), From: "cluster.mirrors", When: LaterOnly, Effect: RollsAllNodes, Gentle: everyField, Removal: Delete},
		{recipe: built(kube.DNS, publicZone, orNull("spec", "publicZone")), From: "dns.mode", When: LaterOnly},
		// An administrator may give the registry the account's other key.
		{recipe: built(kube.RegistryKey, registryKey), From: "registry.storage", When: InstallAndLater, Renewed: true, OnlyOurs: registryFields("data")},

		{recipe: built(kube.APICertificate, apiCertificate), From: "cluster.certificates.api", When: LaterOnly, Effect: ChangesAPIServers, Removal: Delete},
		{recipe: shared(kube.APIServer, apiServerFields, apiServer), From: "cluster.certificates.api or cluster.encryptEtcd", When: LaterOnly, Effect: ChangesAPIServers, Removal: TakeOut, OnlyOurs: apiServerFields},
		{recipe: built(kube.RouterCertificate, routerCertificate), From: "cluster.certificates.ingress", When: LaterOnly, Effect: ChangesRouter, Removal: Delete},
		{recipe: shared(kube.Router, routerFields, router), From: "cluster.certificates.ingress", When: LaterOnly, Effect: ChangesRouter, Removal: TakeOut, OnlyOurs: routerFields},

		{recipe: built(credentialOperatorConfig, manualCredentials), From: "credentials", When: InstallOnly},
		{recipe: built(kube.StorageClasses.Named("azurestack-standard"), storageClass(spec.StandardDisk)), When: InstallOnly, OnlyOurs: noEntries},
		{recipe: built(kube.StorageClasses.Named("azurestack-premium"), storageClass(spec.PremiumDisk)), When: InstallOnly, OnlyOurs: noEntries},
		{recipe: built(kube.Registry, registry), From: "registry.storage", When: InstallOnly, OnlyOurs: registryFields("spec.storage")},
	},
	// A new kernel argument reboots every node, so a cluster that is installed already never gets these.
	machineConfigs("azurestack-console", serialConsole, Setting{When: InstallOnly, OnlyOurs: noEntries}),
)

// MirrorSet has the name that the installer gives its own.
var MirrorSet = kube.MirrorSets.Named("image-digest-mirror")

var everyField = []string{"apiVersion", "kind", "metadata", "spec", "data", "type"}

// trustedCA is for the operators. The nodes trust user-ca-bundle whether or not the Proxy names it.
var trustedCA = []string{"spec.trustedCA"}

func noEntries(Cluster) []string { return nil }

// configServerSecret names no type. That is Opaque before 4.19 and TLS from then on, and cannot change.
func configServerSecret(c Cluster) (*corev1.Secret, error) {
	if c.ConfigServer.Certificate == "" {
		return nil, nil
	}
	return secretWith(map[string]string{corev1.TLSCertKey: c.ConfigServer.Certificate, corev1.TLSPrivateKeyKey: c.ConfigServer.Key}), nil
}

// SecretHolding returns the patch that puts one value in a Secret.
func SecretHolding(ref kube.Ref[corev1.Secret], key string, value []byte) (Object, error) {
	return newObject(ref, corev1.Secret{Data: map[string][]byte{key: value}})
}

// ConfigMapHolding returns the patch that puts one value in a ConfigMap.
func ConfigMapHolding(ref kube.Ref[corev1.ConfigMap], key, value string) (Object, error) {
	return newObject(ref, corev1.ConfigMap{Data: map[string]string{key: value}})
}

func secretWith(data map[string]string) *corev1.Secret {
	secret := &corev1.Secret{Data: map[string][]byte{}}
	for key, value := range data {
		secret.Data[key] = []byte(value)
	}
	return secret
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
