package components

import (
	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// service is a balanced port, with the path that tells its health.
type service struct {
	rule   string
	port   int
	health string
}

var (
	publicServices = []service{{rule: "api-public", port: apiPort, health: "/readyz"}}
	// The machine config server hands out secrets to whoever asks, so it is never public.
	internalServices = []service{{rule: "api-internal", port: apiPort, health: "/readyz"}, {rule: "sint", port: configServerPort, health: "/healthz"}}
)

// balancer builds a load balancer, whose parts refer to each other by the IDs that they will have.
type balancer struct {
	ApiLoadBalancersArgs
	name      string
	poolNames []string
	frontends network.FrontendIPConfigurationArray
	probes    network.ProbeArray
	rules     network.LoadBalancingRuleArray
	outbound  network.OutboundRuleArray
}

func newBalancer(args ApiLoadBalancersArgs, name string) *balancer {
	return &balancer{ApiLoadBalancersArgs: args, name: name}
}

func (b *balancer) part(collection, name string) network.SubResourceArgs {
	return network.SubResourceArgs{Id: b.id(armtype.Balancer, b.name+"/"+collection+"/"+name)}
}

func (b *balancer) publicFrontend(name string, address *network.PublicIPAddress) network.SubResourceArgs {
	b.frontends = append(b.frontends, network.FrontendIPConfigurationArgs{
		Name:            pulumi.String(name),
		PublicIPAddress: network.PublicIPAddressTypeArgs{Id: idOf(address)},
	})
	return b.part("frontendIPConfigurations", name)
}

func (b *balancer) privateFrontend(name string, subnetID pulumi.StringInput) network.SubResourceArgs {
	b.frontends = append(b.frontends, network.FrontendIPConfigurationArgs{
		Name:                      pulumi.String(name),
		PrivateIPAllocationMethod: pulumi.String("Dynamic"),
		Subnet:                    network.SubnetTypeArgs{Id: subnetID},
	})
	return b.part("frontendIPConfigurations", name)
}

func (b *balancer) pool(name string) network.SubResourceArgs {
	b.poolNames = append(b.poolNames, name)
	return b.part("backendAddressPools", name)
}

func (b *balancer) serve(frontend, pool network.SubResourceArgs, services []service) {
	for _, s := range services {
		probeName := s.rule + "-probe"
		probe := network.ProbeArgs{
			Name:              pulumi.String(probeName),
			Port:              pulumi.Int(s.port),
			Protocol:          pulumi.String("Tcp"), // Basic has no HTTPS probes
			IntervalInSeconds: pulumi.Int(10),
			NumberOfProbes:    pulumi.Int(3),
		}
		if b.SKU == SKUStandard {
			probe.Protocol, probe.RequestPath = pulumi.String("Https"), pulumi.String(s.health)
		}
		b.probes = append(b.probes, probe)
		b.rules = append(b.rules, network.LoadBalancingRuleArgs{
			Name:                    pulumi.String(s.rule),
			Protocol:                pulumi.String("Tcp"),
			FrontendPort:            pulumi.Int(s.port),
			BackendPort:             pulumi.Int(s.port),
			IdleTimeoutInMinutes:    pulumi.Int(30),
			LoadDistribution:        pulumi.String("Default"),
			FrontendIPConfiguration: frontend,
			BackendAddressPool:      pool,
			Probe:                   b.part("probes", probeName),
		})
	}
}

func (b *balancer) sendOut(frontend, pool network.SubResourceArgs) {
	b.outbound = append(b.outbound, network.OutboundRuleArgs{
		Name:                     pulumi.String("OutboundNATAllProtocols"),
		Protocol:                 pulumi.String("All"),
		IdleTimeoutInMinutes:     pulumi.Int(4),
		FrontendIPConfigurations: network.SubResourceArray{frontend},
		BackendAddressPool:       pool,
	})
}

func (b *balancer) args() *network.LoadBalancerArgs {
	var pools network.BackendAddressPoolArray
	for _, name := range b.poolNames {
		pools = append(pools, network.BackendAddressPoolArgs{Name: pulumi.String(name)})
	}
	return &network.LoadBalancerArgs{
		LoadBalancerName:         pulumi.String(b.name),
		ResourceGroupName:        b.ResourceGroup,
		Sku:                      network.LoadBalancerSkuArgs{Name: pulumi.String(b.SKU)},
		FrontendIPConfigurations: b.frontends,
		BackendAddressPools:      pools,
		Probes:                   b.probes,
		LoadBalancingRules:       b.rules,
		OutboundRules:            b.outbound,
		Tags:                     b.tags(),
	}
}
