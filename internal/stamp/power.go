package stamp

import (
	"context"
	"net/http"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

// Stop shuts a VM down. It keeps its place on a host.
func (c *Client) Stop(ctx context.Context, vmID string) error {
	return c.changeVM(ctx, vmID, http.MethodPost, "/powerOff", nil)
}

// Start switches a VM on. That can fail for lack of room if it was deallocated.
func (c *Client) Start(ctx context.Context, vmID string) error {
	return c.changeVM(ctx, vmID, http.MethodPost, "/start", nil)
}

// Resize gives a stopped VM another size, and leaves it off. It deallocates the VM only if the
// stamp does not offer that size without, since another tenant could then take the VM's room.
func (c *Client) Resize(ctx context.Context, vmID, size string) error {

	// A stamp may lack this list, and deallocating works for every size.
	offered, _ := List[Size](ctx, c, vmID+"/vmSizes")
	if _, found := FindSize(offered, size); !found {
		if err := c.changeVM(ctx, vmID, http.MethodPost, "/deallocate", nil); err != nil {
			return err
		}
	}
	var patch struct {
		Properties struct {
			HardwareProfile struct {
				VMSize string `json:"vmSize"`
			} `json:"hardwareProfile"`
		} `json:"properties"`
	}
	patch.Properties.HardwareProfile.VMSize = size
	return c.changeVM(ctx, vmID, http.MethodPatch, "", patch)
}

// changeVM passes over the verdict on a VM that was late at its first boot, which a stamp may repeat for good.
func (c *Client) changeVM(ctx context.Context, vmID, method, action string, body any) error {
	err := retryFailedOperations(ctx, func() error { return c.write(ctx, method, vmID+action, body, Precondition{}) })
	if c.IsLate(ctx, vmID, err) {
		return nil
	}
	return err
}

// AwaitIdle waits for the end of an operation on a VM that another run began. It fails with "not found" if that was a delete.
func (c *Client) AwaitIdle(ctx context.Context, vmID string) (InstanceView, error) {
	return c.awaitView(ctx, vmID, func(view InstanceView) bool {
		state, _, _ := view.status("ProvisioningState")
		return state != "creating" && state != "updating" && state != "deleting"
	})
}

// PinAddress makes a NIC's address static, since a stamp may not keep a dynamic one for a VM that is deallocated.
func (c *Client) PinAddress(ctx context.Context, nicID string) error {
	return Reconcile(ctx, func() error {
		live, err := Get[property.Map](ctx, c, nicID)
		if err != nil {
			return err
		}
		pinned, changed := armtype.Pinned(live)
		if !changed {
			return nil
		}
		return c.Put(ctx, nicID, pinned, Precondition{ETag: property.Text(live, "etag")})
	})
}
