package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// fixed is the case of a key that an installed cluster cannot change.
func fixed(key, value string) keyCase {
	section, name, _ := strings.Cut(key, ".")
	return keyCase{keys: key, edit: fmt.Sprintf("%s: {%s: %s}", section, name, value), says: key + ": is"}
}

func refusedKeys() []keyBatch {
	return []keyBatch{
		{name: "what the cluster was built with", refused: true, cases: []keyCase{
			fixed("stamp.region", "west"),
			fixed("stamp.faultDomains", "1"),
			fixed("cluster.name", "other"),
			fixed("cluster.baseDomain", "other.test"),
			fixed("cluster.infraId", "other"),
			fixed("cluster.resourceGroup", "other"),
			fixed("cluster.fips", "true"),
			fixed("cluster.publish", "Internal"),
			fixed("cluster.capabilities", "[ImageRegistry]"),
			fixed("network.machineCidr", "10.1.0.0/16"),
			fixed("network.podCidr", "10.132.0.0/14"),
			fixed("network.serviceCidr", "172.31.0.0/16"),
			fixed("network.loadBalancerSku", "Basic"),
			fixed("dns.zoneResourceGroup", "other"),

			fixed("controlPlane.diskSizeGB", "256"),
			fixed("controlPlane.faultDomains", "1"),
			fixed("registry.storage", "blob"),
			{
				keys: "network.existing.resourceGroup network.existing.virtualNetwork network.existing.masterSubnet network.existing.workerSubnet",
				edit: "network: {existing: {resourceGroup: g, virtualNetwork: v, masterSubnet: m, workerSubnet: w}}",
				says: `network.existing: is "g v m w"`,
			},
		}},
		{name: "what this cluster could never have", refused: true, cases: []keyCase{
			fixed("controlPlane.replicas", "5"),
			fixed("controlPlane.diskType", "Standard_LRS"),
			{keys: "network.ingressAddress", edit: "network: {ingressAddress: 10.0.200.1}", says: "network.ingressAddress: "},
			{keys: "workers[].subnet", edit: "workers: [{name: worker, subnet: other}]", says: "workers[0].subnet: needs network.existing"},
			{keys: "stamp.domain", edit: "stamp: {domain: other.test}", says: "stamp.domain: gives"},
		}},
		{name: "another stamp", refused: true, cases: []keyCase{fixed("stamp.armEndpoint", "https://management.west.stamp.test")}},
		{name: "another subscription", refused: true, cases: []keyCase{fixed("credentials.subscriptionId", "00000000-0000-4000-8000-000000000009")}},
		{name: "a master that is there", refused: true, cases: []keyCase{
			{keys: "controlPlane.rebuild", edit: "controlPlane: {rebuild: [1]}", says: "controlPlane.rebuild: the VM " + infra + "-master-1 still exists"},
		}},
	}
}

func changedKeys(t *testing.T, s *rig.Stack) []keyBatch {
	return []keyBatch{
		{name: "values", cases: append(valueCases(t, s), principalCases(t, s)...)},
		{name: "files, node DNS and an upgrade", cases: fileCases(t, s)},
	}
}

const (
	bundleKey = "configmaps/openshift-config/user-ca-bundle"
	pullKey   = "secrets/openshift-config/pull-secret"
	cloudKey  = "configmaps/openshift-config/cloud-provider-config"
	sshKey    = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g me@site"
)

// lineOf returns a line of a certificate that no other has, since it holds the public key.
func lineOf(pem []byte) string { return strings.Split(string(pem), "\n")[4] }

func stampCA(t *testing.T, s *rig.Stack) []byte {
	ca, err := os.ReadFile(s.CAFile())
	require.NoError(t, err)
	return ca
}

func valueCases(t *testing.T, s *rig.Stack) []keyCase {
	stamp, proxy, mirror, trusted := rig.NewCA("stamp").Cert, rig.NewCA("proxy").Cert, rig.NewCA("mirror").Cert, rig.NewCA("trusted").Cert
	site := rig.NewCA("site")
	api, apps := rig.SiteCertificate(site, "api.demo.example.test"), rig.SiteCertificate(site, "*.apps.demo.example.test")
	environment := s.Client().Endpoints
	folder := func(manifest string) string { return filepath.Dir(rig.WriteFile(t, "a.yaml", manifest)) }
	return []keyCase{
		{keys: "stamp.caBundle", edit: fmt.Sprintf("stamp: {caBundle: %q}", append(stampCA(t, s), stamp...)), where: bundleKey, found: lineOf(stamp)},
		{keys: "stamp.endpoints.graph", edit: "stamp: {endpoints: {graph: https://graph.site.test}}", where: cloudKey, found: "graph.site.test"},
		{keys: "stamp.endpoints.login", edit: "stamp: {endpoints: {login: " + environment.Login + "/}}", where: cloudKey, found: environment.Login + "/"},
		{keys: "stamp.endpoints.audience", edit: "stamp: {endpoints: {audience: " + environment.Audience + "}}", where: inState, found: `"audience":"` + environment.Audience},
		{keys: "stamp.endpoints.storageSuffix", edit: "stamp: {endpoints: {storageSuffix: east.stamp.test}}", where: inState, found: `"storageSuffix":"east.stamp.test"`},
		{keys: "stamp.apiVersions", edit: `stamp: {apiVersions: {disks: "2019-07-01"}}`, where: inState, found: `"disks":"2019-07-01"`},
		{keys: "stamp.vmBatch.size stamp.vmBatch.pause", edit: "stamp: {vmBatch: {size: 7, pause: 7s}}", where: inState, found: `{"pause":"7s","size":7}`},

		{keys: "cluster.pullSecret", edit: `cluster: {pullSecretFile: null, pullSecret: '{"auths":{"inline.test":{"auth":"YTpi"}}}'}`, where: pullKey, found: "inline.test"},
		{keys: "cluster.sshKey", edit: "cluster: {sshKey: " + sshKey + "}", where: "machineconfigs/99-worker-ssh", found: sshKey},
		{keys: "cluster.installer", edit: "cluster: {installer: /not/needed}", says: "cluster.installer: has no effect"},
		{keys: "cluster.keepVolumes", edit: "cluster: {keepVolumes: true}", where: inState, found: `"keepVolumes":true`},
		{keys: "cluster.tags", edit: `cluster: {tags: {empty: ""}}`, where: onStamp, found: `"empty":""`},
		{keys: "cluster.channel", edit: "cluster: {channel: fast-4.21}", where: "clusterversions/", found: `"channel":"fast-4.21"`},
		{keys: "cluster.acknowledge", edit: "cluster: {acknowledge: [ack-4.30-a-gate]}", where: "configmaps/openshift-config/admin-acks", found: "ack-4.30-a-gate"},
		{keys: "cluster.proxy.httpProxy", edit: "cluster: {proxy: {httpProxy: 'http://" + guest.SiteProxy + ":3128'}}", where: "proxies/", found: `"httpProxy":"http://`},
		{keys: "cluster.proxy.httpsProxy", edit: "cluster: {proxy: {httpsProxy: 'http://" + guest.SiteProxy + ":3128'}}", where: "proxies/", found: `"httpsProxy":"http://`},
		{keys: "cluster.proxy.noProxy", edit: "cluster: {proxy: {noProxy: [" + guest.MirrorHost + "]}}", where: "proxies/", found: guest.MirrorHost},
		{keys: "cluster.proxy.caBundle", edit: fmt.Sprintf("cluster: {proxy: {caBundle: %q}}", proxy), where: bundleKey, found: lineOf(proxy)},
		{
			keys:  "cluster.mirrors[].source cluster.mirrors[].mirrors",
			where: "imagedigestmirrorsets/", found: `{"mirrors":["` + guest.MirrorHost + `/ocp"],"source":"quay.io/openshift-release-dev/ocp-release"}`,
			says: "has the release, but not quay.io/openshift-release-dev/ocp-v4.0-art-dev",
		},
		{
			keys:  "cluster.mirrors[].caBundle",
			edit:  fmt.Sprintf("cluster: {mirrors: [{source: quay.io/openshift-release-dev/ocp-release, mirrors: [%s/ocp], caBundle: %q}]}", guest.MirrorHost, mirror),
			where: bundleKey, found: lineOf(mirror),
			says: "cluster.pullSecret: has no login for the mirror " + guest.MirrorHost,
		},
		{keys: "cluster.ntpServers", edit: "cluster: {ntpServers: [time.site.test]}", where: "machineconfigs/", found: "99-worker-azurestack-ntp", says: "nodes will reboot: every node"},
		{keys: "cluster.trustedCaBundle", edit: fmt.Sprintf("cluster: {trustedCaBundle: %q}", trusted), where: bundleKey, found: lineOf(trusted)},
		{keys: "cluster.encryptEtcd", edit: "cluster: {encryptEtcd: true}", where: "openshiftapiservers/", found: "EncryptionCompleted"},
		{
			keys:  "cluster.certificates.api.certificate cluster.certificates.api.key",
			edit:  fmt.Sprintf("cluster: {certificates: {api: {certificate: %q, key: %q}}}", api.Cert, api.Key),
			where: "secrets/openshift-config/", found: lineOf(api.Cert),
		},
		{
			keys:  "cluster.certificates.ingress.certificate cluster.certificates.ingress.key",
			edit:  fmt.Sprintf("cluster: {certificates: {ingress: {certificate: %q, key: %q}}}", apps.Cert, apps.Key),
			where: "configmaps/openshift-config-managed/default-ingress-cert", found: lineOf(apps.Cert),
		},
		{
			keys:  "cluster.secrets[].namespace cluster.secrets[].name cluster.secrets[].type cluster.secrets[].data",
			edit:  "cluster: {secrets: [{namespace: default, name: ldap, type: example.test/bind, data: {password: a-long-bind-password}}]}",
			where: "secrets/default/ldap", found: "a-long-bind-password",
		},
		{
			keys:  "cluster.manifestsDir",
			edit:  "cluster: {manifestsDir: " + folder("{apiVersion: v1, kind: Namespace, metadata: {name: site}}") + "}",
			where: "namespaces/", found: `"name":"site"`,
		},
		{
			keys:  "cluster.mirrorResourcesDir",
			edit:  "cluster: {mirrorResourcesDir: " + folder("{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {namespace: openshift-marketplace, name: cs}}") + "}",
			where: "catalogsources/", found: `"name":"cs"`,
		},

		{keys: "network.apiAllowedCidrs", edit: "network: {apiAllowedCidrs: [" + emulator.Workstation + "/32]}", where: onStamp, found: emulator.Workstation},
		{keys: "network.sshAllowedCidrs", edit: "network: {sshAllowedCidrs: [192.0.2.0/24]}", where: onStamp, found: "192.0.2.0/24"},
		{keys: "network.dnsServers", edit: "network: {dnsServers: [192.0.2.53]}", where: onStamp, found: "192.0.2.53"},
		{keys: "image.source image.sha256", edit: "image: {source: other.vhd, sha256: " + strings.Repeat("a", 64) + "}", says: "image: has no effect"},
		{keys: "controlPlane.vmSize", edit: "controlPlane: {vmSize: Standard_DS13_v2}", where: onStamp, found: "Standard_DS13_v2", says: "one at a time, to become"},
		{keys: "preflight.skip", edit: "preflight: {skip: [clock]}", where: inState, found: `"skip":["clock"]`},
		{keys: "timeouts.bootstrap", edit: "timeouts: {bootstrap: 3m1s}", where: inState, found: `"3m1s"`},
		{keys: "timeouts.node", edit: "timeouts: {node: 3m2s}", where: inState, found: `"drainTimeout":"3m2s"`},
		{keys: "timeouts.cluster", edit: "timeouts: {cluster: 3m3s}", where: inState, found: `"3m3s"`},
		{keys: "timeouts.rollout", edit: "timeouts: {rollout: 3m4s}", where: inState, found: `"3m4s"`},

		{
			keys: "workers[].name workers[].replicas workers[].managedBy",
			edit: `workers: [
  {name: worker, replicas: 1, vmSize: Standard_DS12_v2, diskSizeGB: 200, diskType: Standard_LRS, labels: {tier: db}, taints: [{key: db, value: only, effect: PreferNoSchedule}],
   maxUnavailable: 2, dataDisks: [{lun: 7, sizeGB: 77, type: Standard_LRS}]},
  {name: edge, managedBy: machine-api, role: infra, autoscale: {min: 1, max: 2}}]`,
			where: "nodes/", found: infra + "-edge-x0000",
		},
		{keys: "workers[].vmSize", where: onStamp, found: "Standard_DS12_v2"},
		{keys: "workers[].diskSizeGB", where: onStamp, found: `"diskSizeGB":200`},
		{keys: "workers[].diskType", where: onStamp, found: `worker-0_OSDisk","storageAccountType":"Standard_LRS"`},
		{keys: "workers[].maxUnavailable", where: inState, found: `"maxUnavailable":2`},
		{keys: "workers[].autoscale.min workers[].autoscale.max", where: "machineautoscalers/", found: `"maxReplicas":2,"minReplicas":1`},
		{keys: "workers[].dataDisks[].lun workers[].dataDisks[].sizeGB workers[].dataDisks[].type", where: onStamp, found: `"diskSizeGB":77`},
		{keys: "workers[].labels", where: "nodes/", found: `"tier":"db"`},
		{keys: "workers[].taints[].key workers[].taints[].value workers[].taints[].effect", where: "nodes/", found: `{"effect":"PreferNoSchedule","key":"db","value":"only"}`},
		{keys: "workers[].role", where: "ingresscontrollers/", found: "node-role.kubernetes.io/infra"},
	}
}

func principalCases(t *testing.T, s *rig.Stack) []keyCase {
	pair, err := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("deployer"), Client: true, Lifetime: time.Hour, RSA: true}).TLS()
	require.NoError(t, err)
	pfx, err := pkcs12.Modern.Encode(pair.PrivateKey, pair.Leaf, nil, "pfx-password")
	require.NoError(t, err)
	for _, name := range []string{"deployer", "cluster", "ingress"} {
		s.SetPrincipal(name, emulator.Principal{Secret: "secret-of-the-" + name, Certificate: pair.Leaf.Raw, Grants: []arm.Grant{{Actions: []string{"*"}}}})
	}
	return []keyCase{
		{keys: "credentials.tenantId", edit: "credentials: {tenantId: adfs}", where: inState, found: `"tenantId":"adfs"`},
		{
			keys:  "credentials.clientId credentials.clientSecret credentials.clientCertificateFile credentials.clientCertificatePassword",
			edit:  "credentials: {clientId: deployer, clientSecret: secret-of-the-deployer, clientCertificatePassword: pfx-password, clientCertificateFile: " + rig.WriteFile(t, "deployer.pfx", pfx) + "}",
			where: inState, found: `"clientId":"deployer"`,
		},
		{
			keys:  "credentials.cluster.clientId credentials.cluster.clientSecret",
			edit:  "credentials: {cluster: {clientId: cluster, clientSecret: secret-of-the-cluster}}",
			where: "secrets/openshift-machine-api/", found: "secret-of-the-cluster",
		},
		{
			keys:  "credentials.operators.*.clientId credentials.operators.*.clientSecret",
			edit:  "credentials: {operators: {ingress: {clientId: ingress, clientSecret: secret-of-the-ingress}}}",
			where: "secrets/openshift-ingress-operator/", found: "secret-of-the-ingress",
		},
	}
}

// fileCases replace most of the values with files.
func fileCases(t *testing.T, s *rig.Stack) []keyCase {
	stamp, proxy, mirror, trusted := rig.NewCA("stamp").Cert, rig.NewCA("proxy").Cert, rig.NewCA("mirror").Cert, rig.NewCA("trusted").Cert
	file := func(data []byte) string { return rig.WriteFile(t, "file", data) }
	certificate := func(which, host, where string) keyCase {
		pair := rig.SiteCertificate(rig.NewCA(which), host)
		loaded, err := pair.TLS()
		require.NoError(t, err)
		pfx, err := pkcs12.Modern.Encode(loaded.PrivateKey, loaded.Leaf, nil, "pfx-password")
		require.NoError(t, err)
		return keyCase{
			keys: strings.ReplaceAll("P.certificateFile P.keyFile P.password", "P", "cluster.certificates."+which),
			edit: fmt.Sprintf("cluster: {certificates: {%s: {certificate: null, key: null, certificateFile: %s, keyFile: %s, password: pfx-password}}}",
				which, file(pair.Cert), file(pfx)),
			where: where, found: lineOf(pair.Cert),
		}
	}
	s.SeedAccount("images", "images")
	blobURL := s.SeedBlob("images", "/vhd/a.vhd", blob.Page, rhcos.VHD())
	update, signature := mirrored(t, "4.21.1")
	return []keyCase{
		{keys: "stamp.caBundleFile", edit: "stamp: {caBundle: null, caBundleFile: " + file(append(stampCA(t, s), stamp...)) + "}", where: bundleKey, found: lineOf(stamp)},
		{keys: "cluster.proxy.caBundleFile", edit: "cluster: {proxy: {caBundle: null, caBundleFile: " + file(proxy) + "}}", where: bundleKey, found: lineOf(proxy)},
		{
			keys:  "cluster.mirrors[].caBundleFile",
			edit:  "cluster: {mirrors: [{source: quay.io/openshift-release-dev, mirrors: [" + guest.MirrorHost + "/ocp], caBundleFile: " + file(mirror) + "}]}",
			where: bundleKey, found: lineOf(mirror),
		},
		{keys: "cluster.trustedCaBundleFile", edit: "cluster: {trustedCaBundle: null, trustedCaBundleFile: " + file(trusted) + "}", where: bundleKey, found: lineOf(trusted)},
		{
			keys:  "cluster.pullSecretFile",
			edit:  "cluster: {pullSecret: null, pullSecretFile: " + file([]byte(`{"auths":{"file.test":{"auth":"YTpi"}}}`)) + "}",
			where: pullKey, found: "file.test",
		},
		certificate("api", "api.demo.example.test", "secrets/openshift-config/"),
		certificate("ingress", "*.apps.demo.example.test", "configmaps/openshift-config-managed/default-ingress-cert"),
		{keys: "cluster.apiProxy", edit: "cluster: {apiProxy: '" + s.Getenv("STAMP_TUNNEL") + "'}", where: inState, found: `"proxy":{"4dabf`},
		{keys: "cluster.protect", edit: "cluster: {protect: true}", where: inState, found: `"protect":true`},
		{keys: "cluster.version cluster.releaseImage", edit: update, where: "clusterversions/", found: `"state":"Completed","version":"4.21.1"`, says: "for the update to 4.21.1"},
		{keys: "cluster.releaseSignatureFile", edit: signature, where: "configmaps/openshift-config-managed/", found: "azurestack-release-signatures"},
		{keys: "dns.mode dns.publishRecords", edit: "dns: {mode: node, publishRecords: true}", where: "machineconfigs/", found: "99-worker-azurestack-dns"},
		{keys: "dns.forwarders", edit: "dns: {forwarders: {corp.test: [192.0.2.54]}}", where: "machineconfigs/", found: "192.0.2.54"},
		{keys: "dns.overrides", edit: "dns: {overrides: {wiki.site.test: 192.0.2.80}}", where: "machineconfigs/", found: "192.0.2.80"},
		{
			keys:  "image.blobUrl image.followCluster",
			edit:  "image: {source: null, sha256: null, followCluster: true, blobUrl: '" + blobURL + "'}",
			where: onStamp, found: blobURL, says: "not known to be the cluster's RHCOS",
		},
	}
}
