package provider

import (
	"context"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// JudgeVMWrite returns what remains of the failure of a write to a VM. A guest that is late only
// earns a warning: the stamp's limit is not ours to set, and a slow link or mirror outlasts it.
func (c *Call) JudgeVMWrite(ctx context.Context, client *stamp.Client, vmID string, failure error) error {
	switch {
	case client.IsLate(ctx, vmID, failure):
		c.Warn(fmt.Sprintf("%s did not check in within the stamp's time limit, and may still be booting. "+
			"The VM is kept, and whether it joins the cluster decides; see \"A late VM\" in docs/troubleshooting.md\n%v", armid.Name(vmID), failure))
		return nil
	case stamp.HasCode(failure, "FabricVmPlacementErrorUnsupportedFaultDomainSize"):
		return fmt.Errorf("%w\nA stamp of four nodes cannot place a VM in three fault domains while it is being updated. Run `pulumi up` again after the update. "+
			"For a new cluster that cannot wait, destroy the stack, and set controlPlane.faultDomains and stamp.faultDomains to 2", failure)
	}
	return failure
}
