package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const oneWorker = `workers: [{name: worker, replicas: 1}]`

func object(s *rig.Stack, key string) string {
	return string(rig.Object[json.RawMessage](s.Stamp, key))
}

func dnsmasqOf(s *rig.Stack, machine string) string {
	return string(s.Guest(infra + "-" + machine).Files["/etc/dnsmasq.conf"])
}

func TestNodeDNSNeedsNoResolverForTheClustersNames(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Site: guest.Site{ZonesHidden: true}}, oneWorker+"\ndns: {mode: node}")
	s.Up()

	s.Step(t, "a node comes back from a reboot", func(t *testing.T) {
		s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.Restart(infra + "-worker-0") })
		s.RequireHealthy("worker-0")
		assert.Contains(t, object(s, "secrets/openshift-machine-config-operator/machine-config-server-tls"), `"auth.openshift.io/certificate-hostnames":"api-int.demo.example.test"`)
	})

	s.Step(t, "a worker joins, and an override reaches the masters", func(t *testing.T) {
		s.Edit(`{workers: [{name: worker, replicas: 2}], dns: {overrides: {"*.corp.test": 192.0.2.9}}}`)
		s.Up()
		s.RequireHealthy("worker-0", "worker-1")
		assert.Contains(t, dnsmasqOf(s, "master-0"), "address=/corp.test/192.0.2.9")
	})

	s.Step(t, "a certificate that has lost the address is reported and replaced", func(t *testing.T) {
		reissued := certs.Pair{}.Issue(certs.Request{Hosts: []string{"api-int.demo.example.test"}, Lifetime: certs.Day})
		secret := rig.Object[corev1.Secret](s.Stamp, "secrets/openshift-machine-config-operator/machine-config-server-tls")
		secret.Data = map[string][]byte{"tls.crt": reissued.Cert, "tls.key": reissued.Key}
		s.SetObject("secrets/openshift-machine-config-operator/machine-config-server-tls", secret)
		s.Edit(`workers: [{name: worker, replicas: 3}]`)
		report := s.Fail("up", "--skip-preview")
		assert.Contains(t, report, "certificate no longer covers 10.0.0.4")
		assert.Len(t, rig.All[*arm.VM](s.Stamp), 5, "no VM was made that could not join")
		s.Up("--replace", suggestedURN(t, report))
		s.RequireHealthy("worker-0", "worker-1", "worker-2")
	})
}

func suggestedURN(t *testing.T, report string) string {
	_, rest, found := strings.Cut(report, "pulumi up --replace '")
	require.True(t, found, report)
	urn, _, _ := strings.Cut(rest, "'")
	return urn
}

func TestALiveClusterMovesFromZoneToNode(t *testing.T) {
	t.Parallel()
	var s *rig.Stack
	var firstDeletion sync.Once
	var rolledOutFirst atomic.Int32
	s = rig.NewStack(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/A/") {
				firstDeletion.Do(func() {
					for _, machine := range []string{"master-0", "master-1", "master-2", "worker-0"} {
						if strings.Contains(dnsmasqOf(s, machine), "api-int") {
							rolledOutFirst.Add(1)
						}
					}
				})
			}
			next.ServeHTTP(w, r)
		})
	}}, oneWorker+"\ndns: {zoneResourceGroup: dns}")
	s.SeedZone("dns", "example.test")
	s.Up()
	before := rig.All[*arm.VM](s.Stamp)

	s.Step(t, "the records go, and no VM changes", func(t *testing.T) {
		s.Edit(`dns: {mode: node}`)
		s.Run("up")
		assert.Equal(t, before, rig.All[*arm.VM](s.Stamp))
		assert.EqualValues(t, 4, rolledOutFirst.Load(), "every node has its own DNS before the first record goes")
		assert.Equal(t, []string{"www"}, rig.Names[*arm.Record](s.Stamp))
		assert.Contains(t, dnsmasqOf(s, "worker-0"), "address=/apps.demo.example.test/"+s.Outputs().IngressAddress)
	})

	s.Step(t, "a worker joins afterwards", func(*testing.T) {
		s.Edit(`workers: [{name: worker, replicas: 2}]`)
		s.Up()
		s.RequireHealthy("worker-0", "worker-1")
	})
}

func TestAPrivateClusterInTheSitesOwnNetworkAndGroup(t *testing.T) {
	t.Parallel()
	stamp := rig.Start(t, emulator.Options{})
	stamp.SeedNetwork()
	stamp.SeedZone("shared", "example.test")
	stamp.SeedAccount("shared", "somebodysbackups")
	asItWas := rig.All[arm.Resource](stamp)
	s := stamp.NewStack("dev", `
cluster: {publish: Internal, resourceGroup: shared}
network: {machineCidr: 10.7.0.0/16, existing: {resourceGroup: net, virtualNetwork: site, masterSubnet: masters, workerSubnet: workers}}
dns: {mode: node, publishRecords: true, zoneResourceGroup: shared}
workers: [{name: worker, replicas: 1}]`)
	s.Up()
	wildcard := func() string { return rig.Named[*arm.Record](stamp, "*.apps.demo").Properties.ARecords[0].IPv4Address }

	s.Step(t, "the router gets the subnet's last address", func(t *testing.T) {
		s.RequireHealthy("worker-0")
		assert.True(t, rig.Named[*arm.NIC](stamp, infra+"-worker-0-nic").Properties.NSG.Is(rig.ID("shared", arm.TypeNSG, infra+"-nsg")))
		assert.Equal(t, "10.7.1.254", wildcard())
	})

	s.Step(t, "the router moves to another address", func(t *testing.T) {
		s.Edit(`network: {ingressAddress: 10.7.1.200}`)
		s.Up()
		s.RequireHealthy("worker-0")
		assert.Equal(t, "10.7.1.200", wildcard())
		assert.Contains(t, dnsmasqOf(s, "master-2"), "/10.7.1.200")
	})

	s.Step(t, "a destroy leaves the site as it was", func(t *testing.T) {
		s.Destroy()
		assert.Equal(t, asItWas, rig.All[arm.Resource](stamp), "not even an ETag has changed")
	})
}

func TestADisconnectedSiteWithEveryOption(t *testing.T) {
	t.Parallel()
	stamp := rig.Start(t, emulator.Options{Site: guest.Site{Disconnected: true}})
	manifests := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(manifests, "motd.YAML"),
		[]byte("\ufeffapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {namespace: default, name: motd}\r\ndata: {text: \"$HOME `x`\"}"), 0o600))
	s := stamp.NewStack("dev", `
cluster:
  fips: true
  installer: openshift-install-fips
  capabilities: [console]
  ntpServers: [time.site.test]
  manifestsDir: "`+manifests+`"
  mirrors: [{source: quay.io/openshift-release-dev, mirrors: [`+guest.MirrorHost+`/ocp], caBundleFile: "`+stamp.CAFile()+`"}]
network: {dnsServers: [192.0.2.53]}
image: {source: "`+rig.WriteFile(t, "rhcos.vhd.gz", rhcos.Gzipped())+`"}
workers: null`)
	s.Up()
	s.RequireHealthy()
	onSite := `^(https://[\w.]+\.east\.stamp\.test/|(https://)?` + regexp.QuoteMeta(s.Outputs().APIAddress) + `:6443)`
	for _, r := range s.Requests() {
		assert.Regexp(t, onSite, r.URL, "the program contacts only the stamp")
	}
	assert.Empty(t, rig.Objects[corev1.Secret](stamp, "secrets/openshift-image-registry"), "no Secret for an operator that is off")
	assert.Contains(t, object(s, "configmaps/kube-system/cluster-config-v1"), "fips: true")
	assert.Equal(t, "$HOME `x`", rig.Object[corev1.ConfigMap](stamp, "configmaps/default/motd").Data["text"])
	assert.Contains(t, string(s.Guest(infra + "-master-0").Files["/etc/chrony.conf"]), "server time.site.test iburst")
	assert.Equal(t, "[192.0.2.53]", fmt.Sprint(rig.All[*arm.VNet](stamp)[0].Properties.DHCPOptions.DNSServers))
}

func TestAProxiedSiteWithItsOwnStorageAndPrincipals(t *testing.T) {
	t.Parallel()
	stamp := rig.Start(t, emulator.Options{Identity: emulator.Entra, Site: guest.Site{Disconnected: true}})
	stamp.SetPrincipal("for-the-cluster", emulator.Principal{Secret: "cluster-secret", Grants: []arm.Grant{
		{Scope: rig.GroupID(group), Actions: []string{"Microsoft.Compute/*", "Microsoft.Network/loadBalancers/*", "Microsoft.Network/network*", "Microsoft.Network/publicIP*"}},
	}})
	stamp.SetPrincipal("for-ingress", emulator.Principal{Secret: "ingress-secret", Grants: []arm.Grant{{Actions: []string{"Microsoft.Network/dnsZones/*"}}}})
	s := stamp.NewStack("dev", `
credentials:
  cluster: {clientId: for-the-cluster, clientSecret: cluster-secret}
  operators: {ingress: {clientId: for-ingress, clientSecret: ingress-secret}}
cluster: {proxy: {httpsProxy: "http://user:proxy-password@`+guest.SiteProxy+`:3128", noProxy: "*.corp.test, 192.0.2.0/24"}}
registry: {storage: blob}
workers: [{name: infra, replicas: 2, role: infra, taints: [{key: infra, value: only, effect: NoSchedule}]}, {name: worker, replicas: 2}]`)
	s.Up()
	s.RequireHealthy("infra-0", "infra-1", "worker-0", "worker-1")

	s.Step(t, "the stamp is reached without the proxy", func(t *testing.T) {
		assert.Contains(t, object(s, "proxies/"),
			`"noProxy":".blob.east.stamp.test,.corp.test,.demo.example.test,168.63.129.16,169.254.169.254,192.0.2.0/24,management.east.stamp.test"`)
	})

	s.Step(t, "each operator has its principal", func(t *testing.T) {
		assert.Equal(t, []string{"for-ingress:ingress-secret", "for-the-cluster:cluster-secret"}, operatorLogins(s), "the deployer stays out of the cluster")
	})

	s.Step(t, "the registry and the volumes have their storage", func(t *testing.T) {
		assert.Equal(t, []string{"demoftqnkir", "demoftqnksa"}, rig.Names[*arm.Account](stamp))
		assert.Contains(t, object(s, "storageclasses/azurestack-standard"), `"skuname":"Standard_LRS"`)
		assert.Contains(t, object(s, "storageclasses/azurestack-premium"), `"skuname":"Premium_LRS"`)
	})

	s.Step(t, "the infra nodes take the router and the registry", func(t *testing.T) {
		for _, key := range []string{"ingresscontrollers/", "configs/"} {
			assert.Contains(t, object(s, key), `{"node-role.kubernetes.io/infra":""}`)
		}
	})

	s.Step(t, "no secret is in the output or the state", func(t *testing.T) {
		s.Run("stack", "export")
		for _, secret := range []string{"cluster-secret", "ingress-secret", "proxy-password", base64.StdEncoding.EncodeToString(stamp.Blobs().Key("demoftqnkir"))} {
			assert.NotContains(t, s.Transcript, secret)
		}
	})

	s.Step(t, "a destroy removes the registry too", func(t *testing.T) {
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}
