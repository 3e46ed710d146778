// Package preflight asks a stamp, without changing it, whether an install can succeed.
package preflight

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Report holds what must be corrected, and what could not be shown to work.
type Report struct {
	Problems, Warnings problem.List
}

// inspection is what the checks share.
type inspection struct {
	schema.Preflight
	client  *stamp.Client
	cluster names.Cluster
	groupID armid.GroupID
	// region is the one to ask about, even if the config names another.
	region string
	// group is nil until it exists, and resources is what it holds.
	group     *stamp.Resource
	resources []stamp.Resource
	// live says that the cluster has finished its bootstrap.
	live bool
	// sizes lists the stamp's VM sizes, and machines the group's VMs. Each asks only once.
	sizes    func() ([]stamp.Size, error)
	machines func() ([]spec.Pool, error)
	// resolver is this machine's.
	resolver stamp.Resolver
}

// checks return an error if they could not look, which is a warning and never a pass.
var checks = []struct {
	name string
	// beforeInstall marks those that do not apply to a live cluster.
	beforeInstall bool
	run           func(*inspection, context.Context, *Report) error
}{
	{name: spec.CheckProviders, beforeInstall: false, run: (*inspection).checkProviders},
	{name: spec.CheckRights, beforeInstall: false, run: (*inspection).checkRights},
	{name: spec.CheckSizes, beforeInstall: false, run: (*inspection).checkSizes},
	{name: spec.CheckQuota, beforeInstall: false, run: (*inspection).checkQuota},
	{name: spec.CheckNames, beforeInstall: true, run: (*inspection).checkNames},
	{name: spec.CheckNetwork, beforeInstall: true, run: (*inspection).checkNetwork},
	{name: spec.CheckNetwork, beforeInstall: false, run: (*inspection).checkPoolSubnets},
	{name: spec.CheckPrincipals, beforeInstall: false, run: (*inspection).checkPrincipals},
	{name: spec.CheckClock, beforeInstall: false, run: (*inspection).checkClock},
	{name: spec.CheckImage, beforeInstall: true, run: (*inspection).checkImage},
	{name: spec.CheckRelease, beforeInstall: true, run: (*inspection).checkRelease},
	{name: spec.CheckSettings, beforeInstall: false, run: (*inspection).checkSettings},
	{name: spec.CheckAddresses, beforeInstall: false, run: (*inspection).checkAddresses},
	{name: spec.CheckInstaller, beforeInstall: true, run: (*inspection).checkPublishedEndpoints},
	{name: spec.CheckLayout, beforeInstall: true, run: (*inspection).checkLayout},
}

// Run makes every check that is not skipped, side by side.
func Run(ctx context.Context, client *stamp.Client, plan schema.Preflight) Report {
	// A preflight that waited out a failing stamp would no longer answer in seconds.
	ctx = stamp.Impatient(ctx)
	s := &inspection{Preflight: plan, client: client, cluster: names.Cluster(plan.InfraID), groupID: client.Group(plan.ResourceGroup), region: client.Config.Region}
	s.resolver = net.DefaultResolver
	s.sizes = sync.OnceValues(func() ([]stamp.Size, error) { return client.Sizes(ctx, s.region) })
	s.machines = sync.OnceValues(func() ([]spec.Pool, error) { return client.Machines(ctx, s.groupID) })
	var report Report
	s.run(ctx, spec.CheckRegion, (*inspection).checkRegion, &report)
	if err := s.survey(ctx); err != nil {
		report.Warnings.Addf("cluster.resourceGroup", "could not be read, so the checks take it as absent: %v", err)
	}

	parts := make([]Report, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		if !check.beforeInstall || !s.live {
			running.Go(func() { s.run(ctx, check.name, check.run, &parts[i]) })
		}
	}
	running.Wait()
	for _, part := range parts {
		report.Problems = append(report.Problems, part.Problems...)
		report.Warnings = append(report.Warnings, part.Warnings...)
	}
	// The installer would only repeat the problems above, in its own words.
	if !s.live && len(report.Problems) == 0 {
		s.run(ctx, spec.CheckInstaller, (*inspection).askInstaller, &report)
	}
	if s.live {
		s.warnOfLostMasters(&report)
	} else {
		s.warnUnverified(&report)
	}
	return report
}

func (s *inspection) run(ctx context.Context, name string, check func(*inspection, context.Context, *Report) error, report *Report) {
	if slices.Contains(s.Skip, name) {
		return
	}
	if err := check(s, ctx, report); err != nil {
		report.notChecked(name, err)
	}
}

func (r *Report) notChecked(check string, why error) {
	r.Warnings.Addf("preflight", "%s not checked: %v", check, why)
}

func (s *inspection) survey(ctx context.Context) (err error) {
	s.group, err = stamp.Find[stamp.Resource](ctx, s.client, string(s.groupID))
	if err != nil || s.group == nil {
		return err
	}
	s.resources, err = s.client.Resources(ctx, s.groupID)
	if err != nil {
		return err
	}
	set := s.find(armtype.AvailabilitySet, s.cluster.AvailabilitySet(s.Topology.LoadBalancerSKU, names.Master))
	// Somebody may have replaced the tags of a cluster that is ours.
	if set != nil && (s.owns(set.Tags) || set.Tags.Owner() == "" && s.NamesWereFree) {
		s.live, err = s.client.IsLive(ctx, s.groupID, s.cluster)
	}
	return err
}

func (s *inspection) warnOfLostMasters(report *Report) {
	for i := range s.Topology.ControlPlane.Replicas {
		if name := s.cluster.Machine(names.Master, i); s.find(armtype.VM, name) == nil {
			report.Warnings.Addf("controlPlane", "%s is gone; see \"A lost master\" in docs/masters.md", name)
		}
	}
}

func (s *inspection) owns(tags stamp.Tags) bool { return s.OwnerID != "" && tags.Owner() == s.OwnerID }

func (s *inspection) find(resourceType, name string) *stamp.Resource {
	i := slices.IndexFunc(s.resources, func(r stamp.Resource) bool { return r.Is(resourceType) && strings.EqualFold(r.Name, name) })
	if i < 0 {
		return nil
	}
	return &s.resources[i]
}

func (s *inspection) inRegion(namespace, collection string) string {
	return s.client.Subscription() + "/providers/" + namespace + "/locations/" + s.region + "/" + collection
}

// pool is a pool, with the config path that sets it.
type pool struct {
	spec.Pool
	path string
}

func (s *inspection) pools() []pool {
	pools := []pool{{Pool: s.Topology.ControlPlane, path: "controlPlane"}}
	for i, p := range s.Topology.Workers {
		pools = append(pools, pool{Pool: p, path: fmt.Sprintf("workers[%d]", i)})
	}
	return pools
}

// isIn reports whether a VM is named as one of a pool's: by its index, or by the machine API's five random characters.
func (s *inspection) isIn(p spec.Pool, vm string) bool {
	rest, found := strings.CutPrefix(vm, s.InfraID+"-"+cmp.Or(p.Name, names.Master)+"-")
	if p.MachineAPI {
		return found && len(rest) == 5 && !strings.Contains(rest, "-")
	}
	_, err := strconv.Atoi(rest)
	return found && err == nil
}
