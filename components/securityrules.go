package components

import (
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const (
	apiPort          = 6443
	configServerPort = 22623
	sshPort          = 22
)

// ruleSet opens one port. Priorities stay under 500, where the cloud controller's begin.
type ruleSet struct {
	name           string
	port, priority int
	// needed says that the cluster cannot do without the first rule.
	needed bool
}

var (
	apiRules = ruleSet{name: "apiserver_in", port: apiPort, priority: 101, needed: true}
	sshRules = ruleSet{name: "ssh_in", port: sshPort, priority: 300}
)

// names returns those of so many rules.
func (r ruleSet) names(count int) []string {
	names := []string{r.name}
	for i := 1; i < count; i++ {
		names = append(names, fmt.Sprintf("%s_%d", r.name, i))
	}
	return names[:count]
}

// egressAddresses counts those that a public cluster's nodes may come from: the API's, and the outbound rule's.
func egressAddresses(sku string) int {
	if sku == SKUStandard {
		return 2
	}
	return 1
}

// allow makes a rule for each source, since older stamps take no list of
// prefixes. Name and priority follow the position, so two never collide in an update.
func (r ruleSet) allow(ctx *pulumi.Context, name string, p Placement, nsg pulumi.StringInput, sources pulumi.StringArray, parent pulumi.ResourceOption) error {
	for i, rule := range r.names(len(sources)) {
		options := []pulumi.ResourceOption{parent}
		// The others come and go with a list in the stack file, which a parent's protection must not freeze.
		if i > 0 || !r.needed {
			options = append(options, pulumi.Protect(false))
		}
		_, err := network.NewSecurityRule(ctx, name+"-"+rule, &network.SecurityRuleArgs{
			SecurityRuleName:         pulumi.String(rule),
			NetworkSecurityGroupName: nsg,
			ResourceGroupName:        p.ResourceGroup,
			Priority:                 pulumi.Int(r.priority + i),
			Direction:                pulumi.String("Inbound"),
			Access:                   pulumi.String("Allow"),
			Protocol:                 pulumi.String("Tcp"),
			SourceAddressPrefix:      sources[i],
			SourcePortRange:          pulumi.String("*"),
			DestinationAddressPrefix: pulumi.String("*"),
			DestinationPortRange:     pulumi.String(strconv.Itoa(r.port)),
		}, options...)
		if err != nil {
			return err
		}
	}
	return nil
}
