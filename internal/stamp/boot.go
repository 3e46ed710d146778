package stamp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// Boot is how far a VM's first boot has got, as the stamp sees it. A stamp holds a VM's
// create until the guest checks in, which RHCOS does only after it has pulled its first images.
type Boot int

// The states of a first boot.
const (
	// BootUnknown is a VM that is busy with a later operation, or a reply without the status.
	BootUnknown Boot = iota
	// Booting is a VM that the stamp still waits for.
	Booting
	// CheckedIn is a VM that has booted.
	CheckedIn
	// Late is a VM that the stamp stopped waiting for. It runs on, and may have booted since: the state need never clear.
	Late
	// BootFailed is a VM that the stamp could not make or start.
	BootFailed
)

// isLateCode knows a stamp's code and public Azure's. Microsoft's own pages vary the letter case.
func isLateCode(code string) bool {
	return slices.Contains([]string{"vmprovisioningtimeout", "osprovisioningtimedout"}, strings.ToLower(code))
}

// InstanceView is what a stamp reports of a VM while it runs.
type InstanceView struct {
	BootDiagnostics struct{ SerialConsoleLogBlobURI, ConsoleScreenshotBlobURI string }
	Statuses        []struct{ Code, Message string }
}

// View reads a VM's instance view.
func (c *Client) View(ctx context.Context, vmID string) (InstanceView, error) {
	return Get[InstanceView](ctx, c, vmID+"/instanceView")
}

// status splits a code such as ProvisioningState/failed/VmProvisioningTimeout.
func (v InstanceView) status(kind string) (state, detail, message string) {
	for _, status := range v.Statuses {
		found, rest, _ := strings.Cut(status.Code, "/")
		if strings.EqualFold(found, kind) {
			state, detail, _ = strings.Cut(rest, "/")
			return strings.ToLower(state), detail, status.Message
		}
	}
	return "", "", ""
}

// Boot tells how far the first boot has got.
func (v InstanceView) Boot() Boot {
	state, detail, _ := v.status("ProvisioningState")
	switch {
	case state == "succeeded" || strings.EqualFold(detail, "osProvisioningComplete"):
		return CheckedIn
	case state == "creating":
		return Booting
	case state == "failed" && isLateCode(detail):
		return Late
	case state == "failed":
		return BootFailed
	}
	return BootUnknown
}

// Failure gives the stamp's code and words for a VM that is Late or BootFailed.
func (v InstanceView) Failure() string {
	_, code, message := v.status("ProvisioningState")
	return code + ": " + message
}

// Running reports whether the VM is switched on.
func (v InstanceView) Running() bool {
	state, _, _ := v.status("PowerState")
	return state == "running"
}

// Stopped reports whether the VM is switched off.
func (v InstanceView) Stopped() bool {
	state, _, _ := v.status("PowerState")
	return state == "stopped" || state == "deallocated"
}

// IsLate reports whether a write to a VM failed only because its guest had not checked in in time.
func (c *Client) IsLate(ctx context.Context, vmID string, err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	if failure.Code != "" || failure.Status >= 300 {
		return isLateCode(failure.Code)
	}
	// A reply that only calls the VM Failed ends the polling without a reason.
	view, err := c.View(ctx, vmID)
	return err == nil && view.Boot() == Late
}

// AwaitBoot waits for the end of a create that another run began, which the stamp's own limit bounds.
func (c *Client) AwaitBoot(ctx context.Context, vmID string) (InstanceView, error) {
	return c.awaitView(ctx, vmID, func(view InstanceView) bool { return view.Boot() != Booting })
}

func (c *Client) awaitView(ctx context.Context, vmID string, done func(InstanceView) bool) (InstanceView, error) {
	const shortestPause, longestPause = 250 * time.Millisecond, 30 * time.Second
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		view, err := c.View(ctx, vmID)
		if err != nil || done(view) {
			return view, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return view, ctx.Err()
		}
	}
}

// waitedOutCreate reports whether a VM was refused as busy, and is no longer being created. Whether
// a stamp lets a delete cut a held create short is unverified, and the hold outlasts our retries.
func (c *Client) waitedOutCreate(ctx context.Context, id string, refusal error) bool {
	isVM := strings.Contains(strings.ToLower(id), strings.ToLower("/"+armtype.VM+"/"))
	if !isVM || !HasCode(refusal, "AnotherOperationInProgress") {
		return false
	}
	_, err := c.AwaitBoot(ctx, id)
	return err == nil || IsNotFound(err)
}
