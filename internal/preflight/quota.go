package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// counter is one quota, under the name that a stamp's usage list gives it.
type counter struct {
	namespace, name string
	// unit and setting word the message.
	unit, setting string
}

const subscriptionSetting = "credentials.subscriptionId"

var (
	cores         = counter{namespace: "Microsoft.Compute", name: "cores", unit: "cores", setting: "workers"}
	vms           = counter{namespace: "Microsoft.Compute", name: "virtualMachines", unit: "VMs", setting: "workers"}
	sets          = counter{namespace: "Microsoft.Compute", name: "availabilitySets", unit: "availability sets", setting: subscriptionSetting}
	premiumDisks  = counter{namespace: "Microsoft.Compute", name: "maxAllocationPremiumManagedDisksAndSnapshots", unit: "GB of premium disk", setting: "workers"}
	standardDisks = counter{namespace: "Microsoft.Compute", name: "maxAllocationStandardManagedDisksAndSnapshots", unit: "GB of standard disk", setting: "workers"}
	nics          = counter{namespace: "Microsoft.Network", name: "NetworkInterfaces", unit: "network interfaces", setting: "workers"}
	publicIPs     = counter{namespace: "Microsoft.Network", name: "PublicIPAddresses", unit: "public IPs", setting: subscriptionSetting}
	balancers     = counter{namespace: "Microsoft.Network", name: "LoadBalancers", unit: "load balancers", setting: subscriptionSetting}
	networks      = counter{namespace: "Microsoft.Network", name: "VirtualNetworks", unit: "virtual networks", setting: subscriptionSetting}
	groups        = counter{namespace: "Microsoft.Network", name: "NetworkSecurityGroups", unit: "security groups", setting: subscriptionSetting}
	accounts      = counter{namespace: "Microsoft.Storage", name: "StorageAccounts", unit: "storage accounts", setting: subscriptionSetting}

	counters = []counter{cores, vms, sets, premiumDisks, standardDisks, nics, publicIPs, balancers, networks, groups, accounts}
)

type usage struct {
	Name                struct{ Value string }
	CurrentValue, Limit float64
}

func (s *inspection) checkQuota(ctx context.Context, report *Report) error {
	need, ofMasters, err := s.stillToCreate()
	if err != nil {
		return err
	}
	usages := map[string][]usage{}
	for _, c := range counters {
		if need[c] <= 0 {
			continue
		}
		if _, asked := usages[c.namespace]; !asked {
			usages[c.namespace], err = s.usages(ctx, c.namespace)
			if err != nil {
				report.notChecked("the quotas of "+c.namespace, err)
			}
		}
		list := usages[c.namespace]
		switch i := slices.IndexFunc(list, func(u usage) bool { return strings.EqualFold(u.Name.Value, c.name) }); {
		case list == nil:
		case i < 0:
			report.notChecked(fmt.Sprintf("the quota for %d %s", need[c], c.unit), errors.New("the stamp has no counter "+c.name))
		case list[i].Limit >= 0 && float64(need[c]) > list[i].Limit-list[i].CurrentValue:
			setting := c.setting
			if float64(ofMasters[c]) > list[i].Limit-list[i].CurrentValue {
				setting = "controlPlane" // fewer workers would not help
			}
			report.Problems.Addf(setting, "this needs %d more %s, but only %.0f of the quota's %.0f are free; ask the stamp's operator for more, or use less",
				need[c], c.unit, max(0, list[i].Limit-list[i].CurrentValue), list[i].Limit)
		}
	}
	return nil
}

func (s *inspection) usages(ctx context.Context, namespace string) ([]usage, error) {
	list, err := stamp.List[usage](ctx, s.client, s.inRegion(namespace, "usages"))
	if err != nil && namespace == accounts.namespace {
		// The profile and the API's own document disagree on this path.
		list, err = stamp.List[usage](ctx, s.client, s.client.Subscription()+"/providers/"+namespace+"/usages")
	}
	if err == nil && len(list) == 0 {
		err = errors.New("the stamp lists no counter")
	}
	return list, err
}
