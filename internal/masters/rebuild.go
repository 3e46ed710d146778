package masters

import (
	"context"
	"errors"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
)

// rebuild is Red Hat's procedure for a master that has no Machine, "Replacing an unhealthy etcd member".
func (p ControlPlane) rebuild(ctx context.Context, m Master, size string) error {
	address, err := p.address(ctx, m.Name)
	if err != nil {
		return err
	}
	keep, err := p.keepsSuccessor(ctx, m)
	if err != nil {
		return err
	}
	if !keep {
		if err := p.replaceVM(ctx, m, address, size); err != nil {
			return err
		}
	}
	if err := p.join(ctx, schema.Machine{ID: p.VMID(m.Name), Address: address}); err != nil {
		return err
	}
	_, err = p.editRecord(ctx, m.Name, func(r *cluster.MasterRecord) { r.Rebuilt, r.Rebuilding, r.Replaces = true, false, "" })
	return err
}

// keepsSuccessor waits for the end of what an earlier run began on the new VM, and reports whether that VM may yet join.
func (p ControlPlane) keepsSuccessor(ctx context.Context, m Master) (bool, error) {
	if !m.Resumes() || m.serves() {
		return m.Resumes(), nil
	}
	p.Wait().Status("waiting for the VM that an earlier run began")
	view, err := p.Stamp.AwaitIdle(ctx, p.VMID(m.Name))
	if stamp.IsNotFound(err) {
		return false, nil
	}
	return !isOff(view), err
}

func isOff(view stamp.InstanceView) bool { return view.Boot() == stamp.BootFailed || view.Stopped() }

// replaceVM deletes the dead VM last, so that its disk is still there if etcd will not let it go.
func (p ControlPlane) replaceVM(ctx context.Context, m Master, address, size string) error {
	if m.VM != nil && (p.Owner == "" || m.VM.Tags.Owner() != p.Owner) {
		return errors.New("its VM does not carry this stack's owner tag, and so is not deleted; delete it by hand, and run `pulumi up` again")
	}
	create, err := p.NewVM(ctx, m.Name)
	if err != nil {
		return err
	}
	_, err = p.editRecord(ctx, m.Name, func(r *cluster.MasterRecord) { r.Rebuilding, r.Replaces, r.Size = true, m.incarnation(), size })
	if err != nil {
		return err
	}
	forget := func(ctx context.Context) error {
		if err := p.etcd().Remove(ctx, m.Name, address); err != nil {
			return err
		}
		return p.API.ForgetMaster(ctx, m.Name)
	}
	const goal = "the cluster to forget the old master"
	if m.VM != nil {
		p.stopDeadVM(ctx, m.Name)
		if err := p.Wait().For(ctx, goal, forget); err != nil {
			return err
		}
	}
	p.Wait().Status("deleting what is left of " + m.Name)
	if err := sweep.VM(ctx, p.Stamp, p.VMID(m.Name), sweep.Claim{Owner: p.Owner}); err != nil {
		return err
	}
	// A VM that could not be stopped may have registered again.
	if err := p.Wait().For(ctx, goal, forget); err != nil {
		return err
	}
	p.Wait().Status("making " + m.Name)
	return create(ctx)
}

// stopDeadVM keeps the operator from adding its member again. A VM on a broken host may be deleted although it cannot be stopped.
func (p ControlPlane) stopDeadVM(ctx context.Context, name string) {
	view, err := p.Stamp.View(ctx, p.VMID(name))
	if err == nil && !view.Stopped() {
		err = p.Stamp.Stop(ctx, p.VMID(name))
	}
	if err != nil && !stamp.IsNotFound(err) {
		p.Wait().Warn(name + " could not be stopped before it is deleted: " + err.Error())
	}
}

// join lifts the quorum guard only once the operator knows the new master, and so gives that its revision first. Any
// earlier, it would roll the shorter list of members out to the two survivors, and the restart of either costs the quorum.
func (p ControlPlane) join(ctx context.Context, machine schema.Machine) (err error) {
	name := armid.Name(machine.ID)
	defer p.API.Admit(machine)()
	err = p.Wait().For(ctx, name+" to join", func(ctx context.Context) error {
		if err := p.API.Joined(ctx, machine); err != nil {
			return err
		}
		return p.API.EtcdKnows(ctx, name)
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.restoreGuard(ctx)) }()
	if err := p.Wait().For(ctx, "the quorum guard's override", p.API.LiftQuorumGuard); err != nil {
		return err
	}
	return p.Wait().For(ctx, "its member to vote", func(ctx context.Context) error { return p.etcd().Joined(ctx, name) })
}

func (p ControlPlane) restoreGuard(ctx context.Context) error {
	if err := p.afterwards(ctx, "the quorum guard to be restored", p.API.RestoreQuorumGuard); err != nil {
		return fmt.Errorf("the quorum guard's override may still be set, and the next `pulumi up` clears it: %w", err)
	}
	return nil
}
