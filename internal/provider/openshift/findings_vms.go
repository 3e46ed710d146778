package openshift

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// vmFindings is how far one VM has got. If the stamp could not be asked, all three flags are false.
type vmFindings struct {
	id, name string
	// up says that the stamp or the cluster has heard from the guest, and silent that neither has though the VM runs.
	up, silent bool
	// down says that the VM is gone, switched off, or was never started.
	down bool
}

func (f *findings) addVMs(ctx context.Context, c *stamp.Client, api *cluster.Client, vmIDs []string) {
	var emptyLogs []string
	for _, id := range vmIDs {
		vm := vmFindings{id: id, name: armid.Name(id)}
		view, err := c.View(ctx, id)
		switch {
		case stamp.IsNotFound(err):
			vm.down = true
			f.sum(vm, "does not exist")
		case err != nil:
			f.sum(vm, "could not be examined: %v", err)
		default:
			// The stamp's word on a late VM may be out of date, so the cluster's comes first.
			vm.up = f.apiAnswers && !errors.Is(api.Joined(ctx, schema.Machine{ID: id}), cluster.ErrNotRegistered)
			f.addBoot(&vm, view)
			f.addScreenshot(ctx, c, vm, view)
			if empty := f.addSerialLog(ctx, c, vm); empty {
				emptyLogs = append(emptyLogs, vm.name)
			}
		}
		f.vms = append(f.vms, vm)
	}
	if len(emptyLogs) > 0 {
		f.summary = append(f.summary, "The serial log is empty on "+strings.Join(emptyLogs, ", ")+
			". RHCOS writes only to the screen on the bootstrap VM, on a node until it has rebooted into its first update,"+
			" and in a cluster without the kernel argument console=ttyS0. Open the screenshots.")
	}
}

func (f *findings) sum(vm vmFindings, format string, args ...any) {
	f.summary = append(f.summary, vm.name+": "+fmt.Sprintf(format, args...))
}

func (f *findings) addBoot(vm *vmFindings, view stamp.InstanceView) {
	switch boot := view.Boot(); {
	case view.Stopped():
		vm.up, vm.down = false, true
		f.sum(*vm, "is switched off")
	case vm.up || boot == stamp.CheckedIn:
		vm.up = true
	case boot == stamp.BootFailed:
		vm.down = true
		f.sum(*vm, "has failed on the stamp: %s", view.Failure())
	case boot == stamp.Late:
		vm.silent = true
		f.sum(*vm, "did not check in while the stamp waited for it")
	case boot == stamp.Booting:
		vm.silent = true
		f.sum(*vm, "has not checked in yet")
	}
	if vm.silent && f.balancers.blockEgress(nicOf(vm.id)) {
		f.advise("Cause: %s is behind a Standard balancer with no outbound path, so it can pull no image. `pulumi up --refresh` restores the outbound rule.", vm.name)
	}
}

func (f *findings) addScreenshot(ctx context.Context, c *stamp.Client, vm vmFindings, view stamp.InstanceView) {
	picture, err := c.Screenshot(ctx, vm.id, view)
	switch {
	case err != nil:
		f.sum(vm, "no screenshot: %v", err)
	case len(picture) == 0:
		f.sum(vm, "no screenshot: the stamp has taken none")
	default:
		f.screenshots[screenshotFile(vm.name)] = picture
	}
}

func screenshotFile(vm string) string { return vm + ".screenshot.bmp" }

func (f *findings) addSerialLog(ctx context.Context, c *stamp.Client, vm vmFindings) (empty bool) {
	log, err := c.SerialLog(ctx, vm.id)
	if err != nil {
		f.sum(vm, "no serial log: %v", err)
		return false
	}
	f.files[vm.name+".serial.log"] = string(log)
	if complaint := log.LastComplaint(); complaint != "" {
		f.sum(vm, "%s", complaint)
	}
	return strings.TrimSpace(string(log)) == ""
}
