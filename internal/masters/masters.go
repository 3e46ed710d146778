// Package masters resizes and rebuilds the masters of a live cluster, one at a time.
//
// Every step goes by what the stamp, etcd and a record in the cluster show, so a run can end anywhere, and the next one carries on.
package masters

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Master is all that is known of one master at one moment.
type Master struct {
	Name string
	// VM is nil if it is gone.
	VM *VM
	// Recorded says that the cluster has a Record, which may be empty.
	Record   cluster.MasterRecord
	Recorded bool
	// Off says that the VM is stopped, or has failed. It is read only during a rebuild.
	Off bool
	// Member is nil if etcd has none for it, or was not asked.
	Member *cluster.Member
}

// VM is a master's, as the stamp lists it.
type VM struct {
	Tags       stamp.Tags
	Properties struct {
		// VMID is its incarnation.
		VMID            string
		HardwareProfile struct{ VMSize string }
	}
}

// Size is empty if the VM is gone.
func (m Master) Size() string {
	if m.VM == nil {
		return ""
	}
	return m.VM.Properties.HardwareProfile.VMSize
}

func (m Master) incarnation() string {
	if m.VM == nil {
		return ""
	}
	return m.VM.Properties.VMID
}

func (m Master) hasSize(size string) bool { return strings.EqualFold(m.Size(), size) }

func (m Master) serves() bool { return m.Member != nil && m.Member.Serves() }

// hasSuccessor reports whether an unfinished rebuild has made the new VM, which it does only once the old member is gone.
func (m Master) hasSuccessor() bool {
	return m.Record.Rebuilding && m.VM != nil && m.incarnation() != m.Record.Replaces
}

// Resumes reports whether a rebuild goes on with that VM.
func (m Master) Resumes() bool { return m.hasSuccessor() && (!m.Off || m.serves()) }

// ControlPlane is one cluster's masters, and the means to change them.
type ControlPlane struct {
	Stamp   *stamp.Client
	API     *cluster.Client
	Group   armid.GroupID
	Cluster names.Cluster
	// Wait returns a new time limit, for one step on one master.
	Wait func() *cluster.Wait
	// NewVM returns the function that makes a master's VM. It fails if it can tell that the VM could not join.
	NewVM func(ctx context.Context, name string) (create func(context.Context) error, _ error)
	// Owner is the stack's ID. No VM without it is deleted.
	Owner string
}

// VMID returns the ARM ID of a master's VM.
func (p ControlPlane) VMID(name string) string { return p.Group.Resource(armtype.VM, name) }

func (p ControlPlane) nicID(name string) string {
	return p.Group.Resource(armtype.NIC, names.NIC(name))
}

// List reads the masters from the stamp alone.
func (p ControlPlane) List(ctx context.Context) (masters []Master, _ error) {
	for _, name := range p.Cluster.Masters() {
		vm, err := stamp.Find[VM](ctx, p.Stamp, p.VMID(name))
		if err != nil {
			return nil, err
		}
		masters = append(masters, Master{Name: name, VM: vm})
	}
	return masters, nil
}

// Running names the masters whose VM is switched on, or may be.
func (p ControlPlane) Running(ctx context.Context) (running []string) {
	for _, name := range p.Cluster.Masters() {
		if view, err := p.Stamp.View(ctx, p.VMID(name)); !stamp.IsNotFound(err) && !view.Stopped() {
			running = append(running, name)
		}
	}
	return running
}

func (p ControlPlane) address(ctx context.Context, name string) (string, error) {
	type networkInterface struct {
		Properties struct {
			IPConfigurations []struct {
				Properties struct{ PrivateIPAddress string }
			}
		}
	}
	nic, err := stamp.Get[networkInterface](ctx, p.Stamp, p.nicID(name))
	if err != nil {
		return "", err
	}
	if len(nic.Properties.IPConfigurations) == 0 {
		return "", fmt.Errorf("the NIC of %s has no address", name)
	}
	return nic.Properties.IPConfigurations[0].Properties.PrivateIPAddress, nil
}

// editRecord returns a master's record as it is afterwards.
func (p ControlPlane) editRecord(ctx context.Context, name string, edit func(*cluster.MasterRecord)) (record cluster.MasterRecord, _ error) {
	err := p.Wait().For(ctx, "our record of "+name, func(ctx context.Context) error {
		records, err := p.API.ReadMasterRecords(ctx)
		if err != nil {
			return err
		}
		record = records[name]
		edit(&record)
		return p.API.RecordMaster(ctx, name, record)
	})
	return record, err
}

// afterwards takes a last step, which outlasts a Ctrl-C, a timeout, and the restart of an etcd member.
func (p ControlPlane) afterwards(ctx context.Context, goal string, step func(context.Context) error) error {
	wait := p.Wait()
	wait.Setting, wait.Timeout = "a fixed limit", 5*time.Minute
	return wait.For(context.WithoutCancel(ctx), goal, step)
}

// Carry does what a plan says. However it ends, it leaves the quorum guard in force.
func (p ControlPlane) Carry(ctx context.Context, plan Plan) error {
	if plan.GuardLifted {
		if err := p.restoreGuard(ctx); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Records)) {
		if _, err := p.editRecord(ctx, name, func(r *cluster.MasterRecord) { *r = plan.Records[name] }); err != nil {
			return err
		}
	}
	// A resize needs three members, so a rebuild comes first.
	for _, m := range plan.Rebuild {
		if err := p.rebuild(ctx, m, plan.Size); err != nil {
			return fmt.Errorf("controlPlane.rebuild: %s: %w", m.Name, err)
		}
	}
	if err := p.resizeAll(ctx, plan.Resize, plan.Size); err != nil {
		return fmt.Errorf("controlPlane.vmSize: %w", err)
	}
	return nil
}
