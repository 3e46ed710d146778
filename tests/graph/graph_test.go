package graph

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachComponentHasItsChildren(t *testing.T) {
	g := declare(t, "Standard", "")
	for component, children := range map[string][]string{
		"Network c1": {"NetworkSecurityGroup c1-nsg", "VirtualNetwork c1-vnet", "Subnet c1-master-subnet", "Subnet c1-worker-subnet"},
		"ApiLoadBalancers c1": {
			"PublicIPAddress c1-master-pip", "PublicIPAddress c1-outbound-pip", "LoadBalancer c1", "LoadBalancer c1-internal", "SecurityRule c1-apiserver_in",
		},
		"PublicDns c1":        {"Zone c1-zone", "RecordSet c1-api", "RecordSet c1-api-int"},
		"RhcosImage c1":       {"VhdUpload c1-vhd", "Image c1"},
		"AvailabilitySets c1": {"AvailabilitySet c1_control-plane-as", "AvailabilitySet c1_worker-as"},
		"ControlPlane c1": {
			"MasterMaintenance c1",
			"VirtualMachine c1-master-0", "VirtualMachine c1-master-1", "VirtualMachine c1-master-2",
			"NetworkInterface c1-master-0-nic", "NetworkInterface c1-master-1-nic", "NetworkInterface c1-master-2-nic",
		},
		"WorkerPool c1-worker": {
			"VirtualMachine c1-worker-0", "VirtualMachine c1-worker-1", "Node c1-worker-0", "Node c1-worker-1",
			"NetworkInterface c1-worker-0-nic", "NetworkInterface c1-worker-1-nic",
		},
	} {
		kind, _, _ := strings.Cut(component, " ")
		assert.Equal(t, "openshift-azurestack:index:"+kind, g.get(component).TypeToken)
		assert.ElementsMatch(t, children, g.children(component), component)
	}
}

func TestEveryResourceHasAnExplicitProviderAndItsOwner(t *testing.T) {
	for name, d := range declare(t, "Standard", "").resources {
		pkg, _, _ := strings.Cut(d.TypeToken, ":")
		if !d.Custom || pkg == "pulumi" {
			continue
		}
		assert.Contains(t, d.Provider, "$pulumi:providers:"+pkg+"::cluster::", name)
		if kind, _, _ := strings.Cut(name, " "); pkg == "azure-native" && kind != "Subnet" && kind != "SecurityRule" {
			tags := map[bool]string{true: "metadata", false: "tags"}[kind == "RecordSet"]
			assert.Equal(t, "owner", d.text(tags+".openshift_azurestack_owner"), name)
			assert.Equal(t, "owned", d.text(tags+`["kubernetes.io_cluster.c1"]`), name)
		}
	}
}

func TestTheInstallRunsInOrder(t *testing.T) {
	g := declare(t, "Standard", "")
	for _, chain := range [][]string{
		{"Identity cluster", "Preflight cluster", "Sweeper c1-leftovers", "ResourceGroup c1-rg", "StorageAccount c1sa", "VhdUpload c1-vhd", "Image c1", "Bootstrap c1-bootstrap"},
		{"Subnet c1-master-subnet", "LoadBalancer c1-internal", "RecordSet c1-api-int", "Sweeper c1-machines", "Bootstrap c1-bootstrap"},
		{"LoadBalancer c1", "InstallAssets c1", "Bootstrap c1-bootstrap", "VirtualMachine c1-master-2", "BootstrapComplete c1-bootstrap"},
		{"BootstrapComplete c1-bootstrap", "VirtualMachine c1-worker-1", "Node c1-worker-1", "ClusterReady c1"},
		{"SecurityRule c1-apiserver_in", "Sweeper c1-machines"},
		{"Subnet c1-worker-subnet", "Sweeper c1-machines"},
	} {
		for i := 1; i < len(chain); i++ {
			assert.True(t, g.waitsFor(chain[i], chain[i-1]), "%s waits for %s", chain[i], chain[i-1])
		}
	}
	assert.False(t, g.waitsFor("InstallAssets c1", "VhdUpload c1-vhd"))
	assert.False(t, g.waitsFor("VhdUpload c1-vhd", "VirtualNetwork c1-vnet"))
	assert.False(t, g.waitsFor("VirtualMachine c1-worker-1", "Node c1-worker-0"), "new workers come up side by side")
}

func TestSecretsAreMarked(t *testing.T) {
	g := declare(t, "Standard", "")
	for name, path := range map[string]string{
		"azure-native cluster":           "clientSecret",
		"openshift cluster":              "clientSecret",
		"InstallAssets c1":               "settings.pullSecret",
		"Bootstrap c1-bootstrap":         "ignition",
		"VirtualMachine c1-master-0":     "osProfile.customData",
		"BootstrapComplete c1-bootstrap": "api.kubeconfig",
		"Node c1-worker-0":               "api.kubeconfig",
	} {
		assert.True(t, g.get(name).input(path).IsSecret(), "%s of %s", path, name)
	}
	assert.Subset(t, g.get("InstallAssets c1").RegisterRPC.GetAdditionalSecretOutputs(),
		[]string{"bootstrapIgnition", "kubeconfig", "kubeadminPassword", "rootCaKey"})
	assert.Contains(t, g.get("ClusterReady c1").RegisterRPC.GetAdditionalSecretOutputs(), "kubeconfig")
	assert.Contains(t, g.get("PrivateKey c1-ssh").RegisterRPC.GetAdditionalSecretOutputs(), "privateKeyOpenssh")
}

func TestTheLayoutFollowsTheSKU(t *testing.T) {
	for sku, want := range map[string]struct {
		probe, workerSet        string
		outbound                []string
		masterPools, workerPool []string
	}{
		"Basic": {probe: "Tcp", workerSet: "/c1-cluster", outbound: nil, masterPools: []string{"/c1/backendAddressPools/c1"}, workerPool: []string{"/c1/backendAddressPools/c1"}},
		"Standard": {
			probe: "Https", workerSet: "/c1_worker-as", outbound: []string{"OutboundNATAllProtocols"},
			masterPools: []string{"/c1/backendAddressPools/c1", "/c1/backendAddressPools/c1-outbound"}, workerPool: []string{"/c1/backendAddressPools/c1-outbound"},
		},
	} {
		t.Run(sku, func(t *testing.T) {
			g := declare(t, sku, "")
			public, internal := g.get("LoadBalancer c1"), g.get("LoadBalancer c1-internal")
			for _, d := range []declared{public, internal, g.get("PublicIPAddress c1-master-pip")} {
				assert.Equal(t, sku, d.text("sku.name"))
			}
			assert.Equal(t, sku, g.get("InstallAssets c1").text("topology.loadBalancerSku"))
			assert.Equal(t, []string{"api-public"}, public.column("loadBalancingRules", "name"))
			assert.Equal(t, []string{want.probe, want.probe}, internal.column("probes", "protocol"))
			assert.Equal(t, want.outbound, public.column("outboundRules", "name"))
			const pools = "ipConfigurations[0].loadBalancerBackendAddressPools"
			assert.Equal(t, append(want.masterPools, "/c1-internal/backendAddressPools/c1-internal"), g.get("NetworkInterface c1-master-0-nic").column(pools, "id"))
			assert.Equal(t, want.workerPool, g.get("NetworkInterface c1-worker-0-nic").column(pools, "id"))
			assert.Equal(t, want.workerSet, g.get("VirtualMachine c1-worker-0").text("availabilitySet.id"))
		})
	}
}

func TestAMachineHasTheNamesThatTheClusterLooksFor(t *testing.T) {
	g := declare(t, "Standard", "")
	vm := g.get("VirtualMachine c1-master-1")
	assert.Equal(t, "c1-master-1", vm.text("vmName"))
	assert.Equal(t, "c1-master-1", vm.text("osProfile.computerName"))
	assert.Equal(t, "c1-master-1_OSDisk", vm.text("storageProfile.osDisk.name"))
	assert.Equal(t, "Premium_LRS", vm.text("storageProfile.osDisk.managedDisk.storageAccountType"))
	assert.Equal(t, "c1-master-1-nic", g.get("NetworkInterface c1-master-1-nic").text("networkInterfaceName"))
	assert.Subset(t, vm.RegisterRPC.GetIgnoreChanges(), []string{"storageProfile.imageReference"})
	assert.Equal(t, "V1", g.get("Image c1").text("hyperVGeneration"))
	assert.Equal(t, "uploaded", g.get("Image c1").text("storageProfile.osDisk.blobUri"))
	assert.Equal(t, "10.0.128.0/17", g.get("Subnet c1-worker-subnet").text("addressPrefix"))
}

func TestAnExistingZoneGetsRecordsOnly(t *testing.T) {
	g := declare(t, "Standard", "dns: {zoneResourceGroup: dns}")
	assert.ElementsMatch(t, []string{"RecordSet c1-api", "RecordSet c1-api-int"}, g.children("PublicDns c1"))
	record := g.get("RecordSet c1-api-int")
	assert.Equal(t, "api-int.demo", record.text("relativeRecordSetName"))
	assert.Equal(t, "10.0.0.4", record.text("aRecords[0].ipv4Address"))
	assert.Equal(t, "ip-of-c1-master-pip", g.get("RecordSet c1-api").text("aRecords[0].ipv4Address"))
	assert.Equal(t, "/subscriptions/sub/resourceGroups/dns/providers/Microsoft.Network/dnszones/example.test", g.get("InstallAssets c1").text("settings.zoneId"))
}

func TestALimitedAPIStillAdmitsTheClustersOwnEgress(t *testing.T) {
	g := declare(t, "Standard", "network: {apiAllowedCidrs: [192.0.2.0/24]}")
	var sources []string
	for _, rule := range []string{"", "_1", "_2"} {
		sources = append(sources, g.get("SecurityRule c1-apiserver_in"+rule).text("sourceAddressPrefix"))
	}
	assert.Equal(t, []string{"ip-of-c1-master-pip", "ip-of-c1-outbound-pip", "192.0.2.0/24"}, sources)
}
