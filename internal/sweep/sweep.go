package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Machines deletes the claim's VMs, NICs and OS disks, which pin the network. It never deletes a volume.
func Machines(ctx context.Context, c *stamp.Client, id armid.GroupID, claim Claim) error {
	s, err := begin(ctx, c, id, claim)
	if err != nil || s == nil {
		return err
	}
	decisions, err := s.removeVMs(ctx)
	if err != nil {
		return err
	}
	parts := having(decisions, remove, func(o object) bool { return o.Is(armtype.NIC) || o.isSystemDisk() })
	return remains(inParallel(parts, func(d decision) error { return c.Delete(ctx, d.ID) }))
}

// Group deletes all of the claim's resources in a group, a running cluster's too, and
// then the group if it is the claim's and nothing stays in it. It reports what does.
func Group(ctx context.Context, c *stamp.Client, id armid.GroupID, claim Claim) (Report, error) {
	s, err := begin(ctx, c, id, claim)
	if err != nil || s == nil {
		return nil, err
	}
	decisions, err := s.removeVMs(ctx)
	if err != nil {
		return nil, err
	}
	report, err := s.removeRest(ctx, decisions)
	if err != nil {
		return nil, remains(err)
	}
	// Our tags go only now, so that a destroy that failed can be run again with the same proof.
	err = inParallel(having(decisions, release, anyObject), func(d decision) error { return claim.disown(ctx, c, d.object) })
	if err != nil {
		return nil, err
	}
	ownGroup := claim.owns(s.group.Tags)
	for _, d := range decisions {
		neighbour := !ownGroup && d.action == keep && d.Tags.Owner() != ""
		if d.reason != "" && !neighbour {
			report = append(report, Kept{ID: d.ID, Reason: d.reason})
		}
	}
	if !ownGroup {
		return report, nil
	}
	return s.removeGroup(ctx, decisions, report)
}

// sweeper is one sweep of one group.
type sweeper struct {
	client *stamp.Client
	claim  Claim
	id     armid.GroupID
	group  stamp.Resource
	// adopted holds lower-case IDs. A list may not show a new tag yet, and a resource may have no room for one.
	adopted map[string]bool
}

// begin returns nil if the group is gone.
func begin(ctx context.Context, c *stamp.Client, id armid.GroupID, claim Claim) (*sweeper, error) {
	group, err := stamp.Find[stamp.Resource](ctx, c, string(id))
	if err != nil || group == nil {
		return nil, err
	}
	return &sweeper{client: c, claim: claim, id: id, group: *group, adopted: map[string]bool{}}, nil
}

// removeVMs looks again after each round, since a cluster makes things until its last VM is gone.
// It returns the decisions about all else. If a VM remains, nothing else may go.
func (s *sweeper) removeVMs(ctx context.Context) ([]decision, error) {
	const rounds = 6
	isVM := func(o object) bool { return o.Is(armtype.VM) }
	isOwnVM := func(o object) bool { return isVM(o) && s.claim.owns(o.Tags) }
	for range rounds {
		objects, err := survey(ctx, s.client, s.id, slices.Concat(machineTypes, networkTypes))
		if err != nil {
			return nil, err
		}
		decisions, err := s.adoptAndDecide(ctx, objects)
		if err != nil {
			return nil, err
		}
		// The masters are among our own. While they run, the machine API may replace the VMs that it made.
		vms := having(decisions, remove, isOwnVM)
		if len(vms) == 0 {
			vms = having(decisions, remove, isVM)
		}
		if len(vms) == 0 {
			return decisions, nil
		}
		if err := inParallel(vms, func(d decision) error { return s.client.Delete(ctx, d.ID) }); err != nil {
			return nil, remains(err)
		}
	}
	return nil, fmt.Errorf("something goes on making VMs for the cluster %s in group %s; stop it, and destroy again", s.claim.Cluster, s.group.Name)
}

// adoptAndDecide writes every lesser proof down as our owner tag, and returns decisions with no adopt among them.
func (s *sweeper) adoptAndDecide(ctx context.Context, objects []object) ([]decision, error) {
	for {
		for i, o := range objects {
			if s.adopted[strings.ToLower(o.ID)] && o.Tags.Owner() == "" {
				objects[i].Tags = o.Tags.Edited(s.claim.label())
			}
		}
		decisions := s.claim.decide(s.group.Tags, objects)
		pending := having(decisions, adopt, anyObject)
		if len(pending) == 0 {
			return decisions, nil
		}
		if err := inParallel(pending, func(d decision) error { return s.claim.adopt(ctx, s.client, d.ID) }); err != nil {
			return nil, err
		}
		for _, d := range pending {
			s.adopted[strings.ToLower(d.ID)] = true
		}
	}
}

// removeRest goes on after a failure, so that as little as possible is left. It reports the zones that stay.
func (s *sweeper) removeRest(ctx context.Context, decisions []decision) (report Report, _ error) {
	var failures []error
	for stage := armtype.SweptFirst; stage <= armtype.SweptLast; stage++ {
		doomed := having(decisions, remove, func(o object) bool { return armtype.Named(o.Type).Sweep == stage })
		failures = append(failures, inParallel(doomed, func(d decision) error { return s.client.Delete(ctx, d.ID) }))
	}
	for _, zone := range having(decisions, remove, func(o object) bool { return o.Is(armtype.Zone) }) {
		kept, err := Zone(ctx, s.client, zone.ID, s.claim)
		report = append(report, kept...)
		failures = append(failures, err)
	}
	return report, errors.Join(failures...)
}

// removeGroup looks once more, since ARM would take along whatever has come since the decisions were made.
func (s *sweeper) removeGroup(ctx context.Context, decisions []decision, report Report) (Report, error) {
	resources, err := s.client.Resources(ctx, s.id)
	if err != nil {
		return nil, err
	}
	for _, r := range resources {
		if !slices.ContainsFunc(decisions, func(d decision) bool { return d.hasID(r.ID) }) {
			report = append(report, Kept{ID: r.ID, Reason: "it was made during the destroy"})
		}
	}
	if len(report) == 0 {
		return nil, s.client.Delete(ctx, string(s.id))
	}
	report = append(report, Kept{ID: string(s.id), Reason: "it is not empty; to install into it again, name it in cluster.resourceGroup"})
	return report, s.claim.disown(ctx, s.client, object{Resource: s.group})
}
