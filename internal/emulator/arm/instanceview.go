package arm

import (
	"net/url"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/screen"
)

// InstanceView is the state of a VM.
type InstanceView struct {
	BootDiagnostics struct {
		Screenshot string `json:"consoleScreenshotBlobUri"`
		SerialLog  string `json:"serialConsoleLogBlobUri"`
	} `json:"bootDiagnostics,omitzero"`
	Statuses []InstanceStatus `json:"statuses"`
}

// InstanceStatus is one fact in an InstanceView.
type InstanceStatus struct {
	Code          string `json:"code"`
	Level         string `json:"level"`
	DisplayStatus string `json:"displayStatus"`
	Message       string `json:"message,omitempty"`
}

// instanceView also takes the screenshot. A stamp takes them all the time, but only this reply tells where they are.
func (c *Cloud) instanceView(vm *VM) InstanceView {
	view := InstanceView{Statuses: []InstanceStatus{
		c.provisioningStatus(vm),
		{Code: "PowerState/" + c.Power(vm), Level: "Info", DisplayStatus: "VM " + c.Power(vm)},
	}}
	view.BootDiagnostics.SerialLog = vm.SerialLogURL()
	view.BootDiagnostics.Screenshot = vm.diagnosticsURL("screenshot.bmp")
	if target, err := url.Parse(view.BootDiagnostics.Screenshot); err == nil && target.Host != "" {
		_ = c.host.Blobs.Store(target, blob.Block, screen.BMP(c.host.Screen(vm))) // without its account, a picture goes nowhere
	}
	return view
}

// provisioningStatus spells success as a recorded reply does, and a timeout as mattmcspirit/azurestack issue 69 shows it.
func (c *Cloud) provisioningStatus(vm *VM) InstanceStatus {
	switch state := c.shownState(vm); {
	case state == Succeeded:
		return InstanceStatus{Code: "ProvisioningState/Succeeded/osProvisioningComplete", Level: "Info", DisplayStatus: "OS provisioning complete"}
	case state == Failed && c.late[vm.Properties.VMID]:
		return InstanceStatus{Code: "ProvisioningState/failed/" + provisioningTimeout, Level: "Error", DisplayStatus: "Provisioning failed", Message: timedOut(vm).Message}
	case state == Failed:
		return InstanceStatus{Code: "ProvisioningState/failed/InternalServerError", Level: "Error", DisplayStatus: "Provisioning failed", Message: "An error occurred."}
	default:
		return InstanceStatus{Code: "ProvisioningState/" + strings.ToLower(state), Level: "Info", DisplayStatus: state}
	}
}

// SerialLogURL is where the VM's serial port goes, or "" without boot diagnostics.
func (v *VM) SerialLogURL() string { return v.diagnosticsURL("serialconsole.log") }

func (v *VM) diagnosticsURL(ending string) string {
	boot, id := v.Properties.Diagnostics.Boot, v.Properties.VMID
	if !boot.Enabled {
		return ""
	}
	return boot.StorageURI + "bootdiagnostics-" + id + "/" + v.Name + "." + id + "." + ending
}
