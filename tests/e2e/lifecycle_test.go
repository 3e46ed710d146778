package e2e

import (
	"crypto/tls"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	certv1 "k8s.io/api/certificates/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestFromAnEmptySubscriptionToAClusterAndBack(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]emulator.Options{
		"AD FS":    {Identity: emulator.ADFS},
		"Entra ID": {Identity: emulator.Entra, PublicCA: publicCAWorks},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			installAndDestroy(t, options)
		})
	}
}

func installAndDestroy(t *testing.T, options emulator.Options) {
	watch := &traffic{}
	options.Middleware = watch.middleware
	s := rig.NewStack(t, options, "")
	var preview string
	assert.Empty(t, s.WritesDuring(func() { preview = s.Run("preview") }), "a preview sends no write")
	s.Up()
	outputs := s.Outputs()
	s.RequireHealthy("worker-0", "worker-1")

	s.Step(t, "the preview lists every resource by its final name", func(t *testing.T) {
		declared := slices.DeleteFunc(rig.All[arm.Resource](s.Stamp), func(r arm.Resource) bool {
			return r.Meta().Tags["openshift_azurestack_owner"] == "" || r.Meta().Type == arm.TypeZone || r.Meta().Type == arm.TypeDisk
		})
		require.NotEmpty(t, declared)
		for _, r := range declared {
			assert.Contains(t, preview, " "+r.Meta().Name+" create")
		}
	})
	s.Step(t, "the outputs describe the cluster", func(t *testing.T) { checkOutputs(t, s, outputs) })
	s.Step(t, "the nodes know the stamp, and are admitted", func(t *testing.T) { checkNodes(t, s) })
	s.Step(t, "only the API and the router are open", func(t *testing.T) { checkClosed(t, s, outputs, watch) })

	s.Step(t, "what the cluster has edited is no drift", func(t *testing.T) {
		assert.Len(t, rig.Named[*arm.Balancer](s.Stamp, infra).Properties.Rules, 3)
		assert.Len(t, rig.Named[*arm.NSG](s.Stamp, infra+"-nsg").Properties.SecurityRules, 2)
		assert.Empty(t, s.WritesDuring(func() {
			s.Up("--expect-no-changes")
			s.Up("--refresh", "--expect-no-changes")
		}))
	})

	s.Step(t, "a new tag is all that an update sends", func(t *testing.T) {
		s.Edit(`cluster: {tags: {"cost centre": "a \"quoted\" $value"}}`)
		before := vmIDs(s)
		writes := s.WritesDuring(func() { s.Up() })
		assert.NotContains(t, strings.Join(writes, "\n"), "DELETE")
		assert.Equal(t, before, vmIDs(s))
		for _, vm := range rig.All[*arm.VM](s.Stamp) {
			assert.Equal(t, `a "quoted" $value`, vm.Tags["cost centre"])
		}
		watch.checkOnlyTagsWereSent(t)
	})

	s.Step(t, "no secret is in the output, the state or a file", func(t *testing.T) {
		s.Run("stack", "export")
		checkNoSecrets(t, s, outputs, watch)
	})
	s.Step(t, "a destroy leaves nothing", func(t *testing.T) {
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
	s.Step(t, "every request has a pinned API version", func(t *testing.T) { checkVersions(t, s.Requests(), watch) })
	s.Step(t, "every body fits Microsoft's OpenAPI documents", func(t *testing.T) { checkBodies(t, s.Requests()) })
}

func checkOutputs(t *testing.T, s *rig.Stack, o rig.Outputs) {
	assert.Equal(t, []string{infra, group}, []string{o.InfraID, o.ResourceGroup})
	assert.Equal(t, "https://api.demo.example.test:6443", o.APIURL)
	assert.Equal(t, "https://console-openshift-console.apps.demo.example.test", o.ConsoleURL)
	assert.Equal(t, []string{"azs-ns01.east.stamp.test.", "azs-ns02.east.stamp.test."}, o.NameServers)
	assert.Contains(t, s.Transcript, "demo.example.test. IN NS azs-ns01.east.stamp.test.")
	assert.Equal(t, rig.Named[*arm.PublicIP](s.Stamp, infra+"-master-pip").Properties.Address.String(), o.APIAddress)
	assert.Equal(t, "10.0.0.4", o.APIIntAddress)
	assert.Len(t, o.Nodes, 5)
	require.Len(t, o.DNSRecords, 3)
	for _, want := range o.DNSRecords {
		record := rig.Named[*arm.Record](s.Stamp, strings.TrimSuffix(want.Name, ".demo.example.test"))
		assert.Equal(t, want.Value, record.Properties.ARecords[0].IPv4Address)
		assert.Equal(t, "owned", record.Properties.Metadata["kubernetes.io_cluster."+infra])
	}
}

func checkNodes(t *testing.T, s *rig.Stack) {
	for _, vm := range rig.All[*arm.VM](s.Stamp) {
		assert.Equal(t, vm.Name, vm.Properties.OSProfile.ComputerName)
		assert.True(t, vm.Properties.OSProfile.Linux.NoPassword)
		assert.Empty(t, vm.Properties.OSProfile.AdminPassword)
		files := s.Guest(vm.Name).Files
		assert.Contains(t, string(files["/etc/kubernetes/azurestackcloud.json"]), s.Endpoint())
		assert.Contains(t, string(files["/etc/systemd/system/kubelet.service.d/20-azurestack.conf"]),
			"AZURE_ENVIRONMENT_FILEPATH=/etc/kubernetes/azurestackcloud.json")
	}
	requests := rig.Objects[certv1.CertificateSigningRequest](s.Stamp, "certificatesigningrequests/")
	assert.Len(t, requests, 10)
	for _, csr := range requests {
		assert.NotEmpty(t, csr.Status.Conditions, "%s is approved", csr.Name)
	}
}

func checkClosed(t *testing.T, s *rig.Stack, o rig.Outputs, watch *traffic) {
	proxy, err := url.Parse(s.Getenv("HTTPS_PROXY"))
	require.NoError(t, err)
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	for _, target := range []string{o.APIAddress + ":22623", o.APIAddress + ":22", o.APIIntAddress + ":22623", o.IngressAddress + ":22"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+target, nil)
		require.NoError(t, err)
		_, err = client.Do(request) //nolint:bodyclose // there must be none
		require.ErrorContains(t, err, "Bad Gateway", target)
	}
	for _, rule := range rig.Named[*arm.NSG](s.Stamp, infra+"-nsg").Properties.SecurityRules {
		assert.Subset(t, []string{"6443", "80", "443"}, rule.Properties.Ports())
	}
	link := watch.bootstrapLink(t)
	assert.Equal(t, "r", link.Query().Get("sp"))
	_, stillThere := s.Blobs().Stat(link)
	assert.False(t, stillThere, "bootstrap.ign goes with the bootstrap VM")
	for _, account := range s.Blobs().Accounts {
		for name, container := range account.Containers {
			assert.False(t, container.Public, "container %s is private", name)
		}
	}
}

func checkNoSecrets(t *testing.T, s *rig.Stack, o rig.Outputs, watch *traffic) {
	secrets := map[string]string{
		"client secret": s.Getenv("ARM_CLIENT_SECRET"),
		"pull secret":   rig.PullAuth,
		"password":      o.KubeadminPassword,
		"SAS":           url.QueryEscape(watch.bootstrapLink(t).Query().Get("sig")),
		"SSH key":       strings.Split(o.SSHPrivateKey, "\n")[3],
		"a PEM key":     "PRIVATE KEY-----",
		"kubeconfig":    "client-key-data",
		"Ignition":      "data:text/plain",
		"custom data":   "eyJpZ25pdGlvbi",
	}
	places := map[string]string{"Pulumi's output and the exported state": s.Transcript}
	home := filepath.Dir(s.CAFile())
	for _, dir := range []string{s.Dir, s.Temp, filepath.Join(home, "backend"), filepath.Join(home, "pulumi")} {
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				var data []byte
				data, err = os.ReadFile(path)
				places[path] = string(data)
			}
			return err
		}))
	}
	for what, secret := range secrets {
		require.NotEmpty(t, secret, what)
		for where, text := range places {
			assert.False(t, strings.Contains(text, secret), "%s is in %s", what, where) //nolint:testifylint // NotContains would print it all
		}
	}
	left, err := filepath.Glob(filepath.Join(s.Temp, "openshift-azurestack*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}
