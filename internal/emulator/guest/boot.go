package guest

import (
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// CheckedIn reports whether a VM has told the stamp that it has booted.
func (w *World) CheckedIn(vm *arm.VM) bool {
	g := w.Guests[vm.Properties.VMID]
	// A guest in a folder that an earlier version saved has only its phase to tell.
	return g != nil && (g.Booted || g.Phase > ignited)
}

func (w *World) powerOn(g *Guest) {
	w.takeLease(g)
	w.storeSerialLog(g)
	w.say(g, "Red Hat Enterprise Linux CoreOS (emulated) booting as "+g.Name)
}

// takeLease is DHCP. A running VM does not learn of a change to its VNet's DNS servers until it
// restarts (MicrosoftDocs/azure-docs, articles/virtual-network/manage-virtual-network.md).
func (w *World) takeLease(g *Guest) {
	vnet := arm.Get[*arm.VNet](w.stamp.Cloud, arm.Owner(w.nic(g).Primary().Subnet.ID))
	g.Resolvers = slices.Clone(vnet.Properties.DHCPOptions.DNSServers)
}

// firstBoot takes an ignited guest to its check-in, and reports whether it is there.
//
// On azurestack only Afterburn's own unit checks in, after multi-user.target (coreos/afterburn,
// systemd/afterburn-checkin.service). That target waits for the kubelet. On the bootstrap machine the
// kubelet waits for the release image (openshift/installer, data/data/bootstrap/systemd/common/units), and on
// a node for the first update and its reboot (openshift/machine-config-operator,
// templates/common/_base/units/machine-config-daemon-firstboot.service.yaml). Neither waits for a CSR or a master.
func (c controllers) firstBoot(g *Guest) bool {
	if g.Booted {
		return true
	}
	unit := "machine-config-daemon-firstboot"
	if g.Role == bootstrap {
		unit = "release-image"
	}
	if !c.report(g, unit, c.pullRelease(g)) {
		return false
	}
	if !c.elapsed(g.IgnitedAt, c.stamp.PullTime) {
		c.say(g, unit+": pulling images")
		return false
	}
	if g.Role != bootstrap {
		c.reboot(g)
	}
	g.Booted = true
	c.Revision++
	c.say(g, "afterburn-checkin: checked in")
	return true
}

// reboot starts a node's kernel anew, with the arguments of its MachineConfigs if it has taken the latest of them.
func (w *World) reboot(g *Guest) {
	w.takeLease(g)
	if c := w.Clusters[g.Cluster]; g.Config == c.renderedName(g.Role) {
		g.KernelArguments = c.kernelArguments(g.Role)
	}
}
