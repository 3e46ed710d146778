package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const (
	gateOf418 = "ack-4.18-kube-1.32-api-removals-in-4.19"
	gateOf419 = "ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20"
)

func clusterVersion(s *rig.Stamp) configv1.ClusterVersion {
	return rig.Object[configv1.ClusterVersion](s, "clusterversions/")
}

// requireRolledOut asserts that no pool has anything left to do, even once it has had time to notice.
func requireRolledOut(t *testing.T, s *rig.Stamp) {
	t.Helper()
	before := rig.Objects[mcfgv1.MachineConfigPool](s, "machineconfigpools/")
	for _, pool := range before {
		require.Equal(t, pool.Spec.Configuration.Name, pool.Status.Configuration.Name, "pool %s", pool.Name)
		require.Equal(t, pool.Status.MachineCount, pool.Status.UpdatedMachineCount, "pool %s", pool.Name)
	}
	time.Sleep(300 * time.Millisecond)
	require.Equal(t, before, rig.Objects[mcfgv1.MachineConfigPool](s, "machineconfigpools/"))
}

func requireRelease(t *testing.T, s *rig.Stamp, version string) {
	t.Helper()
	latest := clusterVersion(s).Status.History[0]
	require.Equal(t, version, latest.Version)
	require.Equal(t, configv1.CompletedUpdate, latest.State)
	requireRolledOut(t, s)
}

// TestTheMainJob runs the commands that the manual gives for a rehearsal, with nothing of the rig in between.
func TestTheMainJob(t *testing.T) {
	t.Parallel()
	project, state := t.TempDir(), t.TempDir()
	for _, file := range []string{"bin", "Pulumi.yaml"} {
		require.NoError(t, os.Symlink(filepath.Join(rig.Root(), file), filepath.Join(project, file)))
	}
	dev, err := os.ReadFile(filepath.Join(rig.Root(), "Pulumi.dev.yaml"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(project, "Pulumi.dev.yaml"), dev, 0o600))
	rehearse := func(script string) (string, error) {
		command := exec.CommandContext(t.Context(), "bin/stamp-emulator", "exec", "--state", state, "--", "sh", "-ec", script)
		command.Dir = project
		output, err := command.CombinedOutput()
		return string(output), err
	}

	output, err := rehearse(`pulumi up --yes --skip-preview; pulumi config set --path cluster.version 4.22.0`)
	require.NoError(t, err, output)
	assert.Contains(t, output, "running openshift-install 4.21.0")

	output, err = rehearse(`pulumi preview`)
	require.Error(t, err, "the installer's channel does not offer the next minor")
	assert.Contains(t, output, "set cluster.channel to stable-4.22")

	output, err = rehearse(`pulumi config set --path cluster.channel stable-4.22; pulumi up --yes --skip-preview; pulumi destroy --yes --skip-preview`)
	require.NoError(t, err, output)
	assert.Contains(t, output, "done waiting for every pool to have 4.22.0")

	stamp, err := emulator.Start(emulator.Options{Dir: state})
	require.NoError(t, err)
	stamp.Inspect(func(cloud *arm.Cloud, _ *guest.World) { assert.Empty(t, arm.All[arm.Resource](cloud)) })
	require.NoError(t, stamp.Close())
}

// mirrored returns the keys that take a cluster to a release in the mirror, and the one for oc-mirror's signature of it.
func mirrored(t *testing.T, version string) (update, signature string) {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(version)))
	file := rig.WriteFile(t, "signature-configmap.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {name: mirrored-release-signatures, namespace: openshift-config-managed, labels: {release.openshift.io/verification-signatures: ""}}
binaryData: {sha256-`+digest+`-1: c2lnbmVk}`)
	return `cluster: {version: ` + version + `, releaseImage: "quay.io/openshift-release-dev/ocp-release@sha256:` + digest + `", releaseSignatureFile: null}`,
		`cluster: {releaseSignatureFile: "` + file + `"}`
}

func TestADisconnectedClusterGoesFrom418To420ThroughBothGates(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Release: "4.18.3", Site: guest.Site{Disconnected: true}}, oneWorker+`
dns: {mode: node}
cluster: {mirrors: [{source: quay.io/openshift-release-dev, mirrors: ["`+guest.MirrorHost+`:5000/ocp"]}]}
image: {source: "`+rig.WriteFile(t, "rhcos.vhd.gz", rhcos.Gzipped())+`"}`)
	s.Up()
	vms := vmIDs(s)
	assert.Equal(t, corev1.SecretTypeOpaque, rig.Object[corev1.Secret](s.Stamp, "secrets/openshift-machine-config-operator/machine-config-server-tls").Type)

	var acknowledged []string
	for _, step := range []struct{ version, gate, text string }{
		{version: "4.19.5", gate: gateOf418, text: "OpenShift 4.19 no longer serves some APIs"},
		{version: "4.20.2", gate: gateOf419, text: "Move its clients to v1"},
	} {
		update, signature := mirrored(t, step.version)
		s.Step(t, "to "+step.version, func(t *testing.T) {
			s.Edit(update)
			var report string
			assert.Empty(t, s.WritesDuring(func() { report = s.Fail("preview") }))
			assert.Regexp(t, "cluster.acknowledge: lacks the gate "+step.gate+".*"+step.text, report)
			assert.Contains(t, report, "cluster.releaseSignatureFile: is required")

			acknowledged = append(acknowledged, step.gate)
			s.Edit(signature)
			s.Edit(`cluster: {acknowledge: [` + strings.Join(acknowledged, ", ") + `]}`)
			s.Up()
			requireRelease(t, s.Stamp, step.version)
			assert.False(t, clusterVersion(s.Stamp).Spec.DesiredUpdate.Force)
		})
	}
	s.RequireHealthy("worker-0")
	assert.Equal(t, vms, vmIDs(s))
}

func TestWhatAKilledOrFailedUpgradeLeftIsUndoneOnceTheFileIsSetBack(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Release: "4.19.0-okd-scos.9", Site: guest.Site{Disconnected: true}}, `
workers: null
cluster: {mirrors: [{source: quay.io/okd, mirrors: [`+guest.MirrorHost+`/okd]}]}`)
	s.Up()
	image := "quay.io/okd/release@sha256:" + strings.Repeat("a", 64)

	s.Step(t, "our request and our acknowledgement are withdrawn", func(t *testing.T) {
		// This request waits for a signature, which a proxy would let the cluster fetch.
		version := clusterVersion(s.Stamp)
		version.Annotations = map[string]string{"openshift-azurestack/requested-update": "4.19.0-okd-scos.10"}
		version.Spec.DesiredUpdate = &configv1.Update{Version: "4.19.0-okd-scos.10", Image: image}
		s.SetObject("clusterversions/version", version)
		const acksKey = "configmaps/openshift-config/admin-acks"
		acks := rig.Object[corev1.ConfigMap](s.Stamp, acksKey)
		acks.Annotations = map[string]string{"openshift-azurestack/acknowledged": gateOf419}
		acks.Data = map[string]string{gateOf419: "true", "ack-4.18-by-hand": "true"}
		s.SetObject(acksKey, acks)

		s.Edit(`cluster: {proxy: {httpsProxy: "http://` + guest.SiteProxy + `:3128", noProxy: ` + guest.MirrorHost + `}}`)
		assert.Contains(t, s.Up(), "an interrupted run left its request for 4.19.0-okd-scos.10 waiting")
		assert.Nil(t, clusterVersion(s.Stamp).Spec.DesiredUpdate)
		requireRelease(t, s.Stamp, "4.19.0-okd-scos.9")
		assert.Equal(t, map[string]string{"ack-4.18-by-hand": "true"}, rig.Object[corev1.ConfigMap](s.Stamp, acksKey).Data)
	})

	s.Step(t, "the update can be asked for again", func(t *testing.T) {
		s.Edit(`cluster: {version: 4.19.0-okd-scos.10, releaseImage: "` + image + `"}`)
		s.Up()
		requireRelease(t, s.Stamp, "4.19.0-okd-scos.10")
	})

	s.Step(t, "somebody else's request draws a warning", func(t *testing.T) {
		version := clusterVersion(s.Stamp)
		version.Spec.DesiredUpdate = &configv1.Update{Version: "4.19.0-okd-scos.11", Image: image}
		s.SetObject("clusterversions/version", version)
		assert.Regexp(t, `cluster.version: .* (on its way to|is at) 4.19.0-okd-scos.11`, s.Run("preview", "--expect-no-changes"))
	})
}
