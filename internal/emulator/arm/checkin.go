package arm

import "time"

// DefaultCheckInTimeout stands for a stamp's limit, whose length is not published; public
// Azure's was about 40 minutes. A healthy emulated guest checks in at once, so only a broken one waits for it.
const DefaultCheckInTimeout = 4 * time.Second

// provisioningTimeout is the code in real replies: bottkars/pcf-jump-azure issue 1, mattmcspirit/azurestack issue 26.
const provisioningTimeout = "VmProvisioningTimeout"

// awaitsGuest reports whether an operation writes a VM whose guest has yet to check in.
func (c *Cloud) awaitsGuest(op *operation) bool {
	vm := Get[*VM](c, op.resource)
	return vm != nil && !op.deletes && !c.staysFailed(vm) && !c.host.CheckedIn(vm)
}

func (c *Cloud) staysFailed(vm *VM) bool {
	return c.host.LateVMsStayFailed && c.late[vm.Properties.VMID]
}

// checkInFailure is how an operation fails if it ends now, as far as that depends on a guest. The VM runs on.
func (c *Cloud) checkInFailure(op *operation) *Error {
	vm := Get[*VM](c, op.resource)
	if vm == nil || op.deletes || c.host.CheckedIn(vm) && !c.staysFailed(vm) {
		return nil
	}
	return timedOut(vm)
}

func timedOut(vm *VM) *Error {
	return bad(provisioningTimeout, "VM '%s' failed to provision with timeout.", vm.Name)
}

// recordLateness keeps, for the instance view, whether a VM's last operation ran out of time.
func (c *Cloud) recordLateness(op *operation) {
	vm := Get[*VM](c, op.resource)
	switch {
	case vm == nil:
	case op.failure != nil && op.failure.Code == provisioningTimeout:
		c.late[vm.Properties.VMID] = true
	case op.deletes || !c.staysFailed(vm):
		delete(c.late, vm.Properties.VMID)
	}
}

// shownState is a VM's provisioning state as a client sees it.
func (c *Cloud) shownState(vm *VM) string {
	switch state := stateOf(vm); {
	case state == updating && !c.late[vm.Properties.VMID] && !c.host.CheckedIn(vm):
		return "Creating"
	case state == Succeeded && c.staysFailed(vm):
		return Failed
	default:
		return state
	}
}
