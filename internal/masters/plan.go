package masters

import (
	"context"
	"fmt"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// RestorePage is where a cluster without a quorum is sent.
const RestorePage = `see "Restore a lost quorum" in docs/masters.md`

// Request is what the stack file asks of the masters.
type Request struct {
	Size string
	// Resize says that the size has changed in the stack file. A master that somebody has resized by hand is no reason to reboot it.
	Resize bool
	// Rebuild names the masters in controlPlane.rebuild.
	Rebuild []string
	// Before names those that were there at the last run that succeeded. First says that Pulumi's state has no such run.
	Before []string
	First  bool
}

// Plan is the work that a Request comes to.
type Plan struct {
	Rebuild, Resize []Master
	Size            string
	// GuardLifted says that a killed run has left its override.
	GuardLifted bool
	// Records are those that change with no work.
	Records map[string]cluster.MasterRecord
	// Spent names the masters that are in trouble, and whose entry in the Request has been used. Needless names the healthy ones that a First run finds there.
	Spent, Needless []string
	// Resized holds those that have another size, and keep it.
	Resized []Master
}

// Plan looks, and changes nothing. It asks etcd only if there may be work. A RefusedError says why the Request cannot be met.
func (p ControlPlane) Plan(ctx context.Context, request Request) (Plan, error) {
	masters, err := p.List(ctx)
	if err != nil {
		return Plan{}, err
	}
	records, err := p.API.ReadMasterRecords(ctx)
	if err != nil {
		return Plan{}, err
	}
	lifted, err := p.API.QuorumGuardLifted(ctx)
	if err != nil {
		return Plan{}, err
	}
	for i, m := range masters {
		masters[i].Record, masters[i].Recorded = records[m.Name]
		if masters[i].hasSuccessor() {
			view, err := p.Stamp.View(ctx, p.VMID(m.Name))
			if err != nil {
				return Plan{}, err
			}
			masters[i].Off = isOff(view)
		}
	}
	var members []cluster.Member
	if request.needsEtcd(masters) {
		members, err = p.API.Members(ctx, p.Cluster.Masters())
		if err != nil {
			return Plan{}, fmt.Errorf("etcd could not be asked for its members: %w", err)
		}
	}
	plan, err := request.decide(masters, members)
	plan.GuardLifted = lifted
	return plan, err
}

func (r Request) needsEtcd(masters []Master) bool {
	return len(r.Rebuild) > 0 || slices.ContainsFunc(masters, func(m Master) bool {
		return m.Record.Rebuilding || r.findsResizeBegun(m) || r.Resize && !m.hasSize(r.Size)
	})
}

// decide is the only place that chooses what is done to a master.
func (r Request) decide(masters []Master, members []cluster.Member) (Plan, error) {
	plan := Plan{Size: r.Size, Records: map[string]cluster.MasterRecord{}}
	var all []string
	for i, m := range masters {
		all = append(all, m.Name)
		masters[i].Member = memberOf(members, m.Name)
	}
	for _, m := range masters {
		if err := r.decideRebuild(m, &plan); err != nil {
			return Plan{}, err
		}
	}
	if len(plan.Rebuild) > 0 {
		// A member without a name is one that the operator has just added, and whose master is about to start it.
		first := plan.Rebuild[0].Name
		if _, err := othersServe(members, func(m cluster.Member) bool { return m.Name == first || m.Name == "" }); err != nil {
			return Plan{}, refuse("controlPlane.rebuild: %s cannot be rebuilt, since %v. Get that master running first; if two are lost, %s", first, err, RestorePage)
		}
	}
	r.decideResize(masters, &plan)
	// A rebuild brings the third member back, and so does the end of a resize that has stopped a master.
	if len(plan.Resize) > 0 && len(plan.Rebuild) == 0 && !plan.Resize[0].isStoppedByUs() {
		if err := isWhole(members, all); err != nil {
			return Plan{}, refuse(`controlPlane.vmSize: no master is resized, since %v. Get it running, or see "Rebuild a master" in docs/masters.md`, err)
		}
	}
	return plan, nil
}

// Reboots names the masters that a resize has yet to stop.
func (p Plan) Reboots() (names []string) {
	for _, m := range p.Resize {
		if m.VM != nil && !m.hasSize(p.Size) {
			names = append(names, m.Name)
		}
	}
	return names
}

func refuse(format string, args ...any) error {
	return cluster.RefusedError(fmt.Sprintf(format, args...))
}

// isUsed reports whether a master's entry in controlPlane.rebuild may rebuild it no more.
func (r Request) isUsed(m Master) bool {
	if m.Recorded {
		return m.Record.Rebuilt
	}
	// The entry is from before the install, or from a release that recorded a rebuild only in the VM's tag.
	return slices.Contains(r.Before, m.Name) || r.First && m.VM != nil && m.VM.Tags.Get(names.RebuildTag) != ""
}

func (r Request) decideRebuild(m Master, plan *Plan) error {
	record := m.Record
	record.Rebuilt = slices.Contains(r.Rebuild, m.Name)
	switch {
	case m.Resumes():
		plan.Rebuild = slices.Insert(plan.Rebuild, 0, m)
		return nil
	case !record.Rebuilt:
	case r.isUsed(m):
		if !m.serves() && !m.isStoppedByUs() {
			plan.Spent = append(plan.Spent, m.Name)
		}
	case !m.serves():
		plan.Rebuild = append(plan.Rebuild, m)
		return nil
	case r.First:
		// An earlier release took the entry, and a newer program must not stop for it.
		plan.Needless = append(plan.Needless, m.Name)
	default:
		return refuse("controlPlane.rebuild: the VM %s still exists, and its etcd member is healthy, so it is not rebuilt; take it off the list. "+
			"If only its Node is gone, restart the VM. To have it rebuilt all the same, stop the VM first", m.Name)
	}
	record.Rebuilding, record.Replaces = false, ""
	if record != m.Record {
		plan.Records[m.Name] = record
	}
	return nil
}

func (m Master) isStoppedByUs() bool {
	return m.Record.Away && m.VM != nil && !m.serves()
}

// findsResizeBegun reports whether a run has left a master in the middle of a resize, or in a size that is no longer asked for.
func (r Request) findsResizeBegun(m Master) bool {
	return m.Record.ResizingFrom != "" || m.VM != nil && m.hasSize(m.Record.Size) && !m.hasSize(r.Size)
}

// decideResize brings every master to the size once a resize has begun, even if the stack file has been set back since.
func (r Request) decideResize(masters []Master, plan *Plan) {
	resizing := r.Resize || slices.ContainsFunc(masters, r.findsResizeBegun)
	for _, m := range masters {
		rebuilt := slices.ContainsFunc(plan.Rebuild, func(other Master) bool { return other.Name == m.Name })
		switch {
		case rebuilt && !m.Resumes() && m.Record.ResizingFrom == "":
			// Its new VM is made with the size.
		case !rebuilt && m.Record.Away && m.VM != nil:
			// While it is drained or stopped, no other can be.
			plan.Resize = slices.Insert(plan.Resize, 0, m)
		case m.Record.ResizingFrom != "" && (m.VM != nil || rebuilt), resizing && !m.hasSize(r.Size):
			plan.Resize = append(plan.Resize, m)
		case m.VM != nil && !m.hasSize(r.Size):
			plan.Resized = append(plan.Resized, m)
		}
	}
}
