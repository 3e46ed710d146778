// Command twoclusters declares the clusters that CLUSTERS names, and gives the first the pool that POOL names.
package main

import (
	"os"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	var servers pulumi.Array
	for i, name := range strings.Fields(os.Getenv("CLUSTERS")) {
		cluster, err := components.NewCluster(ctx, name, components.ClusterArgs{
			Name:       name,
			BaseDomain: "example.test",
			Stamp:      components.StampArgs{ARMEndpoint: os.Getenv("STAMP_ARM_ENDPOINT"), Region: "east", CABundle: stampCA()},
			PullSecret: pulumi.String(os.Getenv("PULL_SECRET")),
			Removable:  name == os.Getenv("REMOVABLE"),
		})
		if err != nil {
			return err
		}
		servers = append(servers, cluster.Kubeconfig.ApplyT(regexp.MustCompile(`https://[\w.:]+`).FindString))
		if i > 0 {
			continue
		}
		if _, err := cluster.NewWorkerPool(ctx, components.Workers{Pool: components.Pool{Name: os.Getenv("POOL"), Replicas: 1}}); err != nil {
			return err
		}
	}
	ctx.Export("servers", servers)
	return nil
}

func stampCA() string {
	ca, err := os.ReadFile(os.Getenv("STAMP_CA_FILE"))
	if err != nil {
		panic(err)
	}
	return string(ca)
}
