package arm

import (
	"cmp"
	"net/http"
	"net/netip"
)

// The power states of a VM, as its instance view names them.
const (
	Running     = "running"
	Stopped     = "stopped"
	Deallocated = "deallocated"
)

// Power returns a VM's power state.
func (c *Cloud) Power(vm *VM) string { return cmp.Or(c.power[vm.Properties.VMID], Running) }

// SetPower switches a VM on or off at once, as somebody in the portal would.
func (c *Cloud) SetPower(vm *VM, state string) {
	if c.Power(vm) == Deallocated && state != Deallocated {
		c.renewLease(c.NICOf(vm))
	}
	c.power[vm.Properties.VMID] = state
	if state == Running {
		delete(c.power, vm.Properties.VMID)
	}
	c.Revision++
}

// powerActions are the POSTs of Microsoft's OpenAPI document for compute 2020-06-01, with the state that each leads to.
var powerActions = map[string]string{"poweroff": Stopped, "deallocate": Deallocated, "start": Running}

func (c *Cloud) switchPower(r Request, vm *VM, state string) Reply {
	if err := c.idle(vm); err != nil {
		return err.reply()
	}
	var failure *Error
	switch {
	case state == Running:
		failure = c.checkRoom(vm)
	case state == Stopped && c.Power(vm) == Deallocated:
		return conflict("OperationNotAllowed", "Operation 'powerOff' is not allowed on VM '%s' since the VM is deallocated.", vm.Name).reply()
	}
	if failure == nil {
		c.SetPower(vm, state)
	}
	header := c.beginWith(&operation{resource: vm.ID, doomed: failure}, vm, byOperation, http.StatusAccepted, r.URL.Query().Get("api-version"))
	return Reply{Status: http.StatusAccepted, Header: header}
}

// renewLease moves a dynamic address. No source says that a stamp keeps one for a deallocated VM, so the emulator never does.
func (c *Cloud) renewLease(nic *NIC) {
	address := &nic.Primary().PrivateAddress
	if address.Allocation != "Static" {
		_ = c.lease(address, nil, nic.ID, []netip.Addr{address.Address}) // a full subnet leaves it one that is of no use
	}
}

// SetMemory changes Profile.MemoryGiB, as other tenants do when they come and go.
func (c *Cloud) SetMemory(gib int) { c.host.MemoryGiB = gib }

// checkRoom fails if the hosts cannot hold a VM. One that is stopped keeps its memory, and one that is deallocated frees it
// (MicrosoftDocs/azure-stack-docs, operator/azure-stack-capacity-planning-compute.md). The code is public Azure's; a stamp's is unrecorded.
func (c *Cloud) checkRoom(vm *VM) *Error {
	if c.host.MemoryGiB == 0 {
		return nil
	}
	needed := vm.size().MemoryInMB
	for _, other := range All[*VM](c) {
		if other.ID != vm.ID && c.Power(other) != Deallocated {
			needed += other.size().MemoryInMB
		}
	}
	if needed > c.host.MemoryGiB<<10 {
		return conflict("AllocationFailed", "Allocation failed. There is not enough capacity for the VM size %s.", vm.size().Name)
	}
	return nil
}

// sizesFor lists what a VM can become without being deallocated.
func (c *Cloud) sizesFor(vm *VM) []size {
	if c.host.ResizeNeedsDeallocation {
		return []size{vm.size()}
	}
	return sizes
}

// admitResize follows the steps of hashicorp/terraform-provider-azurestack, linux_virtual_machine_resource.go.
// Whether a stamp would also restart a running VM for it is unverified, so the emulator does not.
func (c *Cloud) admitResize(vm *VM) *Error {
	switch state := c.Power(vm); {
	case state == Deallocated:
		return nil
	case state == Running:
		return conflict("OperationNotAllowed", "The size cannot change while the VM is running.")
	case c.host.ResizeNeedsDeallocation:
		return conflict("OperationNotAllowed", "The size %s is available only once the VM is deallocated.", vm.size().Name)
	}
	return c.checkRoom(vm)
}
