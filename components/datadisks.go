package components

import (
	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// newDataDisks declares a VM's own disks. They are resources apart from the VM, so that its successor gets them.
func (m machinePlan) newDataDisks(ctx *pulumi.Context, parent pulumi.ResourceOption) (disks []*compute.Disk, _ error) {
	for _, wanted := range m.dataDisks {
		disk, err := compute.NewDisk(ctx, names.DataDisk(m.logical, wanted.LUN), &compute.DiskArgs{
			DiskName:          pulumi.String(names.DataDisk(m.name, wanted.LUN)),
			ResourceGroupName: m.ResourceGroup,
			CreationData:      compute.CreationDataArgs{CreateOption: pulumi.String("Empty")},
			DiskSizeGB:        pulumi.Int(wanted.SizeGB),
			Sku:               compute.DiskSkuArgs{Name: pulumi.String(wanted.Type)},
			Tags:              m.tags(),
		}, parent)
		if err != nil {
			return nil, err
		}
		disks = append(disks, disk)
	}
	return disks, nil
}

// attach has a VM made with its disks. The disk driver writes the same list later, and a VM has no ETag, so we never do.
func (m machinePlan) attach(vm *compute.VirtualMachineArgs) {
	var entries compute.DataDiskArray
	for i, disk := range m.disks {
		lun := m.dataDisks[i].LUN
		entries = append(entries, compute.DataDiskArgs{
			Lun:          pulumi.Int(lun),
			Name:         pulumi.String(names.DataDisk(m.name, lun)),
			CreateOption: pulumi.String("Attach"),
			Caching:      compute.CachingTypesNone,
			ManagedDisk:  compute.ManagedDiskParametersArgs{Id: idOf(disk)},
		})
	}
	if storage, ok := vm.StorageProfile.(compute.StorageProfileArgs); ok && len(entries) > 0 {
		storage.DataDisks = entries
		vm.StorageProfile = storage
	}
}

// machineAPIDataDisks go with their Machine, since its successor has another name and could not take them.
func (d description) machineAPIDataDisks() (disks []machinev1.DataDisk) {
	for _, wanted := range d.dataDisks {
		disks = append(disks, machinev1.DataDisk{
			NameSuffix:     names.DataDiskSuffix(wanted.LUN),
			Lun:            int32(wanted.LUN),
			DiskSizeGB:     int32(wanted.SizeGB),
			ManagedDisk:    machinev1.DataDiskManagedDiskParameters{StorageAccountType: machinev1.StorageAccountType(wanted.Type)},
			CachingType:    machinev1.CachingTypeNone,
			DeletionPolicy: machinev1.DiskDeletionPolicyTypeDelete,
		})
	}
	return disks
}
