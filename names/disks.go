package names

import (
	"regexp"
	"strconv"
)

// DataDiskSuffix is what follows a VM's name and an underscore in the name of its data disk. The machine API joins them in the same way.
func DataDiskSuffix(lun int) string { return "lun" + strconv.Itoa(lun) }

// DataDisk names one of a VM's own data disks.
func DataDisk(vm string, lun int) string { return vm + "_" + DataDiskSuffix(lun) }

var dataDisk = regexp.MustCompile(`(?i)^(.+)_lun\d+$`)

// VMOfDataDisk returns the VM that a disk is named for, or "" if it is not named as a data disk.
func VMOfDataDisk(disk string) string {
	if match := dataDisk.FindStringSubmatch(disk); match != nil {
		return match[1]
	}
	return ""
}
