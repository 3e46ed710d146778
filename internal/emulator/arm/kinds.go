package arm

import (
	"regexp"
	"slices"
	"strings"
)

// Resource types.
const (
	TypeGroup    = "Microsoft.Resources/resourceGroups"
	TypeVNet     = "Microsoft.Network/virtualNetworks"
	TypeNSG      = "Microsoft.Network/networkSecurityGroups"
	TypePublicIP = "Microsoft.Network/publicIPAddresses"
	TypeBalancer = "Microsoft.Network/loadBalancers"
	TypeNIC      = "Microsoft.Network/networkInterfaces"
	TypeZone     = "Microsoft.Network/dnszones"
	TypeRecord   = "Microsoft.Network/dnszones/A"
	TypeVM       = "Microsoft.Compute/virtualMachines"
	TypeSet      = "Microsoft.Compute/availabilitySets"
	TypeImage    = "Microsoft.Compute/images"
	TypeDisk     = "Microsoft.Compute/disks"
	TypeSnapshot = "Microsoft.Compute/snapshots"
	TypeAccount  = "Microsoft.Storage/storageAccounts"
)

// polling is how a provider reports on a write.
type polling int

const (
	immediate polling = iota
	// byOperation sends Azure-AsyncOperation, with Location too if the status is 202.
	byOperation
	// byLocation sends only Location.
	byLocation
)

// kind is one row of the stamp's catalogue.
type kind struct {
	name     string
	empty    func() Resource
	versions []string
	names    *regexp.Regexp
	// created is the status of a PUT that creates.
	created     int
	put, delete polling
	etags       bool
	// inUse is the code for deleting one that is held.
	inUse string
}

var (
	resourceVersions = []string{"2019-10-01", "2018-05-01", "2018-02-01", "2016-06-01"}
	networkVersions  = []string{"2018-11-01", "2018-10-01", "2018-08-01", "2018-06-01", "2017-11-01", "2017-10-01"}
	dnsVersions      = []string{"2016-04-01"}
	computeVersions  = []string{"2020-06-01", "2019-07-01", "2019-03-01", "2017-12-01", "2017-03-30"}
	diskVersions     = []string{"2019-11-01", "2019-07-01", "2019-03-01", "2018-09-30", "2018-06-01", "2018-04-01", "2017-03-30"}
	storageVersions  = []string{"2019-06-01", "2017-10-01"}

	groupName   = regexp.MustCompile(`^[-\pL\pN_().]{0,89}[-\pL\pN_()]$`)
	commonName  = regexp.MustCompile(`^[a-zA-Z0-9]([-\w.]{0,78}\w)?$`)
	zoneName    = regexp.MustCompile(`^([a-zA-Z0-9][-a-zA-Z0-9]{0,62}\.)+[a-zA-Z][-a-zA-Z0-9]{0,62}$`)
	recordName  = regexp.MustCompile(`^(@|(\*|[-\w]+)(\.[-\w]+)*)$`)
	accountName = regexp.MustCompile(`^[a-z0-9]{3,24}$`)
)

func maker[T any, P interface {
	*T
	Resource
}]() Resource {
	return P(new(T))
}

var kinds = []*kind{
	{
		name: TypeGroup, empty: maker[Group], versions: resourceVersions, names: groupName,
		created: 201, put: immediate, delete: byLocation,
	},
	{
		name: TypeVNet, empty: maker[VNet], versions: networkVersions, names: commonName,
		created: 201, put: byOperation, delete: byOperation, etags: true, inUse: "InUseSubnetCannotBeDeleted",
	},
	{
		name: TypeNSG, empty: maker[NSG], versions: networkVersions, names: commonName,
		created: 201, put: byOperation, delete: byOperation, etags: true, inUse: "InUseNetworkSecurityGroupCannotBeDeleted",
	},
	{
		name: TypePublicIP, empty: maker[PublicIP], versions: networkVersions, names: commonName,
		created: 201, put: byOperation, delete: byOperation, etags: true, inUse: "PublicIPAddressCannotBeDeleted",
	},
	{
		name: TypeBalancer, empty: maker[Balancer], versions: networkVersions, names: commonName,
		created: 201, put: byOperation, delete: byOperation, etags: true, inUse: "LoadBalancerInUse",
	},
	{
		name: TypeNIC, empty: maker[NIC], versions: networkVersions, names: commonName,
		created: 201, put: immediate, delete: byOperation, etags: true, inUse: "NicInUse",
	},
	{
		name: TypeZone, empty: maker[Zone], versions: dnsVersions, names: zoneName,
		created: 201, put: immediate, delete: byOperation, etags: true,
	},
	{
		name: TypeRecord, empty: maker[Record], versions: dnsVersions, names: recordName,
		created: 201, put: immediate, delete: immediate, etags: true,
	},
	{
		name: TypeVM, empty: maker[VM], versions: computeVersions, names: commonName,
		created: 201, put: byOperation, delete: byOperation,
	},
	{
		name: TypeSet, empty: maker[AvailabilitySet], versions: computeVersions, names: commonName,
		created: 200, put: immediate, delete: immediate, inUse: "OperationNotAllowed",
	},
	{
		name: TypeImage, empty: maker[Image], versions: computeVersions, names: commonName,
		created: 201, put: byOperation, delete: byOperation,
	},
	{
		name: TypeDisk, empty: maker[Disk], versions: diskVersions, names: commonName,
		created: 202, put: byOperation, delete: byOperation, inUse: "OperationNotAllowed",
	},
	{
		name: TypeSnapshot, empty: maker[Snapshot], versions: diskVersions, names: commonName,
		created: 202, put: byOperation, delete: byOperation,
	},
	{
		name: TypeAccount, empty: maker[Account], versions: storageVersions, names: accountName,
		created: 202, put: byLocation, delete: immediate,
	},
}

func kindOf(resourceType string) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return strings.EqualFold(k.name, resourceType) }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// otherVersions covers what is not a stored resource, by type or else by namespace.
var otherVersions = map[string][]string{
	"microsoft.resources/subscriptions": {"2016-06-01"},
	"microsoft.resources":               resourceVersions,
	"microsoft.authorization":           {"2015-07-01"},
	"microsoft.compute/skus":            {"2021-07-01", "2019-04-01", "2017-09-01"},
	"microsoft.compute":                 computeVersions,
	"microsoft.network":                 networkVersions,
	"microsoft.storage":                 storageVersions,
}

func (c *Cloud) versionsOf(resourceType string) []string {
	for name, versions := range c.host.APIVersions {
		if strings.EqualFold(name, resourceType) {
			return versions
		}
	}
	if k := kindOf(resourceType); k != nil {
		return k.versions
	}
	if versions, found := otherVersions[key(resourceType)]; found {
		return versions
	}
	namespace, _, _ := strings.Cut(key(resourceType), "/")
	return otherVersions[namespace]
}
