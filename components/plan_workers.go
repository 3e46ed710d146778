package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// workerPools declares a cluster's pools, each so that it rolls after the one before.
type workerPools struct {
	plan *plan
	// common is the part of the Args that all pools share.
	common    WorkerPoolArgs
	described []Workers
	pools     []*WorkerPool
	// placement is nil without infra nodes.
	placement *InfraPlacement
}

func (p *plan) workers(ctx *pulumi.Context, base *foundation, boot *bootAssets, api ClusterAPI) (*workerPools, error) {
	group := Placement{InfraID: p.facts.InfraID, ResourceGroup: pulumi.String(p.facts.ResourceGroup)}
	live, err := compareVMs(ctx, group, p.Workers, p.Network.Existing.WorkerSubnet, pulumi.Provider(p.providers.AzureNative))
	if err != nil {
		return nil, err
	}
	joinArgs := JoinConfigArgs{
		API:       api,
		Host:      boot.configServer.Host,
		Installed: boot.assets.WorkerIgnition,
		Joining:   slices.Concat(live.Missing, live.Outdated),
		Fallback:  p.configServerFallback(),
		Timeout:   p.Timeouts.Node,
	}
	join, err := NewJoinConfig(ctx, p.facts.InfraID, joinArgs, p.after())
	if err != nil {
		return nil, err
	}

	w := &workerPools{plan: p}
	w.common = WorkerPoolArgs{MachineArgs: base.workerArgs(join.Ignition), API: api.after(join), Timeout: p.Timeouts.Node, Cluster: p.root}
	placement := InfraPlacementArgs{API: api, Registry: p.topology().Has(spec.CapabilityRegistry), Timeout: p.Timeouts.Cluster}
	for _, workers := range inRollOrder(p.Workers) {
		pool, err := w.add(ctx, workers, live)
		if err != nil {
			return nil, err
		}
		if err := pool.finish(ctx, machineNames(pool.Machines)); err != nil {
			return nil, err
		}
		if workers.Infra && workers.Pool.Least() > 0 {
			placement.Pools = append(placement.Pools, pool)
			placement.Taints = append(placement.Taints, workers.Taints...)
		}
	}
	if len(placement.Pools) > 0 {
		w.placement, err = NewInfraPlacement(ctx, p.facts.InfraID, placement, p.after())
	}
	return w, err
}

// inRollOrder puts the Machine API's pools last. Only their plugin can tell whether they roll, so no other pool could wait for that.
func inRollOrder(pools []Workers) []Workers {
	var ours, theirs []Workers
	for _, w := range pools {
		if w.Pool.MachineAPI {
			theirs = append(theirs, w)
		} else {
			ours = append(ours, w)
		}
	}
	return append(ours, theirs...)
}

func (w *workerPools) add(ctx *pulumi.Context, workers Workers, live *schema.VMComparison, opts ...pulumi.ResourceOption) (*WorkerPool, error) {
	args := w.common
	args.Pool = workers.Pool
	args.Taints = workers.Taints
	args.DataDisks = workers.DataDisks
	args.Labels = maps.Collect(maps.All(workers.Labels))
	if workers.Infra {
		args.Labels[InfraLabel] = ""
	}
	name := w.plan.facts.InfraID + "-" + workers.Pool.Name
	pool, err := newWorkerPool(ctx, name, args, live, w.plan.after(), pulumi.Composite(opts...))
	if err != nil {
		return nil, err
	}
	w.described = append(w.described, workers)
	w.pools = append(w.pools, pool)
	w.common.RollAfter = pool.LastRolled
	return pool, nil
}

// parts lists the pools, with the steps before and after them.
func (w *workerPools) parts() []pulumi.Resource {
	parts := []pulumi.Resource{w.common.API.After}
	for _, pool := range w.pools {
		parts = append(parts, pool)
	}
	if w.placement != nil {
		parts = append(parts, w.placement)
	}
	return parts
}

func (p *plan) layout() (layout Layout) {
	evictsNodeManager := func(taint Taint) bool { return taint.Effect == "NoExecute" && taint.Key != InfraLabel }
	repels := func(taint Taint) bool { return taint.Effect != "PreferNoSchedule" }
	for _, w := range p.Workers {
		layout.Workers += w.Pool.Least()
		if !slices.ContainsFunc(w.Taints, repels) {
			layout.Untainted += w.Pool.Least()
		}
		if w.Pool.MachineAPI && slices.ContainsFunc(w.Taints, evictsNodeManager) {
			layout.EarlyEviction = append(layout.EarlyEviction, w.Pool.Name)
		}
		if w.Infra {
			layout.Infra += w.Pool.Least()
		}
	}
	return layout
}

func (p *plan) ready(ctx *pulumi.Context, masters *ControlPlane, workers *workerPools, after ...pulumi.Resource) (*ClusterReady, error) {
	// A whole destroy calls this one's Delete, which comes first and signs in.
	// If that fails, the destroy ends before the engine has dropped the rest from the state.
	deletedItself := pulumi.DeletedWith(nil)
	return NewClusterReady(ctx, p.facts.InfraID, ClusterReadyArgs{
		API:             workers.common.API,
		Pools:           workers.pools,
		Masters:         masters.Machines,
		Update:          p.Update,
		UpdateTerms:     p.UpdateTerms,
		Certificates:    p.chains(),
		Layout:          p.layout(),
		LoadBalancerSKU: p.facts.LoadBalancerSKU,
		Timeout:         p.Timeouts.Cluster,
		UpdateTimeout:   p.Timeouts.Rollout,
	}, p.protected(after...), deletedItself)
}

// chains returns those of the certificates that the cluster presents in place of its own.
func (p *plan) chains() []string {
	chains := []string{p.Settings.APICertificate.Chain, p.Settings.IngressCertificate.Chain}
	return slices.DeleteFunc(chains, func(chain string) bool { return chain == "" })
}
