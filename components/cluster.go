package components

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// Cluster is a whole OpenShift cluster on one stamp.
type Cluster struct {
	pulumi.ResourceState
	family

	// Kubeconfig is the admin's. It is known only once the cluster is ready, so whatever takes it waits for that.
	Kubeconfig        pulumi.StringOutput
	KubeadminPassword pulumi.StringOutput
	// SSHPrivateKey is empty if the Args gave a key.
	SSHPrivateKey pulumi.StringOutput

	APIURL     pulumi.StringOutput
	ConsoleURL pulumi.StringOutput
	// APIAddress, APIIntAddress and IngressAddress are those of api, api-int and *.apps.
	APIAddress     pulumi.StringOutput
	APIIntAddress  pulumi.StringOutput
	IngressAddress pulumi.StringOutput
	// DNSRecords are those that clients outside the cluster need.
	DNSRecords []DNSRecord
	// NameServers are where to delegate a zone that the cluster made.
	NameServers pulumi.StringArrayOutput

	InfraID       pulumi.StringOutput
	ResourceGroup pulumi.StringOutput
	// Nodes lists the masters, and the VMs of the pools in the Args.
	Nodes []Node
	// VolumeCount and VolumeSizeGB sum up the cluster's persistent volumes.
	VolumeCount  pulumi.IntOutput
	VolumeSizeGB pulumi.IntOutput

	// workers is nil if this run declares no more than the Identity.
	workers *workerPools
}

// DNSRecord is one name of a cluster's.
type DNSRecord struct {
	Name  string
	Type  string
	Value pulumi.StringOutput
}

// Node is one VM of a cluster's.
type Node struct {
	Name string
	// Pool is "master" for a master.
	Pool    string
	Address pulumi.StringOutput
}

// NewCluster installs a cluster, with providers of its own. It returns once all is declared, so two clusters come up side by side.
func NewCluster(ctx *pulumi.Context, name string, args ClusterArgs, opts ...pulumi.ResourceOption) (*Cluster, error) {
	if err := args.complete(); err != nil {
		return nil, err
	}
	objects, err := args.objects()
	if err != nil {
		return nil, err
	}
	c := &Cluster{}
	child, err := registerComponent(ctx, "openshift-azurestack:index:Cluster", name, c, opts...)
	if err != nil {
		return nil, err
	}

	// Sign in, and fix the facts that the cluster keeps for life.
	p, err := newPlan(ctx, name, args, objects, child)
	if err != nil {
		return nil, err
	}
	if p.facts == nil {
		return c, c.setUnknown(ctx, p)
	}

	// Check the stamp, and put a way to undo the install into the state before its first write.
	if err := p.prepare(ctx, name); err != nil {
		return nil, err
	}

	// Make the group, the image, the network, the balancers and the DNS records.
	base, err := p.foundation(ctx)
	if err != nil {
		return nil, err
	}

	// Run openshift-install.
	boot, err := p.bootAssets(ctx, base)
	if err != nil {
		return nil, err
	}

	// Start the bootstrap VM and the masters, and remove the first once the masters have taken over.
	masters, complete, err := p.controlPlane(ctx, base, boot)
	if err != nil {
		return nil, err
	}

	// Keep the cluster at its settings. A new node needs its credentials to be good, so this comes before the workers.
	settings, err := p.clusterSettings(ctx, base, boot, complete.API)
	if err != nil {
		return nil, err
	}

	// Start the workers, and admit them.
	c.workers, err = p.workers(ctx, base, boot, settings.API)
	if err != nil {
		return nil, err
	}

	// Refuse from now on whatever would take a part from the cluster.
	inner, err := p.guard(ctx, p.facts.InfraID+"-machines", c, append(c.workers.parts(), masters)...)
	if err != nil {
		return nil, err
	}

	// Remove what an interrupted run has left, and apply the manifests that may need the workers.
	cleanup, err := p.cleanup(ctx, settings.API, inner)
	if err != nil {
		return nil, err
	}
	manifests, err := p.manifests(ctx, boot, settings.API, inner)
	if err != nil {
		return nil, err
	}

	// Wait for the cluster's operators, and carry out an upgrade.
	ready, err := p.ready(ctx, masters, c.workers, inner, cleanup, manifests)
	if err != nil {
		return nil, err
	}

	// Give new VMs the boot image of the release that the cluster now runs.
	image, err := p.bootImage(ctx, base, settings.API, ready)
	if err != nil {
		return nil, err
	}
	// Guard those last steps too. A destroy that fails there has dropped this guard from the state, but not the first.
	guard, err := p.guard(ctx, p.facts.InfraID, c, ready, image)
	if err != nil {
		return nil, err
	}

	c.setOutputs(ctx, p, base, boot, masters, ready)
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"apiUrl": c.APIURL, "infraId": p.failures.check(pulumi.String(p.facts.InfraID), guard)})
}

// NewWorkerPool adds a pool that the Args did not have. The preflight does not count
// it, the cluster does not wait for it, and it cannot take the router and the registry.
func (c *Cluster) NewWorkerPool(ctx *pulumi.Context, args Workers, opts ...pulumi.ResourceOption) (*WorkerPool, error) {
	if c.workers == nil {
		return &WorkerPool{}, nil
	}
	var check checker
	check.workers("Workers", &args, c.workers.described, &c.workers.plan.ClusterArgs)
	if args.Infra {
		check.Addf("Workers.Infra", "works only for a pool in ClusterArgs")
	}
	if args.Pool.MachineAPI && !c.workers.plan.servesIgnitionByName() {
		check.Addf("Workers.Pool.MachineAPI", "with DNS.OnNodes needs such a pool in ClusterArgs too, which has new nodes join by name")
	}
	if err := check.Err("in Workers"); err != nil {
		return nil, err
	}
	pool, err := c.workers.add(ctx, args, nil, opts...)
	if err != nil {
		return nil, err
	}
	// The cluster's own check does not wait for this pool.
	return pool, pool.finish(ctx, c.workers.plan.failures.check(machineNames(pool.Machines), pool.steps...))
}
