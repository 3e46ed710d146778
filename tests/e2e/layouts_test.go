package e2e

import (
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const ed25519Key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g admin@site"

func TestAnOlderReleaseOnAStampWithOnlyBasicBalancers(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Release: "4.18.9", Profile: arm.Profile{BasicOnly: true, Quotas: map[string]int{arm.QuotaCores: 40}}}, `
cluster: {sshKey: "`+ed25519Key+`"}
network: {apiAllowedCidrs: [`+emulator.Workstation+`], sshAllowedCidrs: [192.0.2.0/24]}
image: {source: "`+rig.WriteFile(t, "rhcos.vhd", rhcos.VHD())+`"}
workers:
- {name: small, replicas: 2, diskType: Standard_LRS}
- {name: big, replicas: 1, vmSize: Standard_DS4_v2, labels: {tier: db}, taints: [{key: db, effect: NoExecute}]}`)
	s.Up()

	s.Step(t, "the nodes share one set, and have their key, labels and taints", func(t *testing.T) {
		s.RequireHealthy("big-0", "small-0", "small-1")
		assert.Equal(t, []string{infra + "-cluster"}, rig.Names[*arm.AvailabilitySet](s.Stamp))
		assert.Empty(t, s.Outputs().SSHPrivateKey)
		assert.Contains(t, string(rig.Object[json.RawMessage](s.Stamp, "machineconfigs/99-worker-ssh")), ed25519Key)
		big := rig.Object[corev1.Node](s.Stamp, "nodes/"+infra+"-big-0")
		assert.Equal(t, "db", big.Labels["tier"])
		assert.Equal(t, []corev1.Taint{{Key: "db", Effect: corev1.TaintEffectNoExecute}}, big.Spec.Taints)
	})

	s.Step(t, "other spellings and a newer installer change nothing", func(t *testing.T) {
		// The stamp is now full, the installer newer, the image gone and the config spelt otherwise.
		s.Env = append(s.Env, installer.ReleaseVariable+"=4.20.0", "ARM_CLIENT_SECRET="+s.Getenv("ARM_CLIENT_SECRET")+"\n")
		s.Edit(`
stamp: {region: EAST, armEndpoint: "Portal.East.Stamp.Test/#home", faultDomains: "2"}
cluster: {name: Demo, baseDomain: Example.Test., fips: "False"}
controlPlane: {vmSize: standard_ds4_V2, replicas: "3"}
network: {apiAllowedCidrs: [` + emulator.Workstation + `/32]}
image: {source: https://mirror.rhcos.test/newer.vhd.gz}`)
		assert.Empty(t, s.WritesDuring(func() { assert.Contains(t, s.Up("--expect-no-changes"), "image: has no effect") }))
	})

	s.Step(t, "a destroy leaves nothing", func(t *testing.T) {
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})

	s.Step(t, "every body fits Microsoft's OpenAPI documents", func(t *testing.T) {
		checkBodies(t, s.Requests())
	})
}

func TestACompactClusterFromABlobAndACertificate(t *testing.T) {
	t.Parallel()
	stamp := rig.Start(t, emulator.Options{Identity: emulator.Entra})
	stamp.SeedAccount("images", "sharedimages")
	blobURL := stamp.SeedBlob("sharedimages", "/vhds/rhcos.vhd", blob.Page, rhcos.VHD())
	asItWas := stamp.Inventory()
	pair := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("deployer"), Client: true, Lifetime: time.Hour, RSA: true})
	block, _ := pem.Decode(pair.Cert)
	deployer := stamp.Principal(emulator.ClientID)
	deployer.Certificate = block.Bytes
	stamp.SetPrincipal(emulator.ClientID, deployer)

	s := stamp.NewStack("dev", `
credentials: {clientCertificateFile: "`+rig.WriteFile(t, "deployer.pem", append(pair.Cert, pair.Key...))+`"}
image: {blobUrl: "`+blobURL+`"}
workers: null`)
	writes := s.WritesDuring(func() { s.Up() })
	stamp.RequireHealthy()
	assert.Contains(t, rig.Object[corev1.Node](stamp, "nodes/"+infra+"-master-0").Labels, "node-role.kubernetes.io/worker")
	assert.NotContains(t, strings.Join(writes, "\n"), "comp=page")

	s.Destroy()
	assert.Equal(t, asItWas, stamp.Inventory())
	parsed, err := url.Parse(blobURL)
	require.NoError(t, err)
	_, kept := stamp.Blobs().Stat(parsed)
	assert.True(t, kept)
}

func TestTheUploadRunsBesideTheNetworkAndTheInstaller(t *testing.T) {
	t.Parallel()
	installerRan := make(chan struct{})
	signal := sync.OnceFunc(func() { close(installerRan) })
	var balancersBegun atomic.Bool
	s := rig.NewStack(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/loadBalancers/") {
				balancersBegun.Store(true)
			}
			// The preflight runs the installer too, but before anything is made.
			if strings.HasSuffix(r.URL.Path, "/skus") && balancersBegun.Load() {
				signal()
			}
			// The installer comes after the balancers, so if they waited for the upload, this would never end.
			if r.URL.Query().Get("comp") == "page" {
				<-installerRan
			}
			next.ServeHTTP(w, r)
		})
	}}, "workers: null")
	assert.Regexp(t, `uploading RHCOS: \d+ of \d+ MiB at [\d.]+ MiB/s, \w+ left`, s.Up())
}
