package graph

import (
	"encoding/json"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// withNoArgs calls a constructor with the zero value of its Args.
func withNoArgs[A, R any](constructor func(*pulumi.Context, string, A, ...pulumi.ResourceOption) (R, error)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		var zero A
		_, err := constructor(ctx, "name", zero)
		return err
	}
}

func TestEmptyArgsAreRefusedByNameBeforeAnythingIsRegistered(t *testing.T) {
	for name, tc := range map[string]struct {
		program pulumi.RunFunc
		field   string
	}{
		"ApiLoadBalancers":        {program: withNoArgs(components.NewApiLoadBalancers), field: "SubnetID"},
		"AvailabilitySets":        {program: withNoArgs(components.NewAvailabilitySets), field: "InfraID"},
		"Bootstrap":               {program: withNoArgs(components.NewBootstrap), field: "Storage"},
		"BootstrapComplete":       {program: withNoArgs(components.NewBootstrapComplete), field: "API.Kubeconfig"},
		"Cluster":                 {program: withNoArgs(components.NewCluster), field: "Stamp.ARMEndpoint"},
		"ClusterReady":            {program: withNoArgs(components.NewClusterReady), field: "API.Address"},
		"ClusterSettings":         {program: withNoArgs(components.NewClusterSettings), field: "API.Domain"},
		"ConfigServerCertificate": {program: withNoArgs(components.NewConfigServerCertificate), field: "Assets"},
		"ControlPlane":            {program: withNoArgs(components.NewControlPlane), field: "Ignition"},
		"Identity":                {program: withNoArgs(components.NewIdentity), field: "BaseDomain"},
		"InfraPlacement":          {program: withNoArgs(components.NewInfraPlacement), field: "API.Kubeconfig"},
		"InstallAssets":           {program: withNoArgs(components.NewInstallAssets), field: "Topology.Name"},
		"JoinConfig":              {program: withNoArgs(components.NewJoinConfig), field: "Installed"},
		"Network":                 {program: withNoArgs(components.NewNetwork), field: "ResourceGroup"},
		"Preflight":               {program: withNoArgs(components.NewPreflight), field: "InfraID"},
		"Providers":               {program: withNoArgs(components.NewProviders), field: "Region"},
		"PublicDns":               {program: withNoArgs(components.NewPublicDns), field: "Domain"},
		"RegistryStorage":         {program: withNoArgs(components.NewRegistryStorage), field: "InfraID"},
		"ResourceGroup":           {program: withNoArgs(components.NewResourceGroup), field: "ResourceGroup"},
		"RhcosImage":              {program: withNoArgs(components.NewRhcosImage), field: "Image.Source"},
		"StorageAccount":          {program: withNoArgs(components.NewStorageAccount), field: "ResourceGroup"},
		"Sweeper":                 {program: withNoArgs(components.NewSweeper), field: "InfraID"},
		"WorkerPool":              {program: withNoArgs(components.NewWorkerPool), field: "Pool.Name"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGraph(t)
			require.ErrorContains(t, g.run(tc.program), tc.field+": is required")
			assert.Empty(t, g.resources)
		})
	}
}

func leastArgs() components.ClusterArgs {
	return components.ClusterArgs{
		Name:       "demo",
		BaseDomain: "example.test",
		Stamp:      components.StampArgs{ARMEndpoint: "https://management.east.stamp.test", Region: "east"},
		PullSecret: pulumi.String("{}"),
	}
}

func (g *graph) newCluster(args components.ClusterArgs) error {
	return g.run(func(ctx *pulumi.Context) error {
		_, err := components.NewCluster(ctx, "cluster", args)
		return err
	})
}

func TestAClusterFromTheLeastArgsIsThatOfTheLeastStackFile(t *testing.T) {
	args := leastArgs()
	args.Workers = []components.Workers{{Pool: spec.Pool{Name: "worker", Replicas: 2}}}
	args.PullSecret = pulumi.String(`{"auths":{"r":{"auth":"YTpi"}}}`)
	args.Stamp.ClientID = "client"
	args.Stamp.ClientSecret = "hunter2"
	library := newGraph(t)
	require.NoError(t, library.newCluster(args))
	stack := declare(t, "Standard", "")

	require.Len(t, library.resources, len(stack.resources))
	for _, name := range []string{"Identity cluster", "VirtualMachine c1-master-0", "VirtualMachine c1-worker-1", "Node c1-worker-1", "ClusterReady c1"} {
		assert.Equal(t, stack.get(name).Inputs, library.get(name).Inputs, name)
	}
	assert.True(t, library.get("InstallAssets c1").input("settings.pullSecret").IsSecret())
}

func TestEveryMistakeInAClustersArgsIsNamedAtOnce(t *testing.T) {
	args := leastArgs()
	args.Timeouts.Node = "30"
	args.Network.PodCIDR = "10.128.0.0"
	args.Masters.Pool.Replicas = 5
	args.Workers = []components.Workers{{Pool: spec.Pool{Name: "a"}}, {Pool: spec.Pool{Name: "a"}, Taints: []spec.Taint{{Key: "k"}}}}
	g := newGraph(t)
	err := g.newCluster(args)
	for _, field := range []string{"Timeouts.Node", "Network.PodCIDR", "Masters.Pool.Replicas", "Workers[1].Pool.Name", "Workers[1].Taints[0].Effect"} {
		require.ErrorContains(t, err, field+": ")
	}
	assert.Empty(t, g.resources)
}

func TestAProgramsOwnPoolRollsAfterTheClustersAndGoesWithIt(t *testing.T) {
	args := leastArgs()
	args.Workers = []components.Workers{{Pool: spec.Pool{Name: "worker", Replicas: 2}}}
	g := newGraph(t)
	g.outdated = []string{"c1-worker-0", "c1-worker-1", "c1-own-0"}
	require.NoError(t, g.run(func(ctx *pulumi.Context) error {
		cluster, err := components.NewCluster(ctx, "cluster", args)
		if err != nil {
			return err
		}
		_, err = cluster.NewWorkerPool(ctx, components.Workers{Pool: spec.Pool{Name: "worker"}})
		assert.ErrorContains(t, err, "which the cluster uses already")
		_, err = cluster.NewWorkerPool(ctx, components.Workers{Pool: spec.Pool{Name: "own", Replicas: 1}})
		return err
	}))
	assert.True(t, g.waitsFor("VirtualMachine c1-worker-1", "Node c1-worker-0"))
	assert.True(t, g.waitsFor("VirtualMachine c1-own-0", "Node c1-worker-1"))
	assert.Equal(t, "Sweeper c1-leftovers", g.deletedWith("VirtualMachine c1-own-0"))
}

func TestEveryKindOfMachineFollowsFromItsPool(t *testing.T) {
	g := declare(t, "Standard", `
controlPlane: {vmSize: Standard_DS13_v2}
workers:
- {name: ours, vmSize: Standard_F8s_v2, diskSizeGB: 200, diskType: Standard_LRS}
- {name: theirs, vmSize: Standard_F8s_v2, diskSizeGB: 200, diskType: Standard_LRS, managedBy: machine-api}`)
	assert.Equal(t, "Standard_DS13_v2", g.get("VirtualMachine c1-master-0").text("hardwareProfile.vmSize"))
	assert.Equal(t, "Standard_DS13_v2", g.get("Bootstrap c1-bootstrap").text("vm.hardwareProfile.vmSize"))

	var theirs machinev1.AzureMachineProviderSpec
	require.NoError(t, json.Unmarshal([]byte(g.get("MachineSet c1-theirs").text("providerSpec")), &theirs))
	ours := g.get("VirtualMachine c1-ours-0")
	assert.Equal(t, "Standard_F8s_v2", theirs.VMSize)
	assert.Equal(t, ours.text("hardwareProfile.vmSize"), theirs.VMSize)
	assert.Equal(t, ours.text("storageProfile.osDisk.managedDisk.storageAccountType"), theirs.OSDisk.ManagedDisk.StorageAccountType)
	assert.InDelta(t, ours.input("storageProfile.osDisk.diskSizeGB").NumberValue(), theirs.OSDisk.DiskSizeGB, 0)
}
