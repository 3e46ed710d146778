package stacks

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

func identityArgs(cfg *config.Config) components.IdentityArgs {
	args := components.IdentityArgs{
		Name:                     cfg.Cluster.Name,
		BaseDomain:               cfg.Cluster.BaseDomain,
		InfraID:                  cfg.Cluster.InfraID,
		ResourceGroup:            cfg.Cluster.ResourceGroup,
		LoadBalancerSKU:          cfg.Network.LoadBalancerSKU,
		NodeDNS:                  cfg.DNS.Mode == config.DNSNode,
		Installer:                cfg.Cluster.Installer,
		Image:                    components.Image(cfg.Image),
		Resolvers:                spec.Resolvers(cfg.Network.DNSServers),
		ControlPlaneFaultDomains: cfg.ControlPlane.FaultDomains,
		Fixed: map[string]string{
			"stamp.region":            cfg.Stamp.Region,
			"stamp.faultDomains":      strconv.Itoa(cfg.Stamp.FaultDomains),
			"cluster.fips":            strconv.FormatBool(cfg.Cluster.FIPS),
			"network.machineCidr":     cfg.Network.MachineCIDR,
			"network.podCidr":         cfg.Network.PodCIDR,
			"network.serviceCidr":     cfg.Network.ServiceCIDR,
			"cluster.publish":         cfg.Cluster.Publish,
			"cluster.capabilities":    strings.Join(cfg.Cluster.Capabilities, ", "),
			"network.existing":        strings.Trim(fmt.Sprint(cfg.Network.Existing), "{ }"),
			"registry.storage":        cfg.Registry.Storage,
			"controlPlane.vmSize":     cfg.ControlPlane.VMSize,
			"controlPlane.diskSizeGB": strconv.Itoa(cfg.ControlPlane.DiskSizeGB),
		},
	}
	// A program that edits a loaded Config sets only the number.
	if cfg.Stamp.FaultDomainsGiven || cfg.Stamp.FaultDomains != spec.DefaultFaultDomains {
		args.StampFaultDomains = cfg.Stamp.FaultDomains
	}
	if cfg.DNS.UsesZone() {
		args.Fixed["dns.zoneResourceGroup"] = cfg.DNS.ZoneResourceGroup
	}
	return args
}
