// Command cluster installs OpenShift on a stamp. Credentials come from ARM_* variables.
package main

import (
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		ca, err := os.ReadFile(os.Getenv("STAMP_CA_FILE"))
		if err != nil {
			return err
		}
		cluster, err := components.NewCluster(ctx, "demo", components.ClusterArgs{
			Name:       "demo",
			BaseDomain: "example.test",
			Stamp: components.StampArgs{
				ARMEndpoint: os.Getenv("STAMP_ARM_ENDPOINT"),
				Region:      "east",
				CABundle:    string(ca),
			},
			PullSecret: pulumi.String(os.Getenv("PULL_SECRET")),
			Workers:    []components.Workers{{Pool: components.Pool{Name: "worker", Replicas: 3}}},
		})
		if err != nil {
			return err
		}
		ctx.Export("consoleUrl", cluster.ConsoleURL)
		ctx.Export("kubeconfig", cluster.Kubeconfig)
		return nil
	})
}
