package masters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// resizeAll keeps each master's record until the last is done. A run whose stack file has been set back then knows to take them all back.
func (p ControlPlane) resizeAll(ctx context.Context, masters []Master, size string) error {
	for _, m := range masters {
		if err := p.resize(ctx, m.Name, size); err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	for _, m := range masters {
		if _, err := p.editRecord(ctx, m.Name, func(r *cluster.MasterRecord) { r.ResizingFrom, r.Size = "", size }); err != nil {
			return err
		}
	}
	return nil
}

// resize ends with the master at work again: in the new size or, with an error, in the one that it had.
func (p ControlPlane) resize(ctx context.Context, name, size string) error {
	view, err := p.Stamp.AwaitIdle(ctx, p.VMID(name))
	if err != nil {
		return err
	}
	vm, err := stamp.Get[*VM](ctx, p.Stamp, p.VMID(name))
	if err != nil {
		return err
	}
	m := Master{Name: name, VM: vm}
	m.Record, err = p.editRecord(ctx, name, func(r *cluster.MasterRecord) {
		if r.ResizingFrom == "" || !m.hasSize(size) {
			r.ResizingFrom = m.Size()
		}
		r.Away = r.Away || !m.hasSize(size)
	})
	if err != nil {
		return err
	}
	// etcd refuses to start on a node whose address has changed.
	if err := p.Stamp.PinAddress(ctx, p.nicID(name)); err != nil {
		return err
	}
	if !m.hasSize(size) && !view.Stopped() {
		if err := p.takeOut(ctx, name); err != nil {
			return err
		}
	}
	if !m.hasSize(size) || view.Stopped() {
		if failure := p.startAs(ctx, name, size); failure != nil {
			return p.goBack(ctx, m, size, failure)
		}
	}
	return p.putBack(ctx, name)
}

// takeOut stops a master once nothing depends on it.
func (p ControlPlane) takeOut(ctx context.Context, name string) error {

	canSpare := func(ctx context.Context) error { return p.etcd().CanSpare(ctx, name) }
	wait := p.Wait()
	if err := wait.For(ctx, "etcd to be at rest", canSpare); err != nil {
		return err
	}
	// A drain can take long, so etcd is asked again at its end.
	err := p.Wait().For(ctx, name+" to drain", func(ctx context.Context) error {
		if err := p.API.Drain(ctx, name); err != nil {
			return err
		}
		return canSpare(ctx)
	})
	if err != nil {
		return errors.Join(err, p.callOff(ctx, name))
	}
	wait.Status("stopping " + name)
	err = p.Stamp.Stop(ctx, p.VMID(name))
	if err == nil {
		return nil
	}
	if view, viewErr := p.Stamp.AwaitIdle(ctx, p.VMID(name)); viewErr == nil && view.Running() {
		return errors.Join(err, p.callOff(ctx, name))
	}
	return fmt.Errorf("%w\n%s", err, mayBeOff)
}

const mayBeOff = "The master may be switched off; run `pulumi up` again soon"

// callOff puts a master back to work that has not been stopped.
func (p ControlPlane) callOff(ctx context.Context, name string) error {
	return p.afterwards(ctx, name+" to be released", func(ctx context.Context) error {
		if err := p.API.Release(ctx, name); err != nil {
			return err
		}
		return p.recordReturn(ctx, name)
	})
}

func (p ControlPlane) recordReturn(ctx context.Context, name string) error {
	_, err := p.editRecord(ctx, name, func(r *cluster.MasterRecord) { r.Away = false })
	return err
}

// startAs starts a VM that is switched off, in a size.
func (p ControlPlane) startAs(ctx context.Context, name, size string) error {
	p.Wait().Status("starting " + name + " as " + size)
	vm, err := stamp.Get[*VM](ctx, p.Stamp, p.VMID(name))
	if err != nil {
		return err
	}
	if !strings.EqualFold(vm.Properties.HardwareProfile.VMSize, size) {
		if err := p.Stamp.Resize(ctx, p.VMID(name), size); err != nil {
			return err
		}
	}
	return p.Stamp.Start(ctx, p.VMID(name))
}

// goBack takes every failure for a lack of room, since no source gives a stamp's code for that.
func (p ControlPlane) goBack(ctx context.Context, m Master, size string, failure error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w\n%s", failure, mayBeOff)
	}
	former := m.Record.ResizingFrom
	view, err := p.Stamp.AwaitIdle(ctx, p.VMID(m.Name))
	// The start may have failed only in its reply, and a master that runs is not stopped unchecked.
	if err == nil && view.Running() {
		return errors.Join(failure, p.putBack(ctx, m.Name))
	}
	if err := p.startAs(ctx, m.Name, former); err != nil {
		return fmt.Errorf("the stamp could not run it as %s: %w\nIt is switched off, since %s failed too: %w\n"+
			"etcd has two members. Ask the stamp's operator for room, and run `pulumi up` again", size, failure, former, err)
	}
	failure = fmt.Errorf("the stamp could not run it as %s, so it is %s again, and the masters after it are untouched. "+
		"Ask the stamp's operator for room, or set the size back; then run `pulumi up`\n%w", size, former, failure)
	return errors.Join(failure, p.putBack(ctx, m.Name))
}

// putBack waits for a master that has been started. Its Node may still look Ready from before, so etcd's word counts too.
func (p ControlPlane) putBack(ctx context.Context, name string) error {
	err := p.Wait().For(ctx, name+" to be back, and three healthy members", func(ctx context.Context) error {
		if err := p.API.Release(ctx, name); err != nil {
			return err
		}
		if ready, err := p.API.IsReady(ctx, name); err != nil || !ready {
			return cmp.Or(err, errors.New("its Node is not Ready"))
		}
		return p.etcd().Whole(ctx, name)
	})
	if err != nil {
		return err
	}
	return p.recordReturn(ctx, name)
}
