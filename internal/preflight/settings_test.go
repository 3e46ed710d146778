package preflight

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

var goodRepositories = []string{
	"mirror.site.test", "mirror:5000", "mirror:5000/ocp", "Mirror.Site.test/ocp/a__b--c.d", "192.0.2.7:8443/ocp", "docker.io/library/busybox",
}

// goLive leaves the mark of a finished bootstrap.
func (s scene) goLive() {
	set := &arm.AvailabilitySet{Envelope: tagged("us"), SKU: arm.SKU{Name: "Aligned"}}
	set.Properties.FaultDomains, set.Properties.UpdateDomains = 2, 5
	set.Tags[names.BootstrapTag] = names.Complete
	s.Seed(rig.GroupID("c1-rg"), &arm.Group{Envelope: tagged("us")})
	s.Seed(rig.ID("c1-rg", armtype.AvailabilitySet, "c1_control-plane-as"), set)
}

func withProxy(url string) func(scene) {
	return func(s scene) { s.plan.Proxy.HTTPSProxy = url }
}

func withMirror(name string) func(scene) {
	return func(s scene) { s.plan.Mirrors = []spec.Mirror{{Source: "quay.io/ocp", Mirrors: []string{name}}} }
}

func TestANewRuleRefusesAnInstallAndWarnsALiveCluster(t *testing.T) {
	for i, tc := range []struct {
		arrange func(scene)
		want    string
	}{
		{arrange: func(s scene) { s.plan.Topology.Name = strings.Repeat("a", 55) }, want: "cluster.name: is 55 characters long; the installer's limit is 54"},
		{arrange: withProxy("http://svc:123#hunter2@proxy.site.test"), want: "cluster.proxy.httpsProxy: has a #, / or ?"},
		{arrange: withProxy("http://svc:123/hunter2@proxy.site.test"), want: "cluster.proxy.httpsProxy: has a #, / or ?"},
		{arrange: withProxy("http://svc:hunter2@proxy.site.test:65536"), want: "cluster.proxy.httpsProxy: has a port that the network operator refuses"},
		{arrange: withProxy("http://svc:hunter2@10.128.0.9:3128"), want: "network.podCidr: 10.128.0.0/14 holds 10.128.0.9, the address of cluster.proxy.httpsProxy"},
		{arrange: withProxy("http://172.30.0.9"), want: "network.serviceCidr: 172.30.0.0/16 holds 172.30.0.9, the address of cluster.proxy.httpsProxy"},
		{arrange: withMirror("10.0.7.7:5000/ocp"), want: "network.machineCidr: 10.0.0.0/16 holds 10.0.7.7, the address of cluster.mirrors[0].mirrors[0]"},
		{arrange: func(s scene) { s.plan.DNSServers = []string{"10.0.0.53"} }, want: "network.machineCidr: 10.0.0.0/16 holds 10.0.0.53, the address of network.dnsServers[0]"},
		{arrange: withMirror("mirror/ocp"), want: `cluster.mirrors[0].mirrors[0]: is "mirror/ocp", which OpenShift does not take`},
	} {
		t.Run(fmt.Sprint(i, " ", tc.want), func(t *testing.T) {
			t.Parallel()
			refused := check(t, arm.Profile{}, 0, tc.arrange)
			require.Len(t, refused.Problems, 1, refused)
			assert.Contains(t, refused.Problems[0].String(), tc.want)
			assert.NotContains(t, fmt.Sprint(refused), "hunter2")

			live := check(t, arm.Profile{}, 0, func(s scene) {
				tc.arrange(s)
				s.goLive()
			})
			assert.Empty(t, live.Problems)
			assert.Contains(t, fmt.Sprint(live.Warnings), tc.want)
		})
	}
}

func TestARepositoryMustSuitBothTheInstallerAndTheCluster(t *testing.T) {
	for _, name := range goodRepositories {
		assert.True(t, isRepository(name), name)
	}
	for _, name := range []string{
		"mirror/ocp", "Mirror/ocp", "Mirror.test", "mirror..test", "mirror.test/ocp-", "mirror.test/a..b", "mirror.test/ocp:4",
		"docker.io/busybox", "index.docker.io/library/busybox", "mirror.test/" + strings.Repeat("a", 250),
	} {
		assert.False(t, isRepository(name), name)
	}
}

func TestTheRepositoriesThatWeTakeFitTheRealSchema(t *testing.T) {
	for _, release := range []string{"4.16", "5.0"} {
		schema, err := os.ReadFile(corpus.Path(t, "DATA_DIR", "openshift", release, "crds", "imagedigestmirrorsets.config.openshift.io.yaml"))
		require.NoError(t, err)
		patterns := regexp.MustCompile(`pattern: (\S+)`).FindAllSubmatch(schema, -1)
		require.Len(t, patterns, 2, "one for sources and one for mirrors")
		for _, pattern := range patterns {
			for _, name := range goodRepositories {
				assert.Regexp(t, string(pattern[1]), name)
			}
		}
	}
}

func TestAMirrorOrProxyThatNodesMayNotReachIsAWarning(t *testing.T) {
	const (
		proxy         = "http://svc:hunter2@proxy.corp.test:3128"
		mirrorProxied = "cluster.proxy.noProxy: does not cover the mirror mirror.site.test"
		mirrorUnknown = "cluster.mirrors[0].mirrors[0]: mirror.site.test falls under dns.overrides or dns.forwarders"
		proxyUnknown  = "cluster.proxy.httpsProxy: proxy.corp.test falls under dns.overrides or dns.forwarders"
	)
	for name, tc := range map[string]struct {
		proxy   spec.Proxy
		domains []string
		want    []string
	}{
		"a mirror behind the proxy":           {proxy: spec.Proxy{HTTPSProxy: proxy}, want: []string{mirrorProxied}},
		"a mirror in noProxy":                 {proxy: spec.Proxy{HTTPSProxy: proxy, NoProxy: []string{".site.test"}}},
		"a proxy for HTTP alone":              {proxy: spec.Proxy{HTTPProxy: proxy}},
		"a proxy that nothing uses":           {proxy: spec.Proxy{HTTPSProxy: proxy, NoProxy: []string{"*"}}, domains: []string{"corp.test"}},
		"a mirror under node DNS":             {domains: []string{"site.test"}, want: []string{mirrorUnknown}},
		"a domain that only ends the same":    {domains: []string{"ite.test"}},
		"both under node DNS, mirror proxied": {proxy: spec.Proxy{HTTPSProxy: proxy}, domains: []string{"test"}, want: []string{mirrorProxied, proxyUnknown}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := check(t, arm.Profile{}, 0, func(s scene) {
				s.plan.Proxy, s.plan.NodeDNSDomains = tc.proxy, tc.domains
				s.plan.Mirrors = []spec.Mirror{{Source: "quay.io/ocp", Mirrors: []string{"mirror.site.test:5000/a", "Mirror.site.test/b"}}}
			})
			assert.Empty(t, report.Problems)
			require.Len(t, report.Warnings, len(tc.want), report)
			for i, want := range tc.want {
				assert.Contains(t, report.Warnings[i].String(), want)
			}
		})
	}
}

func TestASmallServiceRangeIsAWarning(t *testing.T) {
	report := check(t, arm.Profile{}, 0, func(s scene) { s.plan.Topology.ServiceCIDR = "172.30.0.0/25" })
	assert.Empty(t, report.Problems)
	assert.Contains(t, fmt.Sprint(report.Warnings), "network.serviceCidr: 172.30.0.0/25 leaves few addresses")
}
