package openshift

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

type cleanupStep = provider.Step[schema.Cleanup, provider.None]

// cleanup comes after all that a Roster lists, so whatever that had when a cleanup last ran is in the state,
// and is the engine's to delete. Of the rest, some may be in the state too. Removing those twice does no harm.
func (cs *clusters) cleanup() provider.Resource {
	return provider.Typed[schema.Cleanup, provider.None]{
		OnDiff: warnOfLostDisks,
		OnPreview: func(_ context.Context, s cleanupStep) (none provider.None, _ error) {
			if strays := straysOf(s); len(strays) > 0 {
				s.Warn("a run that did not finish may have left these, and `up` removes them: " + listed(strays))
			}
			return none, nil
		},
		OnCreate: cs.cleanUp,
		OnUpdate: cs.cleanUp,
	}
}

// straysOf puts the placement first, since a drain would wait for the router to move.
func straysOf(s cleanupStep) (strays []string) {
	for _, entry := range slices.Sorted(maps.Keys(s.In.Dropped)) {
		switch {
		case s.In.Dropped[entry] <= s.Old.RosterVersion:
		case strings.HasPrefix(entry, schema.EntryPlacement):
			strays = slices.Insert(strays, 0, entry)
		default:
			strays = append(strays, entry)
		}
	}
	return strays
}

// cleaner removes one kind of entry with each method.
type cleaner struct {
	cleanupStep
	clusters *clusters
	stamp    *stamp.Client
}

func (cs *clusters) cleanUp(ctx context.Context, s cleanupStep) (none provider.None, _ error) {
	client, err := s.Stamp(ctx)
	if err != nil {
		return none, err
	}
	c := cleaner{cleanupStep: s, clusters: cs, stamp: client}
	byKind := map[string]func(context.Context, string) error{
		schema.EntryDataDisk:     c.dataDisk,
		schema.EntryMachine:      c.machine,
		schema.EntryMachineSet:   c.machineSet,
		schema.EntryPlacement:    c.placement,
		schema.EntryRecords:      c.records,
		schema.EntryResolvers:    c.resolvers,
		schema.EntrySecurityRule: c.securityRule,
		schema.EntryTag:          c.tag,
	}
	for _, entry := range straysOf(s) {
		kind, name, _ := strings.Cut(entry, "/")
		remove, known := byKind[kind+"/"]
		if !known {
			s.Warn("a newer program may have left " + entry + ", which this one cannot remove")
		} else if err := remove(ctx, name); err != nil {
			return none, fmt.Errorf("removing %s: %w", entry, err)
		}
	}
	return none, nil
}

func (c cleaner) id(resourceType, name string) string {
	return c.stamp.Group(c.In.ResourceGroup).Resource(resourceType, name)
}

// machine drains its node. A VM is made only once its NIC is in the state, and goes when the engine deletes that.
func (c cleaner) machine(ctx context.Context, name string) error {
	type networkInterface struct {
		Tags       stamp.Tags
		Properties struct{ VirtualMachine *struct{ ID string } }
	}
	nicID := c.id(armtype.NIC, names.NIC(name))
	nic, err := stamp.Find[networkInterface](ctx, c.stamp, nicID)
	switch {
	case err != nil || nic == nil || nic.Tags.Owner() != c.In.OwnerID:
		return err
	case nic.Properties.VirtualMachine == nil:
		return c.stamp.Delete(ctx, nicID)
	}
	incarnation, err := incarnationOf(ctx, c.Call, c.id(armtype.VM, name))
	if err != nil {
		return err
	}
	api, wait, err := c.clusters.waitOn(c.Call, c.In.API, nodeTimeout, c.In.Timeout)
	if err != nil {
		return err
	}
	return wait.For(ctx, name+" to drain", func(ctx context.Context) error { return api.Retire(ctx, name, incarnation) })
}

func (c cleaner) machineSet(ctx context.Context, name string) error {
	api, wait, err := c.clusters.waitOn(c.Call, c.In.API, nodeTimeout, c.In.Timeout)
	if err != nil {
		return err
	}
	set := kube.MachineSets.Named(name)
	return wait.For(ctx, "MachineSet "+name, func(ctx context.Context) error {
		if ours, err := api.HasOurMachineSet(ctx, set); err != nil || !ours {
			return err
		}
		return api.RemoveMachineSet(ctx, set)
	})
}

// dataDisk leaves one that is attached. Its VM was made only once the disk was in the state, so the engine deletes it.
func (c cleaner) dataDisk(ctx context.Context, name string) error {
	if strings.Contains(name, "?") {
		return nil
	}
	id := c.id(armtype.Disk, name)
	disk, err := stamp.Find[struct {
		Tags      stamp.Tags
		ManagedBy string
	}](ctx, c.stamp, id)
	if err != nil || disk == nil || disk.Tags.Owner() != c.In.OwnerID || disk.ManagedBy != "" || disk.Tags.Get(sweep.KeepTag) != "" {
		return err
	}
	return c.stamp.Delete(ctx, id)
}

// placement is given "registry" for a cluster that has one.
func (c cleaner) placement(ctx context.Context, with string) error {
	return c.clusters.place(ctx, c.Call, schema.InfraPlacement{API: c.In.API, Registry: with != "", Timeout: c.In.Timeout}, false)
}

func (c cleaner) records(ctx context.Context, zoneID string) error {
	_, err := sweep.Zone(ctx, c.stamp, zoneID, sweep.Claim{Owner: c.In.OwnerID, Cluster: names.Cluster(c.In.InfraID)})
	return err
}

// resolvers takes them off our VNet, unless that has others by now.
func (c cleaner) resolvers(ctx context.Context, list string) error {
	id := c.id(armtype.VirtualNetwork, names.Cluster(c.In.InfraID).VirtualNetwork())
	var servers []any
	for server := range strings.SplitSeq(list, ",") {
		servers = append(servers, server)
	}
	row, stray := armtype.Named(armtype.VirtualNetwork), property.Map{"dhcpOptions": property.Map{"dnsServers": servers}}
	return stamp.Reconcile(ctx, func() error {
		live, err := stamp.Get[property.Map](ctx, c.stamp, id)
		if err != nil || !row.Matches(live, stray) {
			return err
		}
		return c.stamp.Put(ctx, id, row.Merge(live, stray, property.Map{}), stamp.Precondition{ETag: property.Text(live, "etag")})
	})
}

func (c cleaner) securityRule(ctx context.Context, name string) error {
	return c.stamp.Delete(ctx, c.id(armtype.SecurityGroup, names.Cluster(c.In.InfraID).SecurityGroup())+"/securityRules/"+name)
}

func (c cleaner) tag(ctx context.Context, key string) error {
	groupID := c.stamp.Group(c.In.ResourceGroup)
	group, err := stamp.Get[stamp.Resource](ctx, c.stamp, string(groupID))
	if err != nil {
		return err
	}
	resources, err := c.stamp.Resources(ctx, groupID)
	if err != nil {
		return err
	}
	for _, r := range append(resources, group) {
		if hasTag := len(r.Tags.Edited(nil, key)) < len(r.Tags); hasTag && r.Tags.Owner() == c.In.OwnerID {
			if err := c.stamp.EditTags(ctx, r.ID, nil, key); err != nil {
				return err
			}
		}
	}
	return nil
}
