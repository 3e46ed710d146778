package components

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-azure-native-sdk/network/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const recordTTL = 60

// PublicDnsArgs describes a cluster's records.
type PublicDnsArgs struct {
	Placement
	// Domain is <cluster name>.<base domain>.
	Domain string
	// ExistingZone is a zone at or above Domain. If it is nil, a zone for Domain is created.
	ExistingZone *Zone
	// Records maps hosts under Domain, such as "api", to their addresses. With none, there is no zone either.
	Records pulumi.StringMap
}

// Zone locates a DNS zone.
type Zone struct {
	Name          string
	ResourceGroup string
}

// PublicDns holds a cluster's records. A stamp has no private zones, so
// api-int publishes a private address.
type PublicDns struct {
	pulumi.ResourceState
	family

	// NameServers are those to delegate to. For an existing zone there are none.
	NameServers pulumi.StringArrayOutput
}

// NewPublicDns declares PublicDns.
func NewPublicDns(ctx *pulumi.Context, name string, args PublicDnsArgs, opts ...pulumi.ResourceOption) (*PublicDns, error) {
	var check checker
	check.require("InfraID", args.InfraID)
	check.require("Domain", args.Domain)
	if zone := args.ExistingZone; zone != nil {
		check.require("ExistingZone.Name", zone.Name)
		check.require("ExistingZone.ResourceGroup", zone.ResourceGroup)
	} else {
		check.require("ResourceGroup", args.ResourceGroup)
	}
	for _, host := range slices.Sorted(maps.Keys(args.Records)) {
		check.require("Records."+host, args.Records[host])
	}
	if err := check.Err("in PublicDnsArgs"); err != nil {
		return nil, err
	}
	d := &PublicDns{NameServers: pulumi.StringArray{}.ToStringArrayOutput()}
	child, err := begin(ctx, "openshift-azurestack:index:PublicDns", name, d, opts...)
	if err != nil {
		return nil, err
	}
	if len(args.Records) == 0 {
		return d, ctx.RegisterResourceOutputs(d, pulumi.Map{"nameServers": d.NameServers})
	}
	zoneName, group := args.Domain, args.ResourceGroup
	var zoneInput pulumi.StringInput
	if zone := args.ExistingZone; zone != nil {
		zoneName, zoneInput, group = zone.Name, pulumi.String(zone.Name), pulumi.String(zone.ResourceGroup)
	} else {
		zone, err := network.NewZone(ctx, name+"-zone", &network.ZoneArgs{
			ZoneName:          pulumi.String(zoneName),
			ResourceGroupName: group,
			Location:          pulumi.String("global"),
			Tags:              args.tags(),
		}, child)
		if err != nil {
			return nil, err
		}
		zoneInput, d.NameServers = zone.Name, zone.NameServers
		d.announce(ctx, zoneName)
	}
	for _, host := range slices.Sorted(maps.Keys(args.Records)) {
		_, err := network.NewRecordSet(ctx, name+"-"+strings.TrimPrefix(host, "*."), &network.RecordSetArgs{
			RelativeRecordSetName: pulumi.String(names.Record(host, args.Domain, zoneName)),
			ZoneName:              zoneInput,
			ResourceGroupName:     group,
			RecordType:            pulumi.String("A"),
			Ttl:                   pulumi.Float64(recordTTL),
			ARecords:              network.ARecordArray{network.ARecordArgs{Ipv4Address: args.Records[host]}},
			Metadata:              args.ownership(),
		}, child)
		if err != nil {
			return nil, err
		}
	}
	return d, ctx.RegisterResourceOutputs(d, pulumi.Map{"nameServers": d.NameServers})
}

// announce does not wait for the stack's outputs: the install may need the delegation to get that far.
func (d *PublicDns) announce(ctx *pulumi.Context, zone string) {
	d.NameServers.ApplyT(func(servers []string) (bool, error) {
		if ctx.DryRun() {
			return false, nil
		}
		// On one line, since the display shows no more of a message until the run has ended.
		records := make([]string, len(servers))
		for i, server := range servers {
			records[i] = fmt.Sprintf("%q", zone+". IN NS "+strings.TrimSuffix(server, ".")+".")
		}
		message := "unless you have, add " + strings.Join(records, " and ") + " to the parent zone"
		return true, ctx.Log.Info(message, &pulumi.LogArgs{Resource: d})
	})
}
