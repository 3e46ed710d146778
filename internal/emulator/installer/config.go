package installer

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"

	"sigs.k8s.io/yaml"
)

// config is install-config.yaml, as far as a stamp allows it.
type config struct {
	APIVersion                  string
	Metadata                    struct{ Name string }
	BaseDomain                  string
	CredentialsMode             string
	Publish                     string
	FIPS                        bool
	PullSecret, SSHKey          string
	AdditionalTrustBundle       string
	AdditionalTrustBundlePolicy string
	Proxy                       *struct{ HTTPProxy, HTTPSProxy, NoProxy string }
	ImageDigestSources          []struct {
		Source  string   `json:"source"`
		Mirrors []string `json:"mirrors"`
	}
	Capabilities *struct {
		BaselineCapabilitySet         string
		AdditionalEnabledCapabilities []string
	}
	ControlPlane pool
	Compute      []pool
	Networking   struct {
		NetworkType                    string
		MachineNetwork, ClusterNetwork []network
		ServiceNetwork                 []netip.Prefix
	}
	Platform struct{ Azure platform }
}

type network struct {
	CIDR       netip.Prefix
	HostPrefix int
}

type platform struct {
	CloudName, ARMEndpoint, Region, ResourceGroupName, BaseDomainResourceGroupName, OutboundType string
	VirtualNetwork, NetworkResourceGroupName, ControlPlaneSubnet, ComputeSubnet                  string

	UserTags map[string]string
}

type pool struct {
	Name     string
	Replicas *int
	Platform struct {
		Azure struct {
			Type   string
			OSDisk struct {
				DiskSizeGB int
				DiskType   string
			}
		}
	}
}

func (p *pool) setDefaults(size string) {
	azure := &p.Platform.Azure
	p.Replicas = cmp.Or(p.Replicas, new(3))
	azure.Type = cmp.Or(azure.Type, size)
	azure.OSDisk.DiskSizeGB = cmp.Or(azure.OSDisk.DiskSizeGB, 128)
	azure.OSDisk.DiskType = cmp.Or(azure.OSDisk.DiskType, "Premium_LRS")
}

// setDefaults follows openshift/installer, pkg/types/defaults/installconfig.go.
func (c *config) setDefaults() {
	if len(c.Compute) == 0 {
		c.Compute = []pool{{Name: "worker"}}
	}
	c.ControlPlane.setDefaults("Standard_DS4_v2")
	for i := range c.Compute {
		c.Compute[i].setDefaults("Standard_DS3_v2")
	}
	n := &c.Networking
	if len(n.MachineNetwork) == 0 {
		n.MachineNetwork = []network{{CIDR: netip.MustParsePrefix("10.0.0.0/16")}}
	}
	if len(n.ClusterNetwork) == 0 {
		n.ClusterNetwork = []network{{CIDR: netip.MustParsePrefix("10.128.0.0/14"), HostPrefix: 23}}
	}
	if len(n.ServiceNetwork) == 0 {
		n.ServiceNetwork = []netip.Prefix{netip.MustParsePrefix("172.30.0.0/16")}
	}
}

// parseConfig makes the checks that need no stamp. As in the real one, an unknown field is only a warning.
func parseConfig(data []byte, release string) (c config, _ error) {
	if err := yaml.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("failed to unmarshal install-config.yaml: %w", err)
	}
	if err := yaml.UnmarshalStrict(data, &config{}); err != nil {
		fmt.Fprintf(os.Stderr, "level=warning msg=failed to parse first occurrence of unknown field: %v\n", err)
	}
	c.setDefaults()
	if err := validate(c, release); err != nil {
		return c, fmt.Errorf(`invalid "install-config.yaml" file: %w`, err)
	}
	return c, nil
}
