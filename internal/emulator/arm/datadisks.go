package arm

import (
	"cmp"
	"slices"
	"strings"
)

// admitDataDisks follows DataDisk in Microsoft's OpenAPI document, and the limits in MicrosoftDocs/azure-stack-docs,
// user/azure-stack-vm-sizes.md. A disk cannot be shared (kubernetes-sigs/azuredisk-csi-driver, docs/limitations.md).
func (v *VM) admitDataDisks(c *Cloud) *Error {
	disks := v.Properties.StorageProfile.DataDisks
	if most := v.size().MaxDataDiskCount; len(disks) > most {
		return conflict("OperationNotAllowed", "The maximum number of data disks allowed to be attached to a VM of this size is %d.", most)
	}
	taken := map[int]bool{}
	for i := range disks {
		lun := disks[i].LUN
		if lun == nil || *lun < 0 || *lun > 63 || taken[*lun] {
			return invalid("Each data disk needs a LUN of its own, from 0 to 63.")
		}
		taken[*lun] = true
		if err := v.admitDataDisk(c, &disks[i]); err != nil {
			return err
		}
	}
	return nil
}

func (v *VM) admitDataDisk(c *Cloud, entry *AttachedDisk) *Error {
	disk := Get[*Disk](c, entry.Managed.ID)
	switch {
	case disk != nil:
	case entry.CreateOption != "Empty":
		return invalid("A data disk is made Empty, or names the managed disk to Attach.")
	default:
		disk = v.newDisk(*entry)
		if c.resources[key(disk.ID)] != nil {
			return conflict("ConflictingUserInput", "Disk %s already exists. Only CreateOption.Attach is supported for it.", disk.Name)
		}
		if err := cmp.Or(disk.admit(c, nil), c.checkQuota(nil, disk)); err != nil {
			return err
		}
		entry.Managed.ID = disk.ID
	}
	if disk.SKU.Name == premium && !v.size().premium {
		return conflict("OperationNotAllowed", "Size %s does not support premium storage.", v.size().Name)
	}
	for _, other := range All[*VM](c) {
		holds := slices.ContainsFunc(other.holds(), func(id string) bool { return strings.EqualFold(id, disk.ID) })
		if holds && other.ID != v.ID {
			return conflict("ConflictingUserInput", "Disk %s cannot be attached as it is already owned by VM %s.", disk.Name, other.Name)
		}
	}
	return nil
}
