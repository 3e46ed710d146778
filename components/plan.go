package components

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// plan is all that a Cluster knows before its first write. Its methods declare the steps of the install.
type plan struct {
	ClusterArgs
	providers *Providers
	identity  *Identity
	// facts is nil if the Identity has failed, or may not be created in this run.
	facts *Facts
	site  Site
	// pullSecret is empty if a preview cannot know it.
	pullSecret string
	objects    userObjects
	// collisions says, by ID, why some of the objects cannot be applied.
	collisions map[string]string
	roster     *roster

	// common holds the options that every resource gets.
	common        pulumi.ResourceOption
	failures      *failures
	irreplaceable *irreplaceable
	// root is the Sweeper that a whole destroy ends with. It is nil until prepare has declared it.
	root pulumi.Resource
}

func newPlan(ctx *pulumi.Context, name string, args ClusterArgs, objects userObjects, child pulumi.ResourceOption) (_ *plan, err error) {
	p := &plan{ClusterArgs: args, objects: objects, irreplaceable: &irreplaceable{}}
	if err := await(ctx.Context(), args.PullSecret.ToStringOutput(), &p.pullSecret); err != nil {
		return nil, err
	}
	stamp := providerArgs{StampArgs: args.Stamp, KeepVolumes: args.KeepVolumes, DrainTimeout: args.Timeouts.Node, Guarded: true}
	p.providers, err = newProviders(ctx, name, stamp, child)
	if err != nil {
		return nil, err
	}
	p.failures, err = watchFailures(ctx, name)
	if err != nil {
		return nil, err
	}
	p.common = pulumi.Composite(child, p.providers.Option(), p.failures.option(), p.irreplaceable.option())
	p.identity, err = NewIdentity(ctx, name, p.identityArgs(), p.common, p.protection())
	if err != nil {
		return nil, err
	}
	p.facts, err = p.identity.Await(ctx.Context())
	return p, err
}

// after gives a resource its place in the order. A whole destroy leaves it to the root, which goes by what
// the stamp holds. So a Delete that does arrive is part of something less, and its plugin may refuse it.
func (p *plan) after(resources ...pulumi.Resource) pulumi.ResourceOption {
	return pulumi.Composite(p.common, after(resources...), pulumi.DeletedWith(p.root))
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

// dataDisks returns those of each pool that has any.
func (p *plan) dataDisks() map[string][]DataDisk {
	byPool := map[string][]DataDisk{}
	for _, w := range p.Workers {
		if len(w.DataDisks) > 0 {
			byPool[w.Pool.Name] = w.DataDisks
		}
	}
	return byPool
}
