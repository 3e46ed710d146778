package stamp

import (
	"context"
	"net/netip"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Tags are a resource's tags, or a record set's metadata.
type Tags map[string]string

// Get looks a key up as ARM does, ignoring case.
func (t Tags) Get(key string) string {
	for k, value := range t {
		if strings.EqualFold(k, key) {
			return value
		}
	}
	return ""
}

// Owner returns the ID of the stack that made the resource, if one did.
func (t Tags) Owner() string { return t.Get(names.OwnerTag) }

// Resource holds what all ARM resources have.
type Resource struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Type       string `json:"type"`
	Tags       Tags   `json:"tags"`
	Properties struct {
		ProvisioningState string `json:"provisioningState"`
	} `json:"properties"`
}

// Is reports whether the resource has this type.
func (r Resource) Is(resourceType string) bool { return strings.EqualFold(r.Type, resourceType) }

// Failed reports whether the last write to the resource failed.
func (r Resource) Failed() bool { return strings.EqualFold(r.Properties.ProvisioningState, "Failed") }

// Reference points at another resource.
type Reference struct {
	ID string `json:"id"`
}

// RecordSet is a DNS record set.
type RecordSet struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Properties struct {
		Metadata Tags `json:"metadata"`
	} `json:"properties"`
}

// Resources lists a group. A group that does not exist is empty.
func (c *Client) Resources(ctx context.Context, group armid.GroupID) ([]Resource, error) {
	resources, err := List[Resource](ctx, c, string(group)+"/resources")
	if IsNotFound(err) {
		return nil, nil
	}
	return resources, err
}

// DeleteVM also deletes the VM's OS disk, which a stamp cannot be asked to do itself.
func (c *Client) DeleteVM(ctx context.Context, id, osDisk string) error {
	if err := c.Delete(ctx, id); err != nil || osDisk == "" {
		return err
	}
	return c.Delete(ctx, armid.GroupOf(id).Resource(armtype.Disk, osDisk))
}

// Machines describes each VM in a group as a pool of one, under its lower-case name.
func (c *Client) Machines(ctx context.Context, group armid.GroupID) (machines []spec.Pool, _ error) {
	type virtualMachine struct {
		Name       string
		Properties struct {
			HardwareProfile struct{ VMSize string }
			StorageProfile  struct {
				OSDisk struct {
					DiskSizeGB  int
					ManagedDisk struct{ StorageAccountType string }
				}
			}
		}
	}
	list, err := List[virtualMachine](ctx, c, string(group)+"/providers/"+armtype.VM)
	if IsNotFound(err) {
		return nil, nil
	}
	for _, vm := range list {
		disk := vm.Properties.StorageProfile.OSDisk
		machines = append(machines, spec.Pool{
			Name: strings.ToLower(vm.Name), Replicas: 1, VMSize: vm.Properties.HardwareProfile.VMSize,
			DiskSizeGB: disk.DiskSizeGB, DiskType: disk.ManagedDisk.StorageAccountType,
		})
	}
	return machines, err
}

// Subnet is a VNet's part.
type Subnet struct {
	Properties struct {
		AddressPrefix        netip.Prefix
		NetworkSecurityGroup *Reference
		IPConfigurations     []Reference
	}
}
