package installer

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// The part of install-config.yaml that we write. The installer only warns of
// an unknown field, so a misspelling here would be silent.
type (
	installConfig struct {
		APIVersion      string        `json:"apiVersion"`
		Metadata        named         `json:"metadata"`
		BaseDomain      string        `json:"baseDomain"`
		CredentialsMode string        `json:"credentialsMode"`
		ControlPlane    machinePool   `json:"controlPlane"`
		Compute         []machinePool `json:"compute"`
		Networking      networking    `json:"networking"`
		Platform        on[platform]  `json:"platform"`
		FIPS            bool          `json:"fips,omitempty"`
		PullSecret      string        `json:"pullSecret"`
		SSHKey          string        `json:"sshKey"`
		TrustBundle     string        `json:"additionalTrustBundle,omitempty"`
		TrustPolicy     string        `json:"additionalTrustBundlePolicy,omitempty"`
		Publish         string        `json:"publish,omitempty"`
		Proxy           proxy         `json:"proxy,omitzero"`
		Mirrors         []spec.Mirror `json:"imageDigestSources,omitempty"`
		Capabilities    capabilities  `json:"capabilities,omitzero"`
	}
	proxy struct {
		HTTP    string `json:"httpProxy,omitempty"`
		HTTPS   string `json:"httpsProxy,omitempty"`
		NoProxy string `json:"noProxy"`
	}
	capabilities struct {
		Baseline   string   `json:"baselineCapabilitySet"`
		Additional []string `json:"additionalEnabledCapabilities"`
	}
	named struct {
		Name string `json:"name"`
	}
	on[T any] struct {
		Azure T `json:"azure"`
	}
	machinePool struct {
		Name     string      `json:"name"`
		Replicas int         `json:"replicas"`
		Platform on[machine] `json:"platform"`
	}
	machine struct {
		Type   string `json:"type"`
		OSDisk osDisk `json:"osDisk"`
	}
	osDisk struct {
		SizeGB int    `json:"diskSizeGB"`
		Type   string `json:"diskType"`
	}
	networking struct {
		NetworkType    string    `json:"networkType"`
		MachineNetwork []network `json:"machineNetwork"`
		ClusterNetwork []network `json:"clusterNetwork"`
		ServiceNetwork []string  `json:"serviceNetwork"`
	}
	network struct {
		CIDR       string `json:"cidr"`
		HostPrefix int    `json:"hostPrefix,omitempty"`
	}
	platform struct {
		CloudName       string `json:"cloudName"`
		ARMEndpoint     string `json:"armEndpoint"`
		Region          string `json:"region"`
		ResourceGroup   string `json:"resourceGroupName"`
		BaseDomainGroup string `json:"baseDomainResourceGroupName"`
		NetworkGroup    string `json:"networkResourceGroupName,omitempty"`
		VirtualNetwork  string `json:"virtualNetwork,omitempty"`
		MasterSubnet    string `json:"controlPlaneSubnet,omitempty"`
		WorkerSubnet    string `json:"computeSubnet,omitempty"`
	}
)

func (r Request) installConfig() ([]byte, error) {
	t := r.Topology
	// The installer knows one worker pool. It needs the true count, which
	// decides the topology and whether masters run workloads.
	workers := t.ControlPlane
	if len(t.Workers) > 0 {
		workers = t.Workers[0]
	}
	workers.Replicas = t.WorkerCount()

	config := installConfig{
		APIVersion:      "v1",
		Metadata:        named{Name: t.Name},
		BaseDomain:      t.BaseDomain,
		CredentialsMode: "Manual",
		ControlPlane:    newMachinePool(names.Master, t.ControlPlane),
		Compute:         []machinePool{newMachinePool(names.Worker, workers)},
		Networking: networking{
			NetworkType:    "OVNKubernetes",
			MachineNetwork: []network{{CIDR: t.MachineCIDR}},
			ClusterNetwork: []network{{CIDR: t.PodCIDR, HostPrefix: 23}},
			ServiceNetwork: []string{t.ServiceCIDR},
		},
		Platform: on[platform]{Azure: platform{
			CloudName:     "AzureStackCloud",
			ARMEndpoint:   r.Stamp.ARMEndpoint,
			Region:        r.Stamp.Region,
			ResourceGroup: r.ResourceGroup,
			// Required, but used only for the zone ID that we replace.
			BaseDomainGroup: r.ResourceGroup,
			NetworkGroup:    t.Network.ResourceGroup,
			VirtualNetwork:  t.Network.VirtualNetwork,
			MasterSubnet:    t.Network.MasterSubnet,
			WorkerSubnet:    t.Network.WorkerSubnet,
		}},
		FIPS:       t.FIPS,
		PullSecret: r.PullSecret,
		SSHKey:     strings.TrimSpace(r.SSHKey),
		Proxy:      proxy{HTTP: r.Proxy.HTTPProxy, HTTPS: r.Proxy.HTTPSProxy, NoProxy: r.NoProxy()},
		Mirrors:    r.Mirrors,
	}
	if t.Internal {
		config.Publish = "Internal"
	}
	if len(t.Capabilities) > 0 {
		config.Capabilities = capabilities{Baseline: "None", Additional: t.Capabilities}
	}
	if r.ZoneID != "" {
		config.Platform.Azure.BaseDomainGroup = armid.GroupOf(r.ZoneID).Name()
	}
	if r.Trusted() != "" {
		// By default the cluster trusts the bundle only when it has a proxy.
		config.TrustBundle, config.TrustPolicy = r.Trusted(), "Always"
	}
	return yaml.Marshal(config)
}

func newMachinePool(name string, pool spec.Pool) machinePool {
	return machinePool{
		Name:     name,
		Replicas: pool.Replicas,
		Platform: on[machine]{Azure: machine{Type: pool.VMSize, OSDisk: osDisk{SizeGB: pool.DiskSizeGB, Type: pool.DiskType}}},
	}
}
