package guest

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
)

// Screen returns the lines on a VM's screen.
func (w *World) Screen(vm *arm.VM) []string {
	if g := w.Guests[vm.Properties.VMID]; g != nil {
		return g.Console
	}
	return nil
}

// report puts a unit's error on the console, and reports whether there was none.
func (w *World) report(g *Guest, unit string, err error) bool {
	if err != nil {
		w.say(g, fmt.Sprintf("%s: error: %v", unit, err))
	}
	return err == nil
}

// say writes to the consoles that the kernel was told of, or to the screen if it was told of none.
// RHCOS's azurestack image names none: platforms.yaml in coreos/fedora-coreos-config lists only azure.
func (w *World) say(g *Guest, line string) {
	if g.hasArgument("console=tty0") || !g.hasArgument("console=") {
		g.Console = withLast(g.Console, line)
	}
	repeated := len(g.Serial) > 0 && g.Serial[len(g.Serial)-1] == line
	if g.hasArgument("console=ttyS0") && !repeated {
		g.Serial = withLast(g.Serial, line)
		w.storeSerialLog(g)
	}
}

func (g *Guest) hasArgument(prefix string) bool {
	return slices.ContainsFunc(g.KernelArguments, func(argument string) bool { return strings.HasPrefix(argument, prefix) })
}

// withLast keeps one copy of a line that a retrying unit repeats.
func withLast(lines []string, line string) []string {
	return append(slices.DeleteFunc(lines, func(old string) bool { return old == line }), line)
}

func (w *World) storeSerialLog(g *Guest) {
	log, err := url.Parse(w.vm(g).SerialLogURL())
	if err != nil || log.Host == "" {
		return
	}
	var text []byte
	for _, line := range g.Serial {
		text = append(text, line+"\r\n"...)
	}
	padded := slices.Concat(text, make([]byte, 512-len(text)%512))
	_ = w.stamp.Blobs.Store(log, blob.Page, padded) // without its account, a log goes nowhere
}
