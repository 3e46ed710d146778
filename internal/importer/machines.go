package importer

import (
	"fmt"
	"strconv"
)

// The sizes of disk that a stamp boots from.
const (
	minDiskGB = 128
	maxDiskGB = 1023
)

// pool carries one over. What it does not set itself comes from defaultMachinePlatform.
func (c *conversion) pool(key, path string) {
	own, shared := path+"."+azure, azure+"defaultMachinePlatform."
	c.carry(key+".vmSize", own+"type", shared+"type")
	c.carry(key+".diskType", own+"osDisk.diskType", shared+"osDisk.diskType")
	c.diskSize(key+".diskSizeGB", own+"osDisk.diskSizeGB", shared+"osDisk.diskSizeGB")
	if replicas, given := c.take(path + ".replicas"); given {
		c.set(key+".replicas", decimal(replicas))
	}
}

// diskSize keeps to what a stamp makes, since Red Hat's own sample asks for one GB more.
func (c *conversion) diskSize(key string, paths ...string) {
	for _, path := range paths {
		value, given := c.take(path)
		value = decimal(value)
		if !given || value == "0" { // the installer reads 0 as not set
			continue
		}
		if size, err := strconv.Atoi(value); err == nil && (size < minDiskGB || size > maxDiskGB) {
			value = strconv.Itoa(min(max(size, minDiskGB), maxDiskGB))
			c.Changed = append(c.Changed, fmt.Sprintf("%s: is %s and not %d, since a stamp's system disks have %d to %d GB", key, value, size, minDiskGB, maxDiskGB))
		}
		c.set(key, value)
		return
	}
}

// decimal rewrites YAML's other forms of a whole number. What is none is left for the preview to report.
func decimal(value string) string {
	if n, err := strconv.ParseInt(value, 0, 32); err == nil {
		return strconv.FormatInt(n, 10)
	}
	if n, err := strconv.ParseFloat(value, 64); err == nil {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return value
}
