package config

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text/texttest"
)

const (
	pullSecret = `{"auths":{"registry.test":{"auth":"YTpi"}}}`
	ed25519Key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g me@site"
	baseConfig = `
stamp: {region: east, armEndpoint: https://management.east.stamp.test}
credentials: {subscriptionId: 00000000-0000-0000-0000-000000000001, clientId: c, clientSecret: hunter2}
cluster: {name: demo, baseDomain: example.test, pullSecret: '` + pullSecret + `'}
workers: [{name: worker}]`
)

func load(t testing.TB, edits string) (*Config, error) { return Load(sourceWith(t, edits)) }

// sourceWith merges YAML into a valid config.
func sourceWith(t testing.TB, edits string) Source {
	base, err := yaml.YAMLToJSON([]byte(baseConfig))
	require.NoError(t, err)
	patch, err := yaml.YAMLToJSON([]byte(edits))
	require.NoError(t, err)
	merged, err := jsonpatch.MergePatch(base, patch)
	require.NoError(t, err)
	var keys map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(merged, &keys))
	values := map[string]string{}
	for key, value := range keys {
		values[key] = string(value)
	}
	return Source{Stack: "east", Values: values, Getenv: func(string) string { return "" }}
}

func mustLoad(t *testing.T, edits string) *Config {
	t.Helper()
	cfg, err := load(t, edits)
	require.NoError(t, err, edits)
	return cfg
}

func writeFile(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// requireOneProblemEach takes edits, each with the start of the one message that it must cause.
func requireOneProblemEach(t *testing.T, cases [][2]string) {
	for _, tc := range cases {
		t.Run(tc[1], func(t *testing.T) {
			_, err := load(t, tc[0])
			var report *problem.Error
			require.ErrorAs(t, err, &report)
			require.Len(t, report.Problems, 1, err.Error())
			assert.True(t, strings.HasPrefix(report.Problems[0].String(), tc[1]), err.Error())
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}
}

func TestDefaults(t *testing.T) {
	cfg := mustLoad(t, "{}")
	assert.Equal(t, Machines{Replicas: new(3), VMSize: "Standard_DS4_v2", DiskSizeGB: 128, DiskType: "Premium_LRS"}, cfg.ControlPlane.Machines)
	assert.Equal(t, Machines{Replicas: new(3), VMSize: "Standard_DS3_v2", DiskSizeGB: 128, DiskType: "Premium_LRS"}, cfg.Workers[0].Machines)
	assert.Equal(t, []string{"10.0.0.0/16", "10.128.0.0/14", "172.30.0.0/16"}, []string{cfg.Network.MachineCIDR, cfg.Network.PodCIDR, cfg.Network.ServiceCIDR})
	assert.Equal(t, 0, *mustLoad(t, "workers: [{name: a, replicas: 0}]").Workers[0].Replicas)
}

func TestEachFaultGetsOneMessage(t *testing.T) {
	var hugeBundle []byte
	for range 150 {
		hugeBundle = append(hugeBundle, certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ca"), Lifetime: time.Hour}).Cert...)
	}
	requireOneProblemEach(t, [][2]string{
		{`cluster: {basedomian: x}`, "cluster.basedomian: is not a known key; the nearest is baseDomain"},
		{`{"cluster.name": x}`, "cluster.name: is one key with a dot in it"},
		{`cluster: text`, "cluster: must be a map"},
		{`cluster: {name: null}`, "cluster.name: is required"},
		{`cluster: {name: under_score}`, `cluster.name: is "under_score"`},
		{`cluster: {name: windows-apps}`, `cluster.name: uses "windows"`},
		{`cluster: {infraId: ` + strings.Repeat("a", 28) + `}`, "cluster.infraId: is 28 characters long; the limit is 27"},
		{`cluster: {baseDomain: "bücher.example"}`, `cluster.baseDomain: is "bücher.example"`},
		{`cluster: {resourceGroup: "ends."}`, `cluster.resourceGroup: is "ends."`},
		{`cluster: {pullSecret: '{"auths": hunter2'}`, "cluster.pullSecret: is not JSON"},
		{`cluster: {pullSecret: '{"auths": {"r": {"auth": "hunter2"}}}'}`, `cluster.pullSecret: has no usable "auth" for "r"`},
		{`cluster: {pullSecretFile: also}`, "cluster.pullSecretFile: is set together with"},
		{`cluster: {sshKey: "-----BEGIN OPENSSH PRIVATE KEY----- hunter2"}`, "cluster.sshKey: is a private key"},
		{`cluster: {fips: true, sshKey: ` + ed25519Key + `}`, "cluster.sshKey: is an ssh-ed25519 key, which cluster.fips does not allow"},
		{`cluster: {protect: maybe}`, "cluster.protect: must be true or false"},
		{`cluster: {apiProxy: "ftp://u:hunter2@host"}`, "cluster.apiProxy: is not a URL"},
		{`cluster: {tags: {"a/b": c}}`, "cluster.tags.a/b: is not a tag name"},
		{`cluster: {tags: {OpenShift_AzureStack_Owner: me}}`, "cluster.tags.OpenShift_AzureStack_Owner: is reserved"},
		{`cluster: {tags: {version: 4.20}}`, "cluster.tags.version: was read as a number"},
		{`stamp: {armEndpoint: null}`, "stamp.armEndpoint: is required"},
		{`stamp: {armEndpoint: "http://management.east.stamp.test"}`, "stamp.armEndpoint: uses http"},
		{`stamp: {armEndpoint: 192.0.2.1}`, `stamp.armEndpoint: has the host "192.0.2.1"`},
		{`stamp: {armEndpoint: portal.azure.com}`, "stamp.armEndpoint: is public Azure"},
		{`stamp: {domain: other.test}`, "stamp.domain: gives https://management.east.other.test"},
		{`stamp: {apiVersions: {disk: 2019-07-01}}`, "stamp.apiVersions.disk: is neither a type"},
		{`stamp: {caBundleFile: "` + writeFile(t, "all.pem", hugeBundle) + `"}`, "stamp.caBundleFile: has 150 certificates, so the bootstrap VM's custom data"},
		{`credentials: {subscriptionId: Production}`, "credentials.subscriptionId: is not a GUID"},
		{`credentials: {useMsi: true}`, "credentials.useMsi: Azure Stack Hub has no managed identities"},
		{`controlPlane: {replicas: 2}`, "controlPlane.replicas: is 2"},
		{`controlPlane: {diskType: Standard_LRS}`, "controlPlane.diskType: is Standard_LRS, which the installer refuses"},
		{`controlPlane: {diskSizeGB: 1024}`, "controlPlane.diskSizeGB: is 1024; use 128 to 1023"},
		{`controlPlane: {diskSizeGB: 200GB}`, "controlPlane.diskSizeGB: must be a whole number"},
		{`controlPlane: {acceleratedNetworking: true}`, "controlPlane.acceleratedNetworking: Azure Stack Hub has no accelerated networking"},
		{`workers: [{name: a}, {name: A}]`, `workers[1].name: repeats "a" from workers[0]`},
		{`workers: [{name: master}]`, `workers[0].name: is "master"`},
		{`workers: [{name: a, replicas: -1}]`, "workers[0].replicas: is -1; use 0 to 700"},
		{`workers: [{name: a, vmSize: DS3_v2}]`, `workers[0].vmSize: is "DS3_v2"`},
		{`workers: [{name: a, diskType: StandardSSD_LRS}]`, `workers[0].diskType: is "StandardSSD_LRS"`},
		{`workers: [{name: a, labels: {k: "two words"}}]`, `workers[0].labels.k: has the value "two words"`},
		{`workers: [{name: a, taints: [{key: k}]}]`, "workers[0].taints[0].effect: is required"},
		{`workers: [` + strings.Repeat("{name: a},", 501) + `]`, "workers: must be a list of at most 500"},
		{`network: {podCidr: 10.0.0.0/14}`, "network.podCidr: 10.0.0.0/14 overlaps network.machineCidr 10.0.0.0/16"},
		{`network: {serviceCidr: 100.64.0.0/16}`, "network.serviceCidr: 100.64.0.0/16 overlaps OVN-Kubernetes' join network"},
		{`network: {machineCidr: 10.0.0.0/28}`, "network.machineCidr: 10.0.0.0/28 is too small"},
		{`network: {podCidr: 10.128.0.0/21}`, "network.podCidr: 10.128.0.0/21 is too small; each of the 6 nodes"},
		{`network: {machineCidr: "fd00::/48"}`, "network.machineCidr: fd00::/48 is IPv6"},
		{`network: {apiAllowedCidrs: [192.0.2.7/24]}`, "network.apiAllowedCidrs[0]: 192.0.2.7/24 has host bits set"},
		{`dns: {mode: private}`, "dns.mode: Azure Stack Hub has no private DNS zones"},
		{`image: {source: "http://mirror/rhcos.vhd.gz"}`, "image.source: is not a URL that starts with https://"},
		{`image: {blobUrl: "https://a.blob.x/c/b?sig=hunter2"}`, "image.blobUrl: has a query"},
		{`image: {sha256: abc}`, "image.sha256: is not 64 hexadecimal digits"},
		{`preflight: {skip: [all]}`, `preflight.skip[0]: is "all"; use one of region, providers`},
		{`cluster: {publish: internal}`, "cluster.publish: is Internal in a new VNet, which this machine could not reach"},
		{`cluster: {capabilities: [marketplace]}`, "cluster.capabilities: lacks OperatorLifecycleManager"},
		{`cluster: {proxy: {httpsProxy: "proxy:3128"}}`, "cluster.proxy.httpsProxy: is not a URL"},
		{`cluster: {mirrors: [{source: quay.io/a, mirrors: ["https://m/a"]}]}`, "cluster.mirrors[0].mirrors[0]: is not a repository"},
		{`cluster: {ntpServers: ["a\nallow all"]}`, "cluster.ntpServers[0]: is"},
		{`cluster: {version: "4.20"}`, `cluster.version: is "4.20"; give a whole version`},
		{`cluster: {version: 4.20.1, releaseImage: "quay.io/r:4.20.1"}`, "cluster.releaseImage: does not end in @sha256"},
		{
			`cluster: {manifestsDir: "` + filepath.Dir(writeFile(t, "tab.yaml", []byte("apiVersion: v1\nmetadata:\n\tname: hunter2"))) + `"}`,
			"cluster.manifestsDir: tab.yaml, line 3: is indented with a tab",
		},
		{`credentials: {operators: {dns: {clientId: a, clientSecret: hunter2}}}`, "credentials.operators.dns: is not an operator that signs in"},
		{`network: {existing: {resourceGroup: g, virtualNetwork: v, masterSubnet: m}}`, "network.existing.workerSubnet: is required"},
		{`dns: {overrides: {a.test: 192.0.2.1}}`, "dns.mode: is zone, in which dns.forwarders and dns.overrides do nothing"},
		{`dns: {mode: node, overrides: {"*.apps.demo.example.test": 192.0.2.1}}`, "dns.overrides.*.apps.demo.example.test: is one of the cluster's own names"},
		{`dns: {mode: node, forwarders: {corp.test: 127.0.0.1}}`, `dns.forwarders.corp.test[0]: is "127.0.0.1"`},
		{`{dns: {mode: node}, workers: [{name: a, managedBy: machine-api}]}`, "workers[0].managedBy: is machine-api, after which"},
		{`controlPlane: {faultDomains: 4}`, "controlPlane.faultDomains: is 4; use 1 to 3"},
		{`timeouts: {node: 30}`, `timeouts.node: is "30"; give a duration with its unit`},
	})
}

func TestAnotherSpellingIsTheSameConfig(t *testing.T) {
	want := mustLoad(t, "{}")
	for _, edits := range []string{
		`stamp: {region: " East", vmBatch: {size: "40"}}`,
		`cluster: {name: Demo, baseDomain: Example.TEST., protect: "False"}`,
		`cluster: {pullSecret: "'{ \"auths\": {\"registry.test\": {\"username\": \"a\", \"password\": \"b\"}}}'\r\n"}`,
		`credentials: {clientSecret: "hunter2\r\n"}`,
		`controlPlane: {vmSize: STANDARD_ds4_V2, diskType: premium_lrs, replicas: "3", diskSizeGB: "128"}`,
	} {
		assert.Equal(t, want, mustLoad(t, edits), edits)
	}
	assert.Equal(t, want.Stamp.ARMEndpoint, mustLoad(t, `stamp: {armEndpoint: null, domain: Stamp.Test.}`).Stamp.ARMEndpoint)
	for _, size := range []string{"Standard_F8s_v2", "Standard_DS12-2_v2", "Standard_A4m_v2", "Basic_A3", "Standard_NC4as_T4_v3"} {
		assert.Equal(t, size, mustLoad(t, "controlPlane: {vmSize: "+strings.ToLower(size)+"}").ControlPlane.VMSize)
	}
}

func TestEverySpellingOfAnEndpointIsOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1000 {
		domain := fmt.Sprintf("%s.stamp%d.test", pick("east", "local", "portal"), random.IntN(99))
		service, rest := pick("management", "adminmanagement", "portal", "adminportal"), pick("", "/", "//")
		if strings.HasSuffix(service, "portal") {
			rest = pick(rest, "/#dashboard/private/1", "/?l=en#home")
		}
		spelt := strings.Map(func(r rune) rune { return []rune{r, unicode.ToUpper(r)}[random.IntN(2)] },
			pick("", "https://")+service+"."+domain+pick("", ".")+pick("", ":443")+rest)
		got, err := normalEndpoint(spelt)
		require.NoError(t, err, spelt)
		require.Equal(t, "https://management."+domain, got, spelt)
	}
}

func TestFilesSavedInEveryWay(t *testing.T) {
	for how, data := range texttest.Saves(strings.ReplaceAll(pullSecret, "{", "{\n  ")) {
		cfg := mustLoad(t, `cluster: {pullSecret: null, pullSecretFile: "`+writeFile(t, "pull secret.txt", data)+`"}`)
		assert.JSONEq(t, pullSecret, cfg.Cluster.PullSecret, how)
	}
	for how, data := range texttest.Saves(ed25519Key) {
		assert.Equal(t, ed25519Key, mustLoad(t, `cluster: {sshKey: "`+writeFile(t, "id.pub", data)+`"}`).Cluster.SSHKey, how)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("workers", `[{"name":"a","replicas":"2","taints":[{"key":"k"}]}]`)
	f.Add("network", `{"machineCidr":"10.0.0.0/31","podCidr":"0.0.0.0/0"}`)
	f.Add("cluster", `{"sshKey":"ssh-rsa AAAA","pullSecret":"'"}`)
	f.Add("stamp", `{"armEndpoint":"portal.a.b:1/x","caBundle":"-----BEGIN X-----"}`)
	f.Fuzz(func(t *testing.T, key, value string) {
		if strings.Contains(value, "File") || strings.Contains(value, ".pub") || strings.Contains(value, "Dir") {
			t.Skip("would read this machine's files")
		}
		_, err := Load(Source{Values: map[string]string{key: value}, Getenv: func(string) string { return "" }})
		var report *problem.Error
		require.ErrorAs(t, err, &report, "one key is never a whole config")
	})
}

func FuzzNormalEndpoint(f *testing.F) {
	f.Add("Portal.East.Stamp.Test.:443/#x")
	f.Fuzz(func(t *testing.T, given string) {
		if once, err := normalEndpoint(given); err == nil {
			twice, err := normalEndpoint(once)
			require.NoError(t, err)
			assert.Equal(t, once, twice)
		}
	})
}
