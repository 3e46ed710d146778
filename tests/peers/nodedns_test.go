//go:build peers

package peers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// Addresses in the test's own two network namespaces, which have no way out.
const (
	nodeAddress  = "192.0.2.10"
	siteResolver = "192.0.2.53"
	corpResolver = "192.0.2.54"
)

// node is a network and mount namespace whose /etc and /usr/local have the files that Ignition wrote.
type node struct {
	t    *testing.T
	root string
	pid  string
	// site is the namespace at the other end of the node's one link.
	site *node
}

func nodeConfig(t *testing.T) []byte {
	config, err := ignition.NodeDNS("demo.example.test", schema.NodeDNS{
		APIAddress: "10.0.0.4", IngressAddress: "203.0.113.12",
		Forwarders: map[string][]string{"corp.test": {corpResolver}},
		Overrides:  map[string]string{"pinned.test": "198.51.100.7"},
	})
	require.NoError(t, err)
	raw, err := config.Marshal()
	require.NoError(t, err)
	return raw
}

// namespace returns the process that holds a new one open.
func namespace(t *testing.T, setup string) string {
	ready := filepath.Join(t.TempDir(), "ready")
	holder := background(t, "unshare", "--net", "--mount", "sh", "-ec", setup+"; touch "+ready+"; exec sleep 600")
	require.Eventually(t, func() bool { _, err := os.Stat(ready); return err == nil }, time.Minute, 20*time.Millisecond)
	return strconv.Itoa(holder.Process.Pid)
}

func bootNode(t *testing.T) *node {
	if os.Geteuid() != 0 {
		t.Skip("namespaces and dnsmasq's change of user need root")
	}
	n := &node{t: t, root: t.TempDir()}
	scratch, config := t.TempDir(), rig.WriteFile(t, "config.ign", nodeConfig(t))
	n.pid = namespace(t, "mount -t tmpfs none /run; ip link set lo up")
	n.site = &node{t: t, pid: namespace(t, "ip link set lo up")}
	n.sh("ip link add eth0 type veth peer name wire netns " + n.site.pid + "; ip link set eth0 up; ip address add " + nodeAddress + "/24 dev eth0; ip route add default via " + siteResolver)
	n.site.sh("ip link set wire up; ip address add " + siteResolver + "/24 dev wire; ip address add " + corpResolver + "/24 dev wire")

	nmcli, err := filepath.Abs("testdata/nmcli")
	require.NoError(t, err)
	n.sh(fmt.Sprintf(`
# Ignition ends by relabelling for SELinux, which this root does not have.
mkdir -p %[2]s/etc/selinux %[3]s/bin; echo SELINUXTYPE=targeted >%[2]s/etc/selinux/config; ln -s /bin/true %[3]s/bin/setfiles
for stage in fetch-offline files; do
	PATH=$PATH:%[3]s/bin IGNITION_CONFIG_FILE=%[1]s "$IGNITION" -platform file -stage $stage -root %[2]s -log-to-stdout -config-cache /run/ignition.json -state-file /run/state
done
cp -a /etc %[3]s/etc; cp -a %[2]s/etc/. %[3]s/etc; cp %[4]s %[2]s/usr/local/bin
mount --bind %[3]s/etc /etc; mount --bind %[2]s/usr/local /usr/local`, config, n.root, scratch, nmcli))
	return n
}

func (n *node) command(script string) *exec.Cmd {
	command := exec.CommandContext(n.t.Context(), "nsenter", "--target", n.pid, "--net", "--mount", "sh", "-ec", script)
	command.Env = append(os.Environ(), "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "IGNITION=/usr/lib/dracut/modules.d/30ignition/ignition")
	return command
}

func (n *node) sh(script string) string {
	n.t.Helper()
	return output(n.t, n.command(script))
}

func (n *node) start(script string) (kill func()) {
	command := n.command("exec " + script)
	require.NoError(n.t, command.Start())
	kill = func() { _ = command.Process.Kill(); _ = command.Wait() }
	n.t.Cleanup(kill)
	return kill
}

func (n *node) lease(resolvers, domains []string) {
	var lines strings.Builder
	for field, values := range map[string][]string{"DNS": resolvers, "DOMAIN": domains} {
		for i, value := range values {
			fmt.Fprintf(&lines, "IP4.%s[%d]:%s\n", field, i+1, value)
		}
	}
	n.sh("cp " + rig.WriteFile(n.t, "lease", lines.String()) + " /run/lease")
}

// unitLine returns a command of the unit that Ignition wrote.
func (n *node) unitLine(key string) string {
	return n.sh("sed -n 's/^" + key + "=//p' /etc/systemd/system/dnsmasq.service")
}

// startService does what systemd would with the unit. Its result is a SIGKILL, and what systemd does then.
func (n *node) startService() (crash func()) {
	n.sh(n.unitLine("ExecStartPre"))
	kill := n.start(n.unitLine("ExecStart"))
	n.sh(n.unitLine("ExecStartPost"))
	n.await("api.demo.example.test")
	return func() { kill(); n.sh(n.unitLine("ExecStopPost")) }
}

func (n *node) await(name string) {
	require.Eventually(n.t, func() bool { return n.command("dig +time=1 +tries=1 @"+nodeAddress+" "+name).Run() == nil }, 20*time.Second, 50*time.Millisecond)
}

func (n *node) lookup(name string) string {
	return n.sh("dig +short +time=2 +tries=2 @" + nodeAddress + " " + name)
}

func TestDnsmasqFromTheFilesThatIgnitionWrites(t *testing.T) {
	t.Parallel()
	n := bootNode(t)
	upstream := func(address, answers string) func() {
		return n.site.start("dnsmasq --keep-in-foreground --conf-file=/dev/null --pid-file --no-resolv --bind-interfaces --listen-address " + address + " --address " + answers)
	}
	killSite, killCorp := upstream(siteResolver, "/site.test/198.51.100.1"), upstream(corpResolver, "/corp.test/198.51.100.2")
	// A lease that names the node itself must not make a loop.
	n.lease([]string{nodeAddress, siteResolver, "127.0.0.1"}, nil)
	crash := n.startService()
	own := map[string]string{
		"api.demo.example.test": "10.0.0.4", "api-int.demo.example.test": "10.0.0.4",
		"console.apps.demo.example.test": "203.0.113.12", "any.pinned.test": "198.51.100.7",
	}
	check := func() {
		for name, want := range own {
			assert.Equal(t, want, n.lookup(name), name)
			assert.Regexp(t, `(?s)status: NOERROR.*ANSWER: 0`, n.sh("dig +time=1 +tries=1 AAAA @"+nodeAddress+" "+name), name)
		}
	}
	for range 2 {
		check()
		assert.Equal(t, "198.51.100.1", n.lookup("registry.site.test"))
		assert.Equal(t, "198.51.100.2", n.lookup("wiki.corp.test"))
		assert.Equal(t, "nameserver "+siteResolver, n.sh("cat /etc/resolv.conf.dnsmasq"))

		crash()
		assert.Empty(t, n.sh("ls /run/NetworkManager/conf.d"), "the node falls back on DHCP's resolvers")
		crash = n.startService()
	}
	killSite()
	killCorp()
	check()
}

func TestTheResolverScriptKeepsEverySearchDomain(t *testing.T) {
	t.Parallel()
	n := bootNode(t)
	const dropIn = "cat /run/NetworkManager/conf.d/azurestack-dns.conf"
	for _, domains := range [][]string{nil, {"a.test"}, {"a.test", "b.test", "c.test"}} {
		n.lease([]string{siteResolver, corpResolver}, domains)
		assert.Equal(t, "[global-dns]\nsearches="+strings.Join(domains, ",")+"\n\n[global-dns-domain-*]\nservers="+nodeAddress+","+siteResolver,
			n.sh("azurestack-dns upstreams; azurestack-dns attach; "+dropIn))
	}
	assert.Equal(t, "general reload conf\ngeneral reload dns-rc", n.sh("tail -2 /run/reloads"))

	n.lease(nil, nil)
	assert.Contains(t, n.sh("/etc/NetworkManager/dispatcher.d/30-azurestack-dns br-ex dhcp4-change; "+dropIn)+"\n", "servers="+nodeAddress+"\n")
	assert.Empty(t, n.sh("cat /etc/resolv.conf.dnsmasq"), "a lease without resolvers still leaves the cluster's own names")
}

func TestSystemdFindsNoOrderingLoop(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/rhcos.txtar")
	require.NoError(t, err)
	config, err := ignition.Parse(nodeConfig(t))
	require.NoError(t, err)
	unit := strings.ReplaceAll(*config.Systemd.Units[0].Contents, "/usr/local/bin/azurestack-dns", "/bin/true")
	verify := func(machine, unit string) string {
		dir, wants := t.TempDir(), []string{"dnsmasq.service", "network.target", "network-online.target"}
		write := func(name, contents string) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o644))
		}
		for _, file := range archive.Files {
			if name, ours := strings.CutPrefix(file.Name, machine+"/"); ours {
				write(name, string(file.Data)+map[string]string{".service": "[Service]\nExecStart=/bin/true\n"}[filepath.Ext(name)])
				wants = append(wants, name)
			}
		}
		write("dnsmasq.service", unit)
		write("boot.target", "[Unit]\nWants="+strings.Join(wants, " "))
		report, _ := exec.CommandContext(t.Context(), "systemd-analyze", "verify", "--man=no", dir+"/boot.target", dir+"/dnsmasq.service").CombinedOutput()
		return string(report)
	}
	assert.Empty(t, verify("node", unit))
	assert.Empty(t, verify("bootstrap", unit))
	assert.Contains(t, verify("node", strings.Replace(unit, "Before=", "Before=machine-config-daemon-pull.service ", 1)), "ordering cycle", "the check can fail")
}
