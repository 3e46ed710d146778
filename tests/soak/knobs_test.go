package soak

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const sequenceFile = `
cluster: {sshKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g me@site}
timeouts: {bootstrap: 3m, node: 3m, cluster: 3m, rollout: 2m}`

// knob is the edits that a part of the stack file can have. The first is its default.
type knob []string

func newKnobs(t *testing.T) []knob {
	ca := rig.NewCA("site")
	api, apps := rig.SiteCertificate(ca, "api.demo.example.test"), rig.SiteCertificate(ca, "*.apps.demo.example.test")
	pullSecret := func(registry string) string {
		return `cluster: {pullSecretFile: null, pullSecret: '{"auths":{"` + registry + `":{"auth":"YTpi"}}}'}`
	}
	folder := func(text string) string {
		return "cluster: {manifestsDir: " + filepath.Dir(rig.WriteFile(t, "site.yaml", text)) + "}"
	}
	const (
		notes  = "--- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: site-%s}, data: {%s: x}}\n"
		kernel = "--- {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, spec: {kernelArguments: [quiet]},\n" +
			" metadata: {name: 50-site, labels: {machineconfiguration.openshift.io/role: worker}}}\n"
	)
	return []knob{
		{
			`workers: [{name: worker, replicas: 2}]`,
			`workers: [{name: worker, replicas: 3, labels: {tier: a}, taints: [{key: a, effect: PreferNoSchedule}]}]`,
			`workers: [{name: worker, replicas: 2, labels: {tier: b}}, {name: elastic, replicas: 1, managedBy: machine-api, labels: {a: b}}]`,
			`workers: [{name: worker, replicas: 2}, {name: elastic, replicas: 2, managedBy: machine-api, role: infra}]`,
			`workers: [{name: worker, replicas: 2, diskSizeGB: 200}]`,
		},
		{pullSecret("first.test"), pullSecret("second.test")},
		{`cluster: {ntpServers: null}`, `cluster: {ntpServers: [a.site.test]}`, `cluster: {ntpServers: [b.site.test]}`},
		{`cluster: {proxy: null}`, `cluster: {proxy: {httpsProxy: "http://` + guest.SiteProxy + `:3128", noProxy: [` + guest.MirrorHost + `]}}`},
		{`cluster: {mirrors: null}`, `cluster: {mirrors: [{source: quay.io/openshift-release-dev, mirrors: [` + guest.MirrorHost + `/ocp]}]}`},
		{`cluster: {trustedCaBundle: null}`, fmt.Sprintf(`cluster: {trustedCaBundle: %q}`, rig.NewCA("a").Cert), fmt.Sprintf(`cluster: {trustedCaBundle: %q}`, rig.NewCA("b").Cert)},
		{
			`cluster: {certificates: null}`,
			fmt.Sprintf(`cluster: {certificates: {api: {certificate: %q, key: %q}}}`, api.Cert, api.Key),
			fmt.Sprintf(`cluster: {certificates: {ingress: {certificate: %q, key: %q}}}`, apps.Cert, apps.Key),
		},
		{`cluster: {encryptEtcd: null}`, `cluster: {encryptEtcd: true}`},
		{`cluster: {secrets: null}`, `cluster: {secrets: [{namespace: default, name: site-login, data: {a: b}}]}`, `cluster: {secrets: [{namespace: default, name: site-login, data: {c: d}}]}`},
		{`cluster: {manifestsDir: null}`, folder(fmt.Sprintf(notes+notes, "a", "first", "b", "first")), folder(fmt.Sprintf(notes, "a", "second") + kernel)},
		{`cluster: {tags: null}`, `cluster: {tags: {site: a}}`, `cluster: {tags: {room: ""}}`},
		{`network: {sshAllowedCidrs: null}`, `network: {sshAllowedCidrs: [192.0.2.0/24]}`, `network: {sshAllowedCidrs: [192.0.2.0/25, 192.0.2.128/25]}`},
		{`network: {dnsServers: null}`, `network: {dnsServers: [192.0.2.53]}`},
		{`stamp: {endpoints: null}`, `stamp: {endpoints: {graph: "https://graph.site.test"}}`},
	}
}
