package e2e

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestAMistakeGetsOneMessageBeforeAnythingIsCreated(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		options    emulator.Options
		edits, env string
		want       []string
	}{
		"five faults in the config": {
			edits: `{networks: {}, cluster: {name: 9lives}, controlPlane: {diskSizeGB: 64}, network: {podCidr: 10.0.0.0/14}, workers: [{name: a, zones: [1]}]}`,
			want: []string{
				"5 problems in Pulumi.dev.yaml:", "networks: is not a known key; the nearest is network", `cluster.name: is "9lives"`,
				"controlPlane.diskSizeGB: is 64", "network.podCidr: 10.0.0.0/14 overlaps", "workers[0].zones: Azure Stack Hub has no availability zones",
			},
		},
		"five faults of the stamp": {
			options: emulator.Options{Release: "4.15.3", Profile: arm.Profile{Quotas: map[string]int{arm.QuotaPublicIPs: 1}}},
			edits:   `{stamp: {region: west}, image: {source: missing.vhd.gz}, workers: [{name: a, vmSize: Standard_D8s_v3}]}`,
			want: []string{
				"5 problems on https://management.east.stamp.test:", `stamp.region: this stamp has no region "west"; use east`,
				`workers[0].vmSize: this stamp has no "Standard_D8s_v3"`, "more public IPs", "image.source: missing.vhd.gz", "cluster.installer: installs OpenShift 4.15.3",
			},
		},
		"a layout that the cluster cannot run on": {
			edits: `workers: [{name: a, replicas: 1, role: infra}, {name: gpu, replicas: 1, managedBy: machine-api, taints: [{key: gpu, effect: NoExecute}]}]`,
			want:  []string{"3 problems on", "monitoring needs two nodes", "the infra pools have one", "the nodes of pool gpu their NoExecute taint"},
		},
		"an unreachable endpoint": {
			edits: `stamp: {armEndpoint: management.west.stamp.test}`,
			want:  []string{"stamp.armEndpoint: cannot reach https://management.west.stamp.test"},
		},
		"an untrusted CA":  {env: "STAMP_CA_FILE=", want: []string{"stamp.caBundle: the certificate of https://management.east.stamp.test is not trusted"}},
		"a wrong secret":   {env: "ARM_CLIENT_SECRET=not-the-right-one", want: []string{"credentials.clientSecret: https://adfs.east.stamp.test/adfs refused"}},
		"another tenant's": {env: "ARM_SUBSCRIPTION_ID=" + emulator.Tenant, want: []string{"credentials.subscriptionId: client"}},
		"no installer":     {edits: `cluster: {installer: /no/such/program}`, want: []string{`cluster.installer: cannot run "/no/such/program"`}},
		"FIPS with the ordinary installer": {
			edits: `cluster: {fips: true}`,
			want:  []string{"1 problem on", "cluster.fips: the installer of", "set cluster.installer to openshift-install-fips"},
		},
		"three faults that the installer would find later": {
			edits: `cluster: {name: ` + strings.Repeat("a", 55) + `, proxy: {httpsProxy: "http://svc:not-the-right-one@10.128.0.9:3128"}, ` +
				`mirrors: [{source: quay.io/ocp, mirrors: [mirror/ocp]}]}`,
			want: []string{"3 problems on", "cluster.name: is 55 characters long", "network.podCidr: 10.128.0.0/14 holds 10.128.0.9", `is "mirror/ocp"`},
		},
		"public Azure's image, by its checksum": {
			edits: `image: {source: renamed.vhd.gz, sha256: ` + rhcos.AzureSHA256 + `}`,
			want:  []string{"image.sha256: is RHCOS for public Azure"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := rig.NewStack(t, tc.options, tc.edits)
			s.Env = append(s.Env, cmp.Or(tc.env, "UNUSED="))
			var report string
			assert.Empty(t, s.WritesDuring(func() { report = s.Fail("up") }))
			for _, want := range tc.want {
				assert.Equal(t, 1, strings.Count(report, want), "%q in:\n%s", want, report)
			}
			assert.NotContains(t, s.Transcript, "not-the-right-one")
		})
	}
}

func TestAMistakeThatReachedTheStateCanBeCorrected(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Release: "4.15.0"}, `{cluster: {name: typo}, image: {sha256: `+strings.Repeat("a", 64)+`}}`)

	s.Step(t, "an old release is refused", func(t *testing.T) {
		assert.Contains(t, s.Fail("up", "--skip-preview"), "4.16 or later")
	})

	s.Step(t, "a wrong checksum is refused", func(t *testing.T) {
		s.Env = append(s.Env, installer.ReleaseVariable+"=4.19.1")
		s.Edit(`cluster: {name: demo}`)
		assert.Contains(t, s.Fail("up", "--skip-preview"), "has the SHA-256")
		assert.Empty(t, rig.All[*arm.Image](s.Stamp), "no image is made from an unmarked blob")
	})

	s.Step(t, "the corrected stack installs", func(*testing.T) {
		s.Edit(`image: null`)
		s.Up()
		s.RequireHealthy("worker-0", "worker-1")
	})
}
