package apply

import (
	"encoding/base64"
	"strconv"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const (
	apiServer  = `{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {audit: {profile: None}}}`
	router     = `{apiVersion: operator.openshift.io/v1, kind: IngressController, metadata: {namespace: openshift-ingress-operator, name: default}, spec: {replicas: 3}}`
	proxy      = `{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}}`
	bundle     = `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-config, name: user-ca-bundle}}`
	pullSecret = `{apiVersion: v1, kind: Secret, metadata: {namespace: openshift-config, name: pull-secret}}`
	ntp        = `{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 99-worker-azurestack-ntp}}`
)

func (s *scene) planSettings(c manifest.Cluster) *converge.Plan {
	plan, err := converge.Open(s.t.Context(), s.api, s.name, nil)
	require.NoError(s.t, err)
	require.NoError(s.t, plan.AddSettings(s.t.Context(), c))
	require.NoError(s.t, plan.AddRemovals(s.t.Context()))
	return plan
}

func (s *scene) upSettings(c manifest.Cluster) *converge.Plan {
	plan := s.planSettings(c)
	require.NoError(s.t, run(s.t.Context(), plan, func(string) {}))
	s.requireSettled(s.planSettings(c))
	return plan
}

func (s *scene) settings() {
	newCA := func(name string) string {
		return string(certs.Pair{}.Issue(certs.Request{Subject: certs.Named(name), Lifetime: time.Hour}).Cert)
	}
	plain := manifest.Cluster{InfraID: "c1", Topology: spec.Topology{Name: "demo", BaseDomain: "example.test"}, Deployer: principal.Principal{ClientID: "c", Secret: "s"}}
	plain.PullSecret = `{"auths":{"first":{"auth":"YTpi"}}}`
	plain.SSHKey = "ssh-rsa A"
	full := plain
	full.PullSecret = `{"auths":{"second":{"auth":"YTpi"}}}`
	full.TrustBundle = newCA("ours")
	full.Proxy.HTTPProxy = "http://proxy.site.test:3128"
	full.NodeDNS.APIAddress = "10.0.0.4"
	full.NodeDNS.IngressAddress = "203.0.113.12"
	full.Settings.Settings = spec.Settings{
		NTPServers:         []string{"time.site.test"},
		Mirrors:            []spec.Mirror{{Source: "quay.io/release", Mirrors: []string{"mirror.site.test/release"}}},
		APICertificate:     spec.Certificate{Chain: "chain", Key: "key"},
		IngressCertificate: spec.Certificate{Chain: "chain", Key: "key"},
		EncryptEtcd:        true,
	}
	s.namespaces("openshift-config", "openshift-ingress")
	for _, secret := range plain.OperatorSecrets() {
		s.namespaces(secret.Namespace)
	}
	s.create("operator", apiServer)
	s.create("operator", router)
	s.upSettings(full)

	theirs := newCA("theirs")
	logins := func(text string) string { return strconv.Quote(base64.StdEncoding.EncodeToString([]byte(text))) }
	s.edit(bundle, `{data: {ca-bundle.crt: `+strconv.Quote(full.TrustBundle+theirs)+`}}`)
	s.edit(pullSecret, `{data: {.dockerconfigjson: `+logins(`{"auths":{"second":{"auth":"YTpi"},"theirs":{}}}`)+`}}`)
	s.requireSettled(s.planSettings(full))

	s.edit(proxy, `{spec: {trustedCA: {name: missing}}}`)
	s.delete(ntp)
	repair := s.upSettings(full)
	assert.Equal(s.t, map[string]converge.Reason{"cluster": converge.Edited, "99-worker-azurestack-ntp": converge.Missing}, reasons(repair))
	assert.True(s.t, repair.Steps[0].Reboots)
	assert.False(s.t, repair.Steps[1].Reboots, "the Proxy's CAs reach the nodes without a reboot")

	plain.HasOthersCAs = true
	s.upSettings(plain)
	assert.Nil(s.t, s.get(ntp))
	assert.Equal(s.t, strconv.Quote(theirs), s.field(bundle, "data", "ca-bundle.crt"))
	assert.Equal(s.t, logins(`{"auths":{"first":{"auth":"YTpi"},"theirs":{}}}`), s.field(pullSecret, "data", ".dockerconfigjson"))
	assert.JSONEq(s.t, `{"audit":{"profile":"None"},"encryption":{"type":"identity"},"servingCerts":{}}`, s.field(apiServer, "spec"))
	assert.NotContains(s.t, s.field(router, "spec"), "defaultCertificate")
	assert.Equal(s.t, "3", s.field(router, "spec", "replicas"))
}
