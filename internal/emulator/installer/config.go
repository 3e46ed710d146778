package installer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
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
	p.Replicas, azure.Type = cmp.Or(p.Replicas, new(3)), cmp.Or(azure.Type, size)
	azure.OSDisk.DiskSizeGB, azure.OSDisk.DiskType = cmp.Or(azure.OSDisk.DiskSizeGB, 128), cmp.Or(azure.OSDisk.DiskType, "Premium_LRS")
}

func parseConfig(data []byte) (c config, _ error) {
	if err := yaml.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("failed to unmarshal install-config.yaml: %w", err)
	}
	if err := yaml.UnmarshalStrict(data, &config{}); err != nil {
		fmt.Fprintf(os.Stderr, "level=warning msg=failed to parse first occurrence of unknown field: %v\n", err)
	}
	if len(c.Compute) == 0 {
		c.Compute = []pool{{Name: "worker"}}
	}
	c.ControlPlane.setDefaults("Standard_DS4_v2")
	c.Compute[0].setDefaults("Standard_DS3_v2")
	n := &c.Networking
	n.MachineNetwork = append(n.MachineNetwork, network{CIDR: netip.MustParsePrefix("10.0.0.0/16")})[:1]
	n.ClusterNetwork = append(n.ClusterNetwork, network{netip.MustParsePrefix("10.128.0.0/14"), 23})[:1]
	n.ServiceNetwork = append(n.ServiceNetwork, netip.MustParsePrefix("172.30.0.0/16"))[:1]
	return c, c.validate()
}

var clusterName = regexp.MustCompile(`^[a-z]([-a-z0-9.]*[a-z0-9])?$`)

func (c config) validate() error {
	azure, n := c.Platform.Azure, c.Networking
	machines, pods, services := n.MachineNetwork[0].CIDR, n.ClusterNetwork[0].CIDR, n.ServiceNetwork[0]
	supplied := []string{azure.VirtualNetwork, azure.NetworkResourceGroupName, azure.ControlPlaneSubnet, azure.ComputeSubnet}
	var pullSecret struct{ Auths map[string]json.RawMessage }
	key, _, _, _, keyErr := ssh.ParseAuthorizedKey([]byte(c.SSHKey))
	outOfRange := func(p pool) bool {
		return p.Platform.Azure.OSDisk.DiskSizeGB < 128 || p.Platform.Azure.OSDisk.DiskSizeGB > 1023
	}

	lacks := func(capability string) bool {
		return c.Capabilities != nil && c.Capabilities.BaselineCapabilitySet == "None" && !slices.Contains(c.Capabilities.AdditionalEnabledCapabilities, capability)
	}

	var faults []string
	for fault, broken := range map[string]bool{
		"apiVersion: must be v1":                                    c.APIVersion != "v1",
		"metadata.name: must start with a lower-case letter":        !clusterName.MatchString(c.Metadata.Name),
		"capabilities: a required one is off":                       lacks("Ingress") || lacks("CloudCredential") || lacks("CloudControllerManager"),
		"baseDomain: Required value":                                c.BaseDomain == "",
		"credentialsMode: only Manual is supported":                 cmp.Or(c.CredentialsMode, "Manual") != "Manual",
		"pullSecret: auths required":                                json.Unmarshal([]byte(c.PullSecret), &pullSecret) != nil || len(pullSecret.Auths) == 0,
		"sshKey: no key found":                                      c.SSHKey != "" && keyErr != nil,
		"sshKey: ed25519 is unavailable when FIPS is enabled":       c.FIPS && keyErr == nil && key.Type() == ssh.KeyAlgoED25519,
		"networking: IPv6 is not supported":                         !machines.Addr().Is4() || !pods.Addr().Is4() || !services.Addr().Is4(),
		"networking: networks must not overlap":                     machines.Overlaps(pods) || machines.Overlaps(services) || pods.Overlaps(services),
		"controlPlane: diskType Standard_LRS is not compatible":     c.ControlPlane.Platform.Azure.OSDisk.DiskType != "Premium_LRS",
		"osDisk.diskSizeGB: must be between 128 and 1023":           outOfRange(c.ControlPlane) || outOfRange(c.Compute[0]),
		"compute: one pool, named worker":                           len(c.Compute) != 1 || c.Compute[0].Name != "worker",
		"platform.azure.cloudName: must be AzureStackCloud":         azure.CloudName != "AzureStackCloud",
		"platform.azure: armEndpoint and region are required":       azure.ARMEndpoint == "" || azure.Region == "",
		"platform.azure.baseDomainResourceGroupName: is required":   azure.BaseDomainResourceGroupName == "" && c.Publish != "Internal",
		"platform.azure.outboundType: only Loadbalancer":            cmp.Or(azure.OutboundType, "Loadbalancer") != "Loadbalancer",
		"platform.azure.userTags: not supported on Azure Stack":     len(azure.UserTags) > 0,
		"platform.azure: a supplied network needs all its settings": cmp.Or(supplied...) != "" && slices.Contains(supplied, ""),
	} {
		if broken {
			faults = append(faults, fault)
		}
	}
	if slices.Sort(faults); len(faults) > 0 {
		return errors.New(`invalid "install-config.yaml" file: ` + strings.Join(faults, ", "))
	}
	return nil
}
