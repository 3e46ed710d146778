package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func vmIDs(s *rig.Stack) (ids []string) {
	for _, vm := range rig.All[*arm.VM](s.Stamp) {
		ids = append(ids, vm.Properties.VMID)
	}
	return ids
}

// forbidEviction gives the emulated database a budget that allows no disruption.
func forbidEviction(s *rig.Stack) {
	s.SetObject("poddisruptionbudgets/default/database", policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "database"},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "database"}}},
	})
}

// markPointer adds a file to a role's pointer config, so that the cluster's is no longer the installer's.
func markPointer(t *testing.T, s *rig.Stack, role, text string) {
	userData := "secrets/openshift-machine-api/" + role + "-user-data"
	secret := rig.Object[corev1.Secret](s.Stamp, userData)
	pointer, err := ignition.Parse(secret.Data["userData"])
	require.NoError(t, err)
	pointer.AddFile("/etc/mark", 0o644, []byte(text))
	secret.Data["userData"], err = pointer.Marshal()
	require.NoError(t, err)
	s.SetObject(userData, secret)
}

func TestScalingAndResizing(t *testing.T) {
	t.Parallel()
	var s *rig.Stack
	// readyAtDeletion holds, for each VM that is deleted, the nodes that were Ready just before.
	var readyAtDeletion sync.Map
	var saboteur rig.Saboteur
	s = rig.NewStack(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/virtualMachines/") {
				readyAtDeletion.Store(filepath.Base(r.URL.Path), s.ReadyNodes())
			}
			saboteur.Middleware(next).ServeHTTP(w, r)
		})
	}}, `{workers: [{name: old, replicas: 1}], timeouts: {node: 4s}}`)
	s.Up()

	s.Step(t, "new nodes join from the live pointer, and a budget holds the old one", func(t *testing.T) {
		markPointer(t, s, names.Worker, "live")
		forbidEviction(s)
		s.Edit(`{workers: [{name: new, replicas: 3, labels: {a: b}}], timeouts: {node: 15s}}`)
		assert.Contains(t, s.Fail("up", "--skip-preview"), "pod default/database-0 stays")
		assert.True(t, rig.Object[corev1.Node](s.Stamp, "nodes/"+infra+"-old-0").Spec.Unschedulable)
		assert.Equal(t, "live", string(s.Guest(infra + "-new-0").Files["/etc/mark"]))
	})

	s.Step(t, "the old node leaves once its budget allows", func(t *testing.T) {
		s.SetObject("poddisruptionbudgets/default/database", nil)
		s.Edit(`timeouts: {node: 1m}`)
		s.Up()
		s.RequireHealthy("new-0", "new-1", "new-2")
		assert.NotContains(t, strings.Join(s.Inventory(), " "), "-old-", "its NIC and OS disk go with a node")
		assert.Contains(t, strings.Join(s.Inventory(), " "), "/disks/pvc-", "and its volume stays")
	})

	s.Step(t, "a new size replaces the nodes one at a time", func(t *testing.T) {
		markPointer(t, s, names.Worker, "later")
		s.Edit(`workers: [{name: new, replicas: 3, vmSize: Standard_DS12_v2, labels: {c: d}}]`)
		s.Run("up")
		s.RequireHealthy("new-0", "new-1", "new-2")
		assert.Equal(t, "Standard_DS12_v2", rig.Named[*arm.VM](s.Stamp, infra+"-new-2").Properties.HardwareProfile.VMSize)
		assert.Equal(t, "later", string(s.Guest(infra + "-new-2").Files["/etc/mark"]))
		assert.Equal(t, "d", rig.Object[corev1.Node](s.Stamp, "nodes/"+infra+"-new-2").Labels["c"])
		for _, vm := range []string{infra + "-new-0", infra + "-new-1", infra + "-new-2"} {
			ready, deleted := readyAtDeletion.Load(vm)
			require.True(t, deleted, vm)
			assert.NotContains(t, ready, vm, "a node leaves the cluster before its VM goes")
			assert.Len(t, ready, 5, "only one of the three workers is away at a time")
		}
	})

	s.Step(t, "nodes that were resized by hand stay once the stack file says the same", func(t *testing.T) {
		s.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
			for _, name := range []string{"-new-0", "-new-1", "-new-2"} {
				arm.Get[*arm.VM](cloud, rig.ID(group, armtype.VM, infra+name)).Properties.HardwareProfile.VMSize = "Standard_DS3_v2"
			}
		})
		s.Edit(`workers: [{name: new, replicas: 3, vmSize: Standard_DS3_v2, labels: {c: d}}]`)
		assert.Empty(t, s.WritesDuring(func() { s.Run("up") }))
		s.Run("preview", "--expect-no-changes")
	})

	s.Step(t, "a node that registers again between its drain and its replacement does not block its successor", func(t *testing.T) {
		s.Edit(`workers: [{name: new, replicas: 3, diskSizeGB: 130, labels: {c: d}}]`)
		require.True(t, saboteur.Fail(s, rig.AtPath("/virtualMachines/"+infra+"-new-0")))
		s.Inspect(func(_ *arm.Cloud, world *guest.World) { world.Restart(infra + "-new-0") })
		s.Up()
		s.RequireHealthy("new-0", "new-1", "new-2")
	})

	s.Step(t, "a roll that fails takes no further node, however often it is tried", func(t *testing.T) {
		s.SetMemory(3*28 + 3*14)
		s.Edit(`workers: [{name: new, replicas: 3, vmSize: Standard_DS12_v2, labels: {c: d}}]`)
		for range 2 {
			assert.Contains(t, s.Fail("up", "--skip-preview"), "AllocationFailed")
			assert.Equal(t, rig.Machines("new-1", "new-2"), s.ReadyNodes())
		}
	})

	s.Step(t, "a destroy ignores budgets", func(t *testing.T) {
		forbidEviction(s)
		assert.NotContains(t, strings.Join(s.WritesDuring(func() { s.Destroy() }), " "), ":6443", "a destroy waits on no drain")
		assert.Empty(t, s.Inventory())
	})
}

func TestAPoolOfTheMachineAPI(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, `{dns: {mode: node, publishRecords: true}, workers: [{name: a, replicas: 2, managedBy: machine-api, labels: {x: y1}}]}`)
	s.Up()

	s.Step(t, "the cluster makes the nodes, with their labels", func(t *testing.T) {
		s.RequireHealthy("a-x0000", "a-x0001")
		assert.Equal(t, "y1", rig.Object[corev1.Node](s.Stamp, "nodes/"+infra+"-a-x0001").Labels["x"])
	})

	s.Step(t, "another pool takes its place", func(t *testing.T) {
		s.Edit(`workers: [{name: b, replicas: 1, managedBy: machine-api}]`)
		assert.Contains(t, s.Up(), "monitoring needs two nodes", "a cluster that was installed with pairs keeps them")
		assert.Equal(t, rig.Machines("b-x0000"), rig.Names[*arm.VM](s.Stamp), "the run ends only when the old Machines are gone")
		assert.Contains(t, object(s, "clusteroperators/monitoring"), "1 of the 2 pods of prometheus-k8s have no node")
	})

	s.Step(t, "without the last pool, the masters take the pods", func(t *testing.T) {
		s.Edit(`workers: null`)
		assert.Contains(t, s.Up(), "the masters become schedulable")
		s.RequireHealthy()
		s.Destroy()
		assert.Empty(t, s.Inventory())
	})
}

func TestRotationAndUpgrade(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Release: "4.18.3"}, oneWorker)
	rotate := func(secret string) {
		p := s.Principal(emulator.ClientID)
		p.Secret = secret
		s.SetPrincipal(emulator.ClientID, p)
	}
	s.Edit(`credentials: {clientSecret: ` + s.Getenv("ARM_CLIENT_SECRET") + `}`)
	s.Up()
	vms := vmIDs(s)
	newCA := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("next CA"), Lifetime: time.Hour})
	bothCAs := rig.WriteFile(t, "both.pem", s.Config().CABundle+string(newCA.Cert))

	s.Step(t, "an expired secret, the CA, the SSH key and the pull secret change in place", func(t *testing.T) {
		rotate("second")
		assert.Contains(t, object(s, "clusteroperators/ingress"), "Invalid client secret", "the old secret has expired")
		s.Edit(`
credentials: {clientSecret: second}
stamp: {caBundleFile: "` + bothCAs + `"}
cluster: {sshKey: "` + ed25519Key + `", pullSecretFile: null, pullSecret: '{"auths":{"new":{"auth":"YTpi"}}}'}`)
		s.Run("up")
		s.RequireHealthy("worker-0")
		assert.Contains(t, object(s, "machineconfigs/99-master-ssh"), ed25519Key)
		requireRolledOut(t, s.Stamp)
		assert.Contains(t, rig.Object[corev1.ConfigMap](s.Stamp, "configmaps/openshift-config/user-ca-bundle").Data["ca-bundle.crt"], string(newCA.Cert))
		assert.Contains(t, string(rig.Object[corev1.Secret](s.Stamp, "secrets/openshift-config/pull-secret").Data[".dockerconfigjson"]), `"new"`)
	})

	s.Step(t, "a secret from the environment rotates during an upgrade", func(t *testing.T) {
		s.Edit(`credentials: null`)
		s.Env = append(s.Env, "ARM_CLIENT_SECRET=second")
		s.Up()
		rotate("third")
		s.Env = append(s.Env, "ARM_CLIENT_SECRET=third")
		s.Edit(`cluster: {version: 4.19.0, channel: stable-4.19, acknowledge: [` + gateOf418 + `]}`)
		assert.Contains(t, s.Up(), "the load balancers stay Basic")
		s.RequireHealthy("worker-0")
		assert.Equal(t, []string{emulator.ClientID + ":third"}, operatorLogins(s))
		requireRelease(t, s.Stamp, "4.19.0")
		assert.Equal(t, vms, vmIDs(s))
	})

	s.Step(t, "a downgrade is refused", func(t *testing.T) {
		s.Edit(`cluster: {version: 4.18.4}`)
		assert.Contains(t, s.Fail("preview"), "cannot be downgraded")
	})

	s.Step(t, "a destroy takes a new secret from the program", func(t *testing.T) {
		rotate("fourth")
		s.Edit(`{credentials: {clientSecret: fourth}, cluster: {version: null}}`)
		assert.Contains(t, s.Fail("destroy", "--skip-preview"), "add --run-program")
		s.Destroy("--run-program")
		assert.Empty(t, s.Inventory())
	})
}

func TestTheControlPlaneIsGuardedAndDriftRepaired(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, "")
	s.Up()

	s.Step(t, "what would take the masters is refused without a write", func(t *testing.T) {
		assert.Empty(t, s.WritesDuring(func() {
			s.Edit(`{controlPlane: {diskSizeGB: 256}, cluster: {baseDomain: other.test}}`)
			assert.Regexp(t, `(?s)cluster.baseDomain: is "other.test".*controlPlane.diskSizeGB: is "256"`, s.Fail("preview"))
			s.Edit(`{controlPlane: null, cluster: {baseDomain: example.test}, stamp: {armEndpoint: management.west.stamp.test}}`)
			assert.Contains(t, s.Fail("preview"), "a cluster cannot move")
			s.Edit(`stamp: {armEndpoint: management.east.stamp.test}`)
			assert.Contains(t, s.Fail("up", "--skip-preview", "--replace", "**VirtualMachine::*-master-0"), "a master of a live cluster")
			assert.Contains(t, s.Fail("up", "--skip-preview", "--replace", "**InstallAssets::*"), "refusing to regenerate")
		}))
	})

	s.Step(t, "a deleted record, worker and rules are made again", func(t *testing.T) {
		s.Remove(rig.ID(group, arm.TypeZone, "demo.example.test/A/api"))
		s.Remove(rig.ID(group, arm.TypeVM, infra+"-worker-1"))
		lb, nsg := rig.Named[*arm.Balancer](s.Stamp, infra+"-internal"), rig.Named[*arm.NSG](s.Stamp, infra+"-nsg")
		lb.Properties.Rules, nsg.Properties.SecurityRules = lb.Properties.Rules[:1], nsg.Properties.SecurityRules[1:]
		s.Seed(lb.ID, lb)
		s.Seed(nsg.ID, nsg)
		assert.Contains(t, s.Run("refresh", "--skip-preview"), "3 deleted")
		s.Up()
		s.RequireHealthy("worker-0", "worker-1")
		assert.Len(t, rig.Named[*arm.NSG](s.Stamp, infra+"-nsg").Properties.SecurityRules, 2)
	})

	s.Step(t, "a lost master is made again only when asked", func(t *testing.T) {
		s.Remove(rig.ID(group, arm.TypeVM, infra+"-master-1"))
		assert.Contains(t, s.Fail("up", "--skip-preview", "--refresh"), `"A lost master"`)
		s.Edit(`controlPlane: {rebuild: [1]}`)
		s.Up()
		s.Edit(`controlPlane: null`)
		s.Up()
		s.RequireMastersAtWork()
		s.RequireHealthy("worker-0", "worker-1")
	})
}

func TestVMsAreStartedInBatches(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{}, `{workers: null, stamp: {vmBatch: {size: 2, pause: 2s}}}`)
	assert.Contains(t, s.Up(), "waiting for a place in the next batch of 2 VMs")
	s.RequireHealthy()
}
