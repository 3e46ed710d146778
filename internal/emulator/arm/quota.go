package arm

import (
	"maps"
	"slices"
	"strings"
)

// Quota counters. The names of the disks' are those of the operator's API; a tenant's are unrecorded.
const (
	QuotaCores         = "cores"
	QuotaVMs           = "virtualMachines"
	QuotaSets          = "availabilitySets"
	QuotaPremiumDisks  = "maxAllocationPremiumManagedDisksAndSnapshots"
	QuotaStandardDisks = "maxAllocationStandardManagedDisksAndSnapshots"
	QuotaPublicIPs     = "PublicIPAddresses"
	QuotaNICs          = "NetworkInterfaces"
	QuotaAccounts      = "StorageAccounts"
)

type quota struct {
	namespace string
	limit     int
	// counts is the type of which each resource counts as one.
	counts string
}

// quotas are a real stamp's defaults, the lower where two are known.
var quotas = map[string]quota{
	QuotaCores:              {namespace: "Microsoft.Compute", limit: 50, counts: ""},
	QuotaVMs:                {namespace: "Microsoft.Compute", limit: 20, counts: TypeVM},
	QuotaSets:               {namespace: "Microsoft.Compute", limit: 10, counts: TypeSet},
	QuotaPremiumDisks:       {namespace: "Microsoft.Compute", limit: 2048, counts: ""},
	QuotaStandardDisks:      {namespace: "Microsoft.Compute", limit: 2048, counts: ""},
	QuotaPublicIPs:          {namespace: "Microsoft.Network", limit: 50, counts: TypePublicIP},
	QuotaNICs:               {namespace: "Microsoft.Network", limit: 100, counts: TypeNIC},
	"VirtualNetworks":       {namespace: "Microsoft.Network", limit: 50, counts: TypeVNet},
	"LoadBalancers":         {namespace: "Microsoft.Network", limit: 50, counts: TypeBalancer},
	"NetworkSecurityGroups": {namespace: "Microsoft.Network", limit: 50, counts: TypeNSG},
	QuotaAccounts:           {namespace: "Microsoft.Storage", limit: 20, counts: TypeAccount},
}

func (c *Cloud) limit(counter string) int {
	if limit, set := c.host.Quotas[counter]; set {
		return limit
	}
	return quotas[counter].limit
}

// cost is how much of a counter a resource takes.
func cost(counter string, r Resource) int {
	switch r := r.(type) {
	case nil:
		return 0
	case *VM:
		if counter == QuotaCores {
			s, _ := sizeOf(r.Properties.HardwareProfile.VMSize)
			return s.NumberOfCores
		}
	case *Disk:
		if counter == map[string]string{premium: QuotaPremiumDisks, standard: QuotaStandardDisks}[r.SKU.Name] {
			return r.Properties.DiskSizeGB
		}
	}
	if r.Meta().Type == quotas[counter].counts {
		return 1
	}
	return 0
}

func (c *Cloud) used(counter string) (total int) {
	for _, r := range c.resources {
		total += cost(counter, r)
	}
	return total
}

func (c *Cloud) checkQuota(old, next Resource) *Error {
	for counter := range quotas {
		if more := cost(counter, next) - cost(counter, old); more > 0 && c.used(counter)+more > c.limit(counter) {
			return conflict("OperationNotAllowed", "Operation results in exceeding quota limits of %s. Maximum allowed: %d.", counter, c.limit(counter))
		}
	}
	return nil
}

type usage struct {
	Unit         string            `json:"unit"`
	CurrentValue int               `json:"currentValue"`
	Limit        int               `json:"limit"`
	Name         map[string]string `json:"name"`
}

func (c *Cloud) usages(namespace string) (list []usage) {
	for _, counter := range slices.Sorted(maps.Keys(quotas)) {
		if strings.EqualFold(quotas[counter].namespace, namespace) && !slices.Contains(c.host.Absent, counter) {
			list = append(list, usage{Unit: "Count", CurrentValue: c.used(counter), Limit: c.limit(counter), Name: map[string]string{"value": counter, "localizedValue": ""}})
		}
	}
	return list
}
