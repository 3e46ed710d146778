package components

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// plan is all that a Cluster knows before its first write. Its methods declare the steps of the install.
type plan struct {
	ClusterArgs
	providers *Providers
	identity  *Identity
	// facts is nil if the Identity has failed, or may not be created in this run.
	facts *Facts
	site  Site

	// common holds the options that every resource gets.
	common        pulumi.ResourceOption
	failures      *failures
	irreplaceable *irreplaceable
	// root is the Sweeper that a whole destroy ends with. It is nil until prepare has declared it.
	root pulumi.Resource
}

func newPlan(ctx *pulumi.Context, name string, args ClusterArgs, child pulumi.ResourceOption) (_ *plan, err error) {
	p := &plan{ClusterArgs: args, irreplaceable: &irreplaceable{}}
	p.providers, err = newProviders(ctx, name, providerArgs{StampArgs: args.Stamp, KeepVolumes: args.KeepVolumes, Guarded: true}, child)
	if err != nil {
		return nil, err
	}
	p.failures, err = watchFailures(ctx, name)
	if err != nil {
		return nil, err
	}
	p.common = pulumi.Composite(child, p.providers.Option(), p.failures.option(), p.irreplaceable.option())
	p.identity, err = NewIdentity(ctx, name, args.identityArgs(), p.common, p.protection())
	if err != nil {
		return nil, err
	}
	p.facts, err = p.identity.Await(ctx.Context())
	return p, err
}

func (a *ClusterArgs) identityArgs() IdentityArgs {
	publish, registry := "External", "operator"
	if a.Network.Internal {
		publish = "Internal"
	}
	if a.RegistryAccount {
		registry = "blob"
	}
	existing := a.Network.Existing
	args := IdentityArgs{
		Name:                     a.Name,
		BaseDomain:               a.BaseDomain,
		InfraID:                  a.InfraID,
		ResourceGroup:            a.ResourceGroup,
		LoadBalancerSKU:          a.Network.LoadBalancerSKU,
		NodeDNS:                  a.DNS.OnNodes,
		Installer:                a.Installer,
		Image:                    a.Image,
		Resolvers:                schema.Resolvers(a.Network.DNSServers),
		ControlPlaneFaultDomains: a.Masters.FaultDomains,
		StampFaultDomains:        a.FaultDomains,
		// These are compared with what a stack's state holds, so neither a key nor the form of a value may change.
		Fixed: map[string]string{
			"stamp.region":            a.Stamp.Region,
			"stamp.faultDomains":      strconv.Itoa(cmp.Or(a.FaultDomains, spec.DefaultFaultDomains)),
			"cluster.fips":            strconv.FormatBool(a.FIPS),
			"cluster.publish":         publish,
			"cluster.capabilities":    strings.Join(a.Capabilities, ", "),
			"network.machineCidr":     a.Network.MachineCIDR,
			"network.podCidr":         a.Network.PodCIDR,
			"network.serviceCidr":     a.Network.ServiceCIDR,
			"network.existing":        strings.TrimSpace(existing.ResourceGroup + " " + existing.VirtualNetwork + " " + existing.MasterSubnet + " " + existing.WorkerSubnet),
			"registry.storage":        registry,
			"controlPlane.vmSize":     a.Masters.Pool.VMSize,
			"controlPlane.diskSizeGB": strconv.Itoa(a.Masters.Pool.DiskSizeGB),
		},
	}
	if a.DNS.usesZone() {
		args.Fixed["dns.zoneResourceGroup"] = a.DNS.ZoneResourceGroup
	}
	return args
}

// after gives a resource its place in the order. A whole destroy leaves it to the root, which goes by what
// the stamp holds. So a Delete that does arrive is part of something less, and its plugin may refuse it.
func (p *plan) after(resources ...pulumi.Resource) pulumi.ResourceOption {
	return pulumi.Composite(p.common, pulumi.DependsOn(resources), pulumi.DeletedWith(p.root))
}

// protected is after, for what Protect covers: all that the cluster needs to run, whatever its workers are.
func (p *plan) protected(resources ...pulumi.Resource) pulumi.ResourceOption {
	return pulumi.Composite(p.after(resources...), p.protection())
}

// protection is no option at all unless Protect is set, so that one on the Cluster or its parent still counts.
func (p *plan) protection() pulumi.ResourceOption {
	if !p.Protect {
		return pulumi.Composite()
	}
	return pulumi.Protect(true)
}

func (p *plan) topology() Topology {
	return Topology{
		Name:            p.Name,
		BaseDomain:      p.BaseDomain,
		LoadBalancerSKU: p.facts.LoadBalancerSKU,
		MachineCIDR:     p.Network.MachineCIDR,
		PodCIDR:         p.Network.PodCIDR,
		ServiceCIDR:     p.Network.ServiceCIDR,
		ControlPlane:    p.Masters.Pool,
		Workers:         p.workerPools(),
		FIPS:            p.FIPS,
		Internal:        p.Network.Internal,
		Network:         p.Network.Existing,
		Capabilities:    p.Capabilities,
		RegistryAccount: p.RegistryAccount,
	}
}

func (p *plan) workerPools() (pools []Pool) {
	for _, w := range p.Workers {
		pools = append(pools, w.Pool)
	}
	return pools
}
