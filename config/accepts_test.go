package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAClusterNameMayHaveDots(t *testing.T) {
	for _, name := range []string{"lab.east", "lab.2.east", "a"} {
		assert.Equal(t, name+".example.test", mustLoad(t, "cluster: {name: "+strings.ToUpper(name)+"}").Cluster.Domain())
	}
	requireOneProblemEach(t, [][2]string{
		{`cluster: {name: lab..east}`, `cluster.name: is "lab..east"`},
		{`cluster: {name: lab-.east}`, `cluster.name: is "lab-.east"`},
		{`cluster: {name: lab.}`, `cluster.name: is "lab."`},
		{`cluster: {name: 2.lab}`, `cluster.name: is "2.lab"`},
		{`cluster: {name: ` + strings.Repeat("a", 64) + `}`, "cluster.name: is 64 characters long; the limit is 54"},
	})
}

func TestANameThatAnEarlierVersionTookStillLoads(t *testing.T) {
	name := strings.Repeat("a", 63)
	assert.Equal(t, name, mustLoad(t, "cluster: {name: "+name+"}").Cluster.Name)
}

func TestNoProxyTakesWhatTheInstallerDoes(t *testing.T) {
	withNoProxy := func(list string) string {
		return `cluster: {proxy: {httpsProxy: "http://proxy.site.test:3128", noProxy: "` + list + `"}}`
	}
	for given, want := range map[string][]string{
		"*":                         {"*"},
		"corp.test., .Lab.test":     {"corp.test.", ".lab.test"},
		"*.corp.test,192.0.2.0/24":  {".corp.test", "192.0.2.0/24"},
		"2001:db8::1,2001:db8::/32": {"2001:db8::1", "2001:db8::/32"},
	} {
		assert.Equal(t, want, mustLoad(t, withNoProxy(given)).Cluster.Proxy.NoProxy)
	}
	requireOneProblemEach(t, [][2]string{
		{withNoProxy("*,corp.test"), `cluster.proxy.noProxy: has "*" among other entries`},
		{withNoProxy("mirror.test:5000"), `cluster.proxy.noProxy: has "mirror.test:5000"`},
		{withNoProxy("fe80::1%eth0"), `cluster.proxy.noProxy: has "fe80::1%eth0"`},
	})
}

func TestAProxyLoginThatNeedsEscapingIsNamedAsTheFault(t *testing.T) {
	for _, login := range []string{`CORP\svc:hunter2`, "svc:hunter2#1", "svc:hunter2/1", "svc:hunter2%", "svc:hunter2 1"} {
		_, err := load(t, `cluster: {proxy: {httpsProxy: 'http://`+login+`@proxy.site.test:3128'}}`)
		if assert.ErrorContains(t, err, "cluster.proxy.httpsProxy: has a character in its login", login) {
			assert.Contains(t, err.Error(), "percent-encode the user and the password")
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
	const encoded = "http://CORP%5Csvc:hunter2%231@proxy.site.test:3128"
	assert.Equal(t, encoded, mustLoad(t, `cluster: {proxy: {httpsProxy: "`+encoded+`"}}`).Cluster.Proxy.HTTPSProxy)
	requireOneProblemEach(t, [][2]string{
		{`cluster: {proxy: {httpsProxy: "http://svc:hunter2@proxy.site.test:port"}}`, "cluster.proxy.httpsProxy: is not a valid URL; check its host and port"},
	})
}

func TestAPullSecretMayNameARegistryThatNeedsNoLogin(t *testing.T) {
	withLogin := func(login string) string {
		return `cluster: {pullSecret: '{"auths":{"mirror.site.test:8443":` + login + `}}'}`
	}
	for given, want := range map[string]string{
		`{"auth":"","email":"ops@site.test"}`:       `{"auth":"","email":"ops@site.test"}`,
		`{"credsStore":"pass"}`:                     `{"auth":""}`,
		`{"auth":"","username":"a","password":"b"}`: `{"auth":"YTpi"}`,
		`{"auth":"YTo=","identitytoken":"token"}`:   `{"auth":"YTo=","identitytoken":"token"}`,
	} {
		assert.JSONEq(t, `{"auths":{"mirror.site.test:8443":`+want+`}}`, mustLoad(t, withLogin(given)).Cluster.PullSecret)
	}
	requireOneProblemEach(t, [][2]string{
		{withLogin(`{"email":"ops@site.test"}`), `cluster.pullSecret: has no usable "auth" for "mirror.site.test:8443"`},
	})
}

func TestSSHKeysKeepTheirOptionsAndLoseOtherLines(t *testing.T) {
	restricted := `from="192.0.2.0/24,198.51.100.7",no-agent-forwarding ` + ed25519Key
	file := writeFile(t, "team.pub", []byte("# the team\n"+restricted+"\n\n"+ed25519Key+"\n"))
	assert.Equal(t, restricted+"\n"+ed25519Key, mustLoad(t, `cluster: {sshKey: "`+file+`"}`).Cluster.SSHKey)
	requireOneProblemEach(t, [][2]string{
		{`cluster: {sshKey: "bastion.site.test ` + ed25519Key + `"}`, "cluster.sshKey: is not an OpenSSH public key"},
	})
}

func TestAMirrorKeepsItsHostsLetterCaseAndIsListedOnce(t *testing.T) {
	cfg := mustLoad(t, `cluster: {mirrors: [{source: quay.io/a, mirrors: [Mirror.Site.test/a, b.test/a, Mirror.Site.test/a]}]}`)
	assert.Equal(t, []string{"Mirror.Site.test/a", "b.test/a"}, cfg.Cluster.Mirrors[0].Mirrors)
}
