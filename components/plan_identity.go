package components

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func (p *plan) identityArgs() IdentityArgs {
	publish, registry := "External", "operator"
	if p.Network.Internal {
		publish = "Internal"
	}
	if p.RegistryAccount {
		registry = "blob"
	}
	existing := p.Network.Existing
	args := IdentityArgs{
		Name:                     p.Name,
		BaseDomain:               p.BaseDomain,
		InfraID:                  p.InfraID,
		ResourceGroup:            p.ResourceGroup,
		LoadBalancerSKU:          p.Network.LoadBalancerSKU,
		NodeDNS:                  p.DNS.OnNodes,
		Installer:                p.Installer,
		Image:                    p.Image,
		FollowImage:              p.Image.FollowCluster,
		Resolvers:                schema.Resolvers(p.Network.DNSServers),
		Assets:                   p.assetDigests(),
		ControlPlaneFaultDomains: p.Masters.FaultDomains,
		StampFaultDomains:        p.FaultDomains,
		// These are compared with what a stack's state holds, so neither a key nor the form of a value may change.
		Fixed: map[string]string{
			"stamp.region":            p.Stamp.Region,
			"stamp.faultDomains":      strconv.Itoa(cmp.Or(p.FaultDomains, spec.DefaultFaultDomains)),
			"cluster.fips":            strconv.FormatBool(p.FIPS),
			"cluster.publish":         publish,
			"cluster.capabilities":    strings.Join(p.Capabilities, ", "),
			"network.machineCidr":     p.Network.MachineCIDR,
			"network.podCidr":         p.Network.PodCIDR,
			"network.serviceCidr":     p.Network.ServiceCIDR,
			"network.existing":        strings.TrimSpace(existing.ResourceGroup + " " + existing.VirtualNetwork + " " + existing.MasterSubnet + " " + existing.WorkerSubnet),
			"registry.storage":        registry,
			"controlPlane.vmSize":     p.Masters.Pool.VMSize,
			"controlPlane.diskSizeGB": strconv.Itoa(p.Masters.Pool.DiskSizeGB),
		},
	}
	if p.DNS.usesZone() {
		args.Fixed["dns.zoneResourceGroup"] = p.DNS.ZoneResourceGroup
	}
	return args
}

// assetDigests covers all that could stall a bootstrap, and that only new assets would correct.
// What comes from the environment is left out, so that a colleague's run begins nothing again.
func (p *plan) assetDigests() map[string]string {
	stampCA := p.Stamp.CABundle
	if p.Settings.StampCA.Environment {
		stampCA = ""
	}
	digests := map[string]string{
		"cluster.manifestsDir":       digestOf(forBootstrap(p.objects.manifests)),
		"cluster.mirrorResourcesDir": digestOf(forBootstrap(p.objects.mirrorResources)),
		"cluster.mirrors":            digestOf(p.Settings.Mirrors),
		"cluster.ntpServers":         digestOf(p.Settings.NTPServers),
		"cluster.proxy":              digestOf(p.Proxy),
		"cluster.sshKey":             digestOf(p.SSHKey),
		"credentials":                digestOf(p.Principals, p.Stamp.ClientID, p.Stamp.ClientSecret),
		"dns.forwarders":             digestOf(p.DNS.Forwarders),
		"dns.overrides":              digestOf(p.DNS.Overrides),
		"stamp.endpoints":            digestOf(p.Stamp.Endpoints),
		"a private CA":               digestOf(stampCA + schema.JoinCAs(p.Settings.OtherCAs)),
	}
	if p.pullSecret != "" {
		digests["cluster.pullSecret"] = digestOf(p.pullSecret)
	}
	return digests
}

func forBootstrap(objects []userfile.Object) map[string]string {
	var given []manifest.Object
	for _, o := range userfile.ForBootstrap(objects) {
		given = append(given, o.Object)
	}
	return manifest.Digests(given)
}

// digestOf takes an empty list for none, as %q does.
func digestOf(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}
