package stacks

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// workforce is the worker pools, and all that the cluster must wait for with them.
type workforce struct {
	pools     []*components.WorkerPool
	resources []pulumi.Resource
}

// workers come after settings, since a new node needs the cluster's credentials to be good.
func (p *plan) workers(ctx *pulumi.Context, base *foundation, boot *bootAssets, api components.ClusterAPI, settings pulumi.Resource) (*workforce, error) {
	pools := p.poolArgs(components.WorkerPoolArgs{MachineArgs: base.workerArgs(), API: api, Timeout: p.Timeouts.Node, Cluster: p.root, Site: p.site})
	joinArgs := components.JoinConfigArgs{API: api, Host: boot.configServer.Host, Installed: boot.assets.WorkerIgnition, Timeout: p.Timeouts.Node}
	if p.DNS.UsesZone() {
		joinArgs.Fallback = "api-int." + p.Cluster.Domain()
	}
	for _, args := range pools {
		joinArgs.Joining = append(joinArgs.Joining, args.Joining()...)
	}
	join, err := components.NewJoinConfig(ctx, p.InfraID, joinArgs, p.after(settings))
	if err != nil {
		return nil, err
	}

	w := &workforce{resources: []pulumi.Resource{settings, join}}
	placement := components.InfraPlacementArgs{API: api, Registry: p.topology().Has(spec.CapabilityRegistry), Timeout: p.Timeouts.Cluster}
	var infraPools, rolled []pulumi.Resource
	for i, args := range pools {
		args.Ignition, args.RollAfter = join.Ignition, rolled
		pool, err := components.NewWorkerPool(ctx, p.InfraID+"-"+args.Pool.Name, args, p.after(join))
		if err != nil {
			return nil, err
		}
		w.pools, w.resources, rolled = append(w.pools, pool), append(w.resources, pool), pool.LastRolled
		if p.Workers[i].Role == config.RoleInfra && args.Pool.Replicas > 0 {
			infraPools, placement.Taints = append(infraPools, pool), append(placement.Taints, args.Taints...)
		}
	}
	if len(infraPools) == 0 {
		return w, nil
	}
	placed, err := components.NewInfraPlacement(ctx, p.InfraID, placement, p.after(infraPools...))
	w.resources = append(w.resources, placed)
	return w, err
}

func (p *plan) poolArgs(common components.WorkerPoolArgs) (pools []components.WorkerPoolArgs) {
	for i, pool := range p.topology().Workers {
		given, args := p.Workers[i], common
		args.Pool, args.Labels = pool, maps.Collect(maps.All(given.Labels))
		if given.Role == config.RoleInfra {
			args.Labels[components.InfraLabel] = ""
		}
		for _, taint := range given.Taints {
			args.Taints = append(args.Taints, components.Taint(taint))
		}
		pools = append(pools, args)
	}
	return pools
}

func (p *plan) layout() (layout components.Layout) {
	evictsNodeManager := func(taint config.Taint) bool {
		return taint.Effect == "NoExecute" && taint.Key != components.InfraLabel
	}
	repels := func(taint config.Taint) bool { return taint.Effect != "PreferNoSchedule" }
	for _, pool := range p.Workers {
		layout.Workers += *pool.Replicas
		if !slices.ContainsFunc(pool.Taints, repels) {
			layout.Untainted += *pool.Replicas
		}
		if pool.ManagedBy == config.ByMachineAPI && slices.ContainsFunc(pool.Taints, evictsNodeManager) {
			layout.EarlyEviction = append(layout.EarlyEviction, pool.Name)
		}
		if pool.Role == config.RoleInfra {
			layout.Infra += *pool.Replicas
		}
	}
	return layout
}
