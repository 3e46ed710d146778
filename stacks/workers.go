package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

// workerPools declares each pool from what they have in common.
func (p *plan) workerPools(ctx *pulumi.Context, common components.WorkerPoolArgs, controlPlane pulumi.Resource) (pools []*components.WorkerPool, _ error) {
	for _, w := range p.Workers {
		args := common
		args.Pool, args.Labels = pool(w.Name, w.Machines), w.Labels
		for _, taint := range w.Taints {
			args.Taints = append(args.Taints, components.Taint(taint))
		}
		created, err := components.NewWorkerPool(ctx, p.InfraID+"-"+w.Name, args, p.after(controlPlane))
		if err != nil {
			return nil, err
		}
		pools = append(pools, created)
	}
	return pools, nil
}
