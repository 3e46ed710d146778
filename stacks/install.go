package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
)

// Install declares the cluster that a stack's config describes, and exports its outputs.
func Install(ctx *pulumi.Context, cfg *config.Config) error {
	// The name follows no setting, since another name would be another cluster.
	cluster, err := components.NewCluster(ctx, "cluster", clusterArgs(cfg), formerURNs())
	if err != nil {
		return err
	}
	export(ctx, cluster)
	return nil
}
