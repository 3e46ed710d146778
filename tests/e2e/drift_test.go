package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const driftPools = `workers: [{name: worker, replicas: 2, labels: {tier: db}}, {name: elastic, replicas: 1, managedBy: machine-api}]`

// drifting is one cluster that people change by hand, and whose runs are interrupted.
type drifting struct {
	*rig.Stack
	saboteur rig.Saboteur
}

func TestUpMakesTheClusterMatchTheFileFromAnyState(t *testing.T) {
	t.Parallel()
	d := &drifting{}
	d.Stack = rig.NewStack(t, emulator.Options{Middleware: d.saboteur.Middleware, Profile: arm.Profile{Quotas: map[string]int{arm.QuotaCores: 100}}}, driftPools)
	d.Up()
	d.Step(t, "drift is shown by name, and repaired with no VM touched", d.byHand)
	d.Step(t, "a killed change and a blocked scale-in are set back", d.setBack)
	d.Step(t, "a count and a size that were set by hand change only after a refresh", d.afterARefresh)
	d.Step(t, "a move of DNS that is killed late is set back", d.killedMove)
	d.Step(t, "a cluster that is gone is reported as gone", d.gone)
}

func (d *drifting) byHand(t *testing.T) {
	const credentials = "secrets/openshift-ingress-operator/cloud-credentials"
	vms, nodes := vmIDs(d.Stack), d.ReadyNodes()
	d.SetObject(credentials, nil)
	d.SetObject("nodes/"+infra+"-worker-0", nil)
	rig.EditObject(d.Stamp, "nodes/"+infra+"-worker-1", func(node *corev1.Node) { delete(node.Labels, "tier") })
	rig.EditObject(d.Stamp, "proxies/cluster", func(proxy *configv1.Proxy) { proxy.Spec.TrustedCA.Name = "missing" })
	wildcard := rig.ID(group, arm.TypeZone, "demo.example.test") + "/A/*.apps"
	d.Remove(wildcard)
	account, err := d.Client().OpenAccount(t.Context(), rig.ID(group, arm.TypeAccount, names.Cluster(infra).StorageAccount()))
	require.NoError(t, err)
	require.NoError(t, account.DeleteBlob(t.Context(), "vhd", "rhcos.vhd"))

	summary, passed := d.CheckDrift()
	assert.False(t, passed)
	for _, line := range []string{
		"Secret openshift-ingress-operator/cloud-credentials is missing",
		"Node " + infra + "-worker-0 is missing",
		"Node " + infra + "-worker-1 differs in label tier",
		"Proxy cluster was changed in the cluster, in spec.trustedCA.name",
		"the DNS record *.apps is missing",
		"operator ingress is degraded",
		"Nodes that will reboot: none\nNodes that will be replaced: none\nTo be deleted: none",
	} {
		assert.Contains(t, summary, line)
	}
	assert.NotContains(t, d.Transcript, d.Getenv("ARM_CLIENT_SECRET"))

	// The blob is lost, so the file's new source counts although the image exists.
	d.Edit("image: {source: " + rig.WriteFile(t, "moved.vhd.gz", rhcos.Gzipped()) + "}")
	writes := strings.Join(d.WritesDuring(func() { d.Up() }), "\n")
	assert.NotContains(t, writes, "/virtualMachines/")
	assert.Contains(t, writes, "/vhd/rhcos.vhd")
	assert.Equal(t, vms, vmIDs(d.Stack))
	assert.Equal(t, nodes, d.ReadyNodes())
	assert.Contains(t, d.Inventory(), wildcard)
	summary, passed = d.CheckDrift()
	assert.True(t, passed)
	assert.Contains(t, summary, "Warnings: none")
}

func (d *drifting) setBack(t *testing.T) {
	inventory, nodes, pullSecret := d.Inventory(), d.ReadyNodes(), rig.Object[corev1.Secret](d.Stamp, pullKey).Data
	setBack := d.SetBack()
	d.Edit(`cluster: {ntpServers: [wrong.site.test], pullSecretFile: null, pullSecret: '{"auths":{"wrong.test":{"auth":"YTpi"}}}'}`)
	require.True(t, d.saboteur.Kill(d.Stack, "up", rig.AtPath("/pull-secret")))
	d.Edit(`{network: {sshAllowedCidrs: [0.0.0.0/0]}}`)
	require.True(t, d.saboteur.Kill(d.Stack, "up", rig.AtPath("/securityRules/ssh_in")))
	setBack()
	d.Up()

	// One node drains and loses its Node. The other holds the database, for as long as the new limit allows.
	forbidEviction(d.Stack)
	d.Edit(`{timeouts: {node: 2s}, workers: [{name: worker, replicas: 0}, {name: elastic, replicas: 1, managedBy: machine-api}]}`)
	rig.EditObject(d.Stamp, "pods/default/database-0", func(pod *corev1.Pod) { pod.Spec.NodeName = infra + "-worker-0" })
	assert.Contains(t, d.Fail("up", "--skip-preview"), "after 2s (timeouts.node)")
	require.True(t, rig.Object[corev1.Node](d.Stamp, "nodes/"+infra+"-worker-0").Spec.Unschedulable)
	require.NotContains(t, d.ReadyNodes(), infra+"-worker-1")
	d.SetObject("poddisruptionbudgets/default/database", nil)
	setBack()

	d.Up()
	assert.Equal(t, nodes, d.ReadyNodes())
	assert.False(t, rig.Object[corev1.Node](d.Stamp, "nodes/"+infra+"-worker-0").Spec.Unschedulable)
	assert.Equal(t, inventory, d.Inventory())
	assert.Equal(t, pullSecret, rig.Object[corev1.Secret](d.Stamp, pullKey).Data)
	assert.Empty(t, rig.Objects[json.RawMessage](d.Stamp, "machineconfigs/99-worker-azurestack-ntp"))
	assert.NotContains(t, placeText(t, d.Stack, onStamp), "ssh_in")
}

func (d *drifting) afterARefresh(t *testing.T) {
	key := "machinesets/openshift-machine-api/" + infra + "-elastic"
	replicas := func() int32 { return *rig.Object[machinev1.MachineSet](d.Stamp, key).Spec.Replicas }
	rig.EditObject(d.Stamp, key, func(set *machinev1.MachineSet) { set.Spec.Replicas = new(int32(2)) })
	resized := rig.Named[*arm.VM](d.Stamp, infra+"-worker-1")
	d.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
		arm.Get[*arm.VM](cloud, resized.ID).Properties.HardwareProfile.VMSize = "Standard_DS12_v2"
	})
	markPointer(t, d.Stack, names.Worker, "a new pointer must not replace the resized worker unseen")

	d.Edit(strings.Replace(driftPools, "managedBy", "labels: {a: b}, managedBy", 1))
	output := d.Up()
	assert.Contains(t, output, "was scaled to 2 replicas in the cluster")
	assert.Contains(t, output, infra+"-worker-1 was changed on the stamp, in hardwareProfile.vmSize")
	assert.EqualValues(t, 2, replicas())
	assert.Contains(t, vmIDs(d.Stack), resized.Properties.VMID)

	summary, passed := d.CheckDrift()
	assert.False(t, passed)
	assert.Contains(t, summary, "the replicas of MachineSet")
	assert.Contains(t, summary, "Nodes that will be replaced:\n  VirtualMachine "+infra+"-worker-1\n")
	d.Up("--refresh")
	assert.EqualValues(t, 1, replicas())
	assert.Equal(t, "Standard_DS3_v2", rig.Named[*arm.VM](d.Stamp, resized.Name).Properties.HardwareProfile.VMSize)
}

func (d *drifting) killedMove(t *testing.T) {
	d.Edit(`workers: [{name: worker, replicas: 2, labels: {tier: db}}]`)
	d.Up()
	inventory := d.Inventory()
	setBack := d.SetBack()
	d.Edit(`dns: {mode: node}`)
	require.True(t, d.saboteur.Kill(d.Stack, "up", rig.AtPath("/A/api")))
	setBack()
	d.Up()
	assert.Equal(t, inventory, d.Inventory())
	d.RequireHealthy("worker-0", "worker-1")
}

func (d *drifting) gone(t *testing.T) {
	require.NoError(t, d.Client().Delete(t.Context(), rig.GroupID(group)))
	assert.Contains(t, d.Fail("up", "--refresh", "--skip-preview"), "the cluster is gone")
	assert.Empty(t, d.Inventory())
	d.Destroy()
}
