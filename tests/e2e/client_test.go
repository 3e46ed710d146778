package e2e

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// liveCluster is the plugins' client on an installed cluster. It shows in milliseconds what would take a run of Pulumi each.
type liveCluster struct {
	*rig.Stack
	client   *cluster.Client
	warnings []string
}

// wait has a limit that is never reached, unless a test sets out to reach a short one.
func (c *liveCluster) wait(timeout time.Duration) *cluster.Wait {
	warn := func(line string) { c.warnings = append(c.warnings, line) }
	return &cluster.Wait{Setting: "timeouts.rollout", Timeout: timeout, Status: func(string) {}, Warn: warn}
}

func (c *liveCluster) setSite(site guest.Site) {
	c.Inspect(func(_ *arm.Cloud, world *guest.World) { world.SetSite(site) })
}

func (c *liveCluster) pauseWorkers(paused bool) {
	pool := rig.Object[mcfgv1.MachineConfigPool](c.Stamp, "machineconfigpools/worker")
	pool.Spec.Paused = paused
	c.SetObject("machineconfigpools/worker", pool)
}

func upgradeTo(version string) cluster.Upgrade {
	return cluster.Upgrade{Update: spec.Update{Version: version}}
}

func TestTheClientOnALiveCluster(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, oneWorker+`
cluster: {mirrors: [{source: quay.io/openshift-release-dev, mirrors: [`+guest.MirrorHost+`/ocp]}]}`)
	s.Edit(`stamp: {caBundleFile: "` + s.CAFile() + `"}`)
	s.Up()
	outputs := s.Outputs()
	client, err := cluster.New(schema.API{Kubeconfig: outputs.Kubeconfig, Address: outputs.APIAddress, Domain: "demo.example.test"}, s.Getenv)
	require.NoError(t, err)
	c := &liveCluster{Stack: s, client: client}

	s.Step(t, "a rejected update is withdrawn, and does not start when the cause is gone", c.rejectedUpdate)
	s.Step(t, "an interrupted request is withdrawn", c.interruptedRequest)
	s.Step(t, "an administrator's request stays, and its force is not inherited", c.othersRequest)
	s.Step(t, "a worker that cannot drain holds the update up, and is named", c.stuckWorker)
	s.Step(t, "a paused pool is reported and not waited for", c.pausedPool)
	s.Step(t, "the last CA leaves the nodes, and one that somebody has added stays", c.lastCA)
	s.Step(t, "a proxy, a CA, mirrors and a pull secret are followed to the nodes", c.nodeSettings)
	s.Step(t, "a write that the server refuses is not tried again", c.refusedWrite)
}

func (c *liveCluster) rejectedUpdate(t *testing.T) {
	c.setSite(guest.Site{MirrorLacksSigstore: true})
	err := c.client.Upgrade(t.Context(), c.wait(8*time.Second), upgradeTo("4.21.1"))
	require.ErrorContains(t, err, "the cluster rejects 4.21.1")
	require.ErrorContains(t, err, "A signature was required")

	c.setSite(guest.Site{})
	assert.Nil(t, clusterVersion(c.Stamp).Spec.DesiredUpdate)
	requireRelease(t, c.Stamp, "4.21.0")
}

func (c *liveCluster) interruptedRequest(t *testing.T) {
	c.setSite(guest.Site{MirrorLacksSigstore: true})
	defer c.setSite(guest.Site{})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	wait := c.wait(time.Hour)
	wait.Status = func(line string) {
		if strings.Contains(line, "it has been asked") {
			interrupt()
		}
	}
	require.ErrorIs(t, c.client.Upgrade(ctx, wait, upgradeTo("4.21.1")), context.Canceled)
	assert.Nil(t, clusterVersion(c.Stamp).Spec.DesiredUpdate)
}

func (c *liveCluster) othersRequest(t *testing.T) {
	version := clusterVersion(c.Stamp)
	version.Spec.DesiredUpdate = &configv1.Update{Version: "4.21.99", Force: true, Architecture: configv1.ClusterVersionArchitectureMulti}
	c.SetObject("clusterversions/version", version)
	require.NoError(t, c.client.Upgrade(t.Context(), c.wait(time.Minute), cluster.Upgrade{}))
	assert.Equal(t, "4.21.99", clusterVersion(c.Stamp).Spec.DesiredUpdate.Version)

	require.NoError(t, c.client.Upgrade(t.Context(), c.wait(time.Minute), upgradeTo("4.21.1")))
	assert.False(t, clusterVersion(c.Stamp).Spec.DesiredUpdate.Force)
	requireRelease(t, c.Stamp, "4.21.1")
}

func (c *liveCluster) stuckWorker(t *testing.T) {
	forbidEviction(c.Stack)
	var reported bool
	wait := c.wait(time.Minute)
	wait.Status = func(line string) {
		if strings.Contains(line, "pool worker has updated 0 of 1 nodes, and is degraded") && strings.Contains(line, "default/database-0") {
			reported = true
			assert.Equal(t, configv1.CompletedUpdate, clusterVersion(c.Stamp).Status.History[0].State, "the ClusterVersion alone would have ended the run")
			c.SetObject("poddisruptionbudgets/default/database", nil)
		}
	}
	require.NoError(t, c.client.Upgrade(t.Context(), wait, upgradeTo("4.21.2")))
	assert.True(t, reported)
	requireRelease(t, c.Stamp, "4.21.2")
}

func (c *liveCluster) pausedPool(t *testing.T) {
	c.pauseWorkers(true)
	before := c.Guest(infra + "-worker-0").Config
	require.NoError(t, c.client.Upgrade(t.Context(), c.wait(time.Minute), upgradeTo("4.21.3")))
	assert.Equal(t, []string{"pool worker is paused, so its nodes get this change only when it is resumed"}, c.warnings)
	assert.Equal(t, before, c.Guest(infra+"-worker-0").Config)

	c.pauseWorkers(false)
	require.NoError(t, c.client.Upgrade(t.Context(), c.wait(time.Minute), upgradeTo("4.21.3")))
	requireRelease(t, c.Stamp, "4.21.3")
}

func (c *liveCluster) lastCA(t *testing.T) {
	if !publicCAWorks {
		t.Skip("Go reads SSL_CERT_FILE only on Linux")
	}
	const key = "configmaps/openshift-config/user-ca-bundle"
	bundle := rig.Object[corev1.ConfigMap](c.Stamp, key)
	// This machine goes on trusting the stamp, as it would one that has moved to a public CA.
	c.Env = append(c.Env, "STAMP_CA_FILE=", "SSL_CERT_FILE="+c.CAFile())
	withCA, withoutCA := `stamp: {caBundleFile: "`+c.CAFile()+`"}`, `stamp: {caBundleFile: null}`
	up := func(edits string) string {
		c.Edit(edits)
		return c.Up()
	}

	assert.Contains(t, up(withoutCA), "the cluster stops trusting it")
	assert.Empty(t, rig.Objects[corev1.ConfigMap](c.Stamp, key))
	requireRolledOut(t, c.Stamp)

	up(withCA)
	theirs := string(rig.NewCA("an administrator's").Cert)
	bundle.Data["ca-bundle.crt"] += theirs
	c.SetObject(key, bundle)
	assert.Contains(t, up(withoutCA), `keeps "CN=an administrator's"`)
	assert.Equal(t, theirs, rig.Object[corev1.ConfigMap](c.Stamp, key).Data["ca-bundle.crt"])
	up(withCA)
}

func (c *liveCluster) roll(ctx context.Context, o manifest.Object) error {
	apply := func(ctx context.Context) (bool, error) { return c.client.Apply(ctx, o) }
	return c.client.Roll(ctx, c.wait(time.Hour), []cluster.Write{{Key: o.Key, Effect: o.Effect, Do: apply}})
}

func (c *liveCluster) nodeSettings(t *testing.T) {
	settings := manifest.Cluster{Stamp: c.Config(), Settings: schema.Settings{
		PullSecret: `{"auths":{"new":{"auth":"YTpi"}}}`,
		Proxy:      spec.Proxy{HTTPProxy: "http://" + guest.SiteProxy + ":3128"},
		Settings:   spec.Settings{Mirrors: []spec.Mirror{{Source: "operators.test/all", Mirrors: []string{guest.MirrorHost + "/all"}}}},
		Principals: []spec.Principal{{ClientID: "unused", ClientSecret: "unused"}},
	}}
	objects, err := settings.Later()
	require.NoError(t, err)
	objects = slices.DeleteFunc(objects, func(o manifest.Object) bool {
		return !slices.Contains([]kube.Key{kube.PullSecret.Key, kube.TrustBundle.Key, kube.Proxy.Key, manifest.MirrorSet.Key}, o.Key)
	})
	require.Len(t, objects, 4)
	for _, o := range objects {
		before := c.Guest(infra + "-worker-0").Config
		require.NoError(t, c.roll(t.Context(), o))
		assert.NotEqual(t, before, c.Guest(infra+"-worker-0").Config, o.String())
		requireRolledOut(t, c.Stamp)
	}
}

func (c *liveCluster) refusedWrite(t *testing.T) {
	secret := manifest.Object{Key: kube.PullSecret.Key}
	for patch, want := range map[string]string{`{"type": "Opaque"}`: "field is immutable", `{"Immutable": true}`: `unknown field "Immutable"`} {
		secret.JSON = []byte(patch)
		require.ErrorContains(t, c.roll(t.Context(), secret), want)
	}
	assert.Equal(t, corev1.SecretTypeDockerConfigJson, rig.Object[corev1.Secret](c.Stamp, "secrets/openshift-config/pull-secret").Type)
}
