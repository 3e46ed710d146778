package ignition

import (
	"bytes"
	"embed"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"text/template"

	"github.com/coreos/ignition/v2/config/v3_5"
	"github.com/coreos/ignition/v2/config/v3_5/types"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

//go:embed files
var files embed.FS

var (
	templates = template.Must(template.ParseFS(files, "files/*.tmpl"))
	hostName  = regexp.MustCompile(`^[a-z0-9][-a-z0-9.]*$`)
)

func embedded(name string) []byte {
	data, _ := files.ReadFile("files/" + name) // the names are constants
	return data
}

func (c *Config) addTemplate(path, name string, data any) error {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, name, data)
	c.AddFile(path, 0o644, out.Bytes())
	return err
}

// Endpoints gives a node the stamp's endpoints document, and names it to the kubelet.
func Endpoints(document []byte) *Config {
	c := New()
	c.AddFile("/etc/kubernetes/azurestackcloud.json", 0o644, document)
	c.Systemd.Units = []types.Unit{{
		Name:    "kubelet.service",
		Dropins: []types.Dropin{{Name: "20-azurestack.conf", Contents: new(string(embedded("kubelet-azurestack.conf")))}},
	}}
	return c
}

// NodeDNS has a node answer for the cluster's names, for itself and its pods.
func NodeDNS(domain string, dns schema.NodeDNS) (*Config, error) {
	// Nodes take the inner way to api too: it needs no egress, and no rule for it.
	addresses := map[string]string{"api." + domain: dns.APIAddress, "api-int." + domain: dns.APIAddress, "apps." + domain: dns.IngressAddress}
	maps.Copy(addresses, dns.Overrides)
	// A bad line would stop DNS on every node at once.
	for _, address := range slices.Concat(append(slices.Collect(maps.Values(dns.Forwarders)), slices.Collect(maps.Values(addresses)))...) {
		if _, err := netip.ParseAddr(address); err != nil {
			return nil, fmt.Errorf("node DNS: %q is not an address", address)
		}
	}
	if err := checkHosts(slices.AppendSeq(slices.Collect(maps.Keys(addresses)), maps.Keys(dns.Forwarders))); err != nil {
		return nil, err
	}
	c := New()
	c.AddFile("/usr/local/bin/azurestack-dns", 0o755, embedded("azurestack-dns"))
	c.AddFile("/etc/NetworkManager/dispatcher.d/30-azurestack-dns", 0o755, embedded("dispatcher"))
	c.Systemd.Units = []types.Unit{{Name: "dnsmasq.service", Enabled: new(true), Contents: new(string(embedded("dnsmasq.service")))}}
	return c, c.addTemplate("/etc/dnsmasq.conf", "dnsmasq.conf.tmpl", struct {
		Addresses  map[string]string
		Forwarders map[string][]string
	}{Addresses: addresses, Forwarders: dns.Forwarders})
}

// TimeServers points a node's clock at the site's own servers.
func TimeServers(servers []string) (*Config, error) {
	if err := checkHosts(servers); err != nil {
		return nil, err
	}
	c := New()
	return c, c.addTemplate("/etc/chrony.conf", "chrony.conf.tmpl", servers)
}

func checkHosts(hosts []string) error {
	if i := slices.IndexFunc(hosts, func(host string) bool { return !hostName.MatchString(host) }); i >= 0 {
		return fmt.Errorf("%q is not a host name", hosts[i])
	}
	return nil
}

// Merge adds another config's files and units, as the bootstrap machine needs: it takes no MachineConfig.
func (c *Config) Merge(other *Config) {
	version := c.Ignition.Version
	c.Config = v3_5.Merge(c.Config, other.Config)
	c.Ignition.Version = version
}
