package components

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// roster enters in the state whatever comes and goes with the Args, before it is made. Pulumi records a resource only
// afterwards, so one whose create is killed, or fails, would stay for good if the Args were then set back.
type roster struct {
	pulumi.CustomResourceState

	Version pulumi.IntOutput    `pulumi:"version"`
	Dropped pulumi.IntMapOutput `pulumi:"dropped"`
}

func (p *plan) newRoster(ctx *pulumi.Context, preflight *Preflight) (*roster, error) {
	r := &roster{}
	return r, declare[schema.Roster](ctx, schema.TypeRoster, p.facts.InfraID, schema.Roster{Entries: p.rosterEntries()}, r, p.after(preflight))
}

func (p *plan) rosterEntries() map[string]bool {
	entries := map[string]bool{}
	add := func(kind string, names ...string) {
		for _, name := range names {
			entries[kind+name] = true
		}
	}
	add(schema.EntryTag, slices.Sorted(maps.Keys(p.Tags))...)
	add(schema.EntrySecurityRule, sshRules.names(len(p.Network.SSHAllowedCIDRs))...)
	if allowed := len(p.Network.APIAllowedCIDRs); allowed > 0 {
		add(schema.EntrySecurityRule, apiRules.names(egressAddresses(p.facts.LoadBalancerSKU) + allowed)[1:]...)
	}
	if servers := p.Network.DNSServers; len(servers) > 0 {
		add(schema.EntryResolvers, strings.Join(servers, ","))
	}
	if p.DNS.usesZone() {
		add(schema.EntryRecords, p.zoneID())
	}
	switch {
	case p.layout().Infra == 0:
	case p.topology().Has(spec.CapabilityRegistry):
		add(schema.EntryPlacement, "registry")
	default:
		add(schema.EntryPlacement, "")
	}
	for _, w := range p.Workers {
		owners := vmNames(Placement{InfraID: p.facts.InfraID}, w.Pool)
		add(schema.EntryMachine, owners...)
		if w.Pool.MachineAPI {
			set := p.facts.InfraID + "-" + w.Pool.Name
			add(schema.EntryMachineSet, set)
			owners = []string{set + "-?????"}
		}
		for _, vm := range owners {
			for _, disk := range w.DataDisks {
				add(schema.EntryDataDisk, names.DataDisk(vm, disk.LUN))
			}
		}
	}
	return entries
}

type cleanupArgs struct {
	API                    ClusterAPI
	InfraID, ResourceGroup string
	OwnerID                pulumi.StringInput
	RosterVersion          pulumi.IntInput
	Dropped                pulumi.IntMapInput
	Timeout                string
}

// cleanup removes what the roster has gained and lost again since a run last got this far. It must come after all that the roster lists.
func (p *plan) cleanup(ctx *pulumi.Context, api ClusterAPI, everything *step) (*step, error) {
	args := cleanupArgs{
		API:           api,
		InfraID:       p.facts.InfraID,
		ResourceGroup: p.facts.ResourceGroup,
		OwnerID:       p.identity.OwnerID,
		RosterVersion: p.roster.Version,
		Dropped:       p.roster.Dropped,
		Timeout:       p.Timeouts.Node,
	}
	cleanup := &step{}
	return cleanup, declare[schema.Cleanup](ctx, schema.TypeCleanup, p.facts.InfraID, args, cleanup, p.after(everything))
}
