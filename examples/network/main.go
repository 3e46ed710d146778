// Command network shows the components as a library: a cluster's network and
// load balancers, and nothing else. Credentials come from ARM_* variables.
package main

import (
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	ca, err := os.ReadFile(os.Getenv("STAMP_CA_FILE"))
	if err != nil {
		return err
	}
	providers, err := components.NewProviders(ctx, "stamp", components.StampArgs{
		ARMEndpoint: os.Getenv("STAMP_ARM_ENDPOINT"),
		Region:      "east",
		CABundle:    string(ca),
	})
	if err != nil {
		return err
	}
	placement := components.Placement{
		InfraID:        "example",
		SubscriptionID: os.Getenv("ARM_SUBSCRIPTION_ID"),
		ResourceGroup:  pulumi.String("example-rg"),
	}
	group, err := components.NewResourceGroup(ctx, "example", placement, providers.Option())
	if err != nil {
		return err
	}
	placement.ResourceGroup = group.Name

	network, err := components.NewNetwork(ctx, "example", components.NetworkArgs{
		Placement:   placement,
		MachineCIDR: "10.0.0.0/16",
	}, providers.Option())
	if err != nil {
		return err
	}
	balancers, err := components.NewApiLoadBalancers(ctx, "example", components.ApiLoadBalancersArgs{
		Placement: placement,
		SKU:       components.SKUStandard,
		Network:   network,
	}, providers.Option())
	if err != nil {
		return err
	}
	ctx.Export("apiAddress", balancers.APIAddress)
	return nil
}
