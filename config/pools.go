package config

import (
	"regexp"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Autoscale bounds a pool's count. After Load, neither field is nil.
type Autoscale struct {
	Min *int `json:"min"`
	Max *int `json:"max"`
}

// DataDisk is a disk that each node of a pool has beside its OS disk. After Load, LUN is never nil.
type DataDisk struct {
	LUN    *int   `json:"lun"`
	SizeGB int    `json:"sizeGB"`
	Type   string `json:"type"`
}

// most is the count that a pool may grow to, as far as that is within the limits.
func (p WorkerPool) most() int {
	count := *p.Replicas
	if p.Autoscale != nil {
		count = max(count, *p.Autoscale.Max)
	}
	return min(max(count, 0), maxWorkers)
}

// autoscale must come before the default of replicas is set.
func (c *checker) autoscale(path string, pool *WorkerPool) {
	bounds := pool.Autoscale
	if bounds == nil {
		return
	}
	if pool.ManagedBy != ByMachineAPI {
		c.failf(path+".autoscale", "needs managedBy: %s, since OpenShift scales only the pools whose VMs it makes", ByMachineAPI)
	}
	valid := bounds.Min != nil && bounds.Max != nil
	if !valid {
		c.failf(path+".autoscale", "needs both min and max")
	}
	setDefault(&bounds.Min, new(0))
	setDefault(&bounds.Max, new(1))
	valid = valid && c.within(path+".autoscale.min", *bounds.Min, 0, maxWorkers) && c.within(path+".autoscale.max", *bounds.Max, max(1, *bounds.Min), maxWorkers)
	switch {
	case pool.Replicas == nil:
		pool.Replicas = new(min(max(*bounds.Min, 0), maxWorkers))
	case valid && c.within(path+".replicas", *pool.Replicas, *bounds.Min, *bounds.Max):
		c.warnf(path+".replicas", "is only the count that a new pool starts with, since autoscale is set; remove it once the pool exists")
	}
}

func (c *checker) dataDisks(path string, disks []DataDisk) {
	taken := map[int]bool{}
	for i := range disks {
		disk, path := &disks[i], index(path, i)
		// A default by position would delete the wrong disk when an earlier entry is removed.
		if disk.LUN == nil {
			c.failf(path+".lun", "is required, since it tells the disk from the others; give a number from 0 to %d", spec.MaxLUN)
		} else if c.within(path+".lun", *disk.LUN, 0, spec.MaxLUN) {
			if taken[*disk.LUN] {
				c.failf(path+".lun", "repeats %d; each disk needs its own", *disk.LUN)
			}
			taken[*disk.LUN] = true
		}
		c.within(path+".sizeGB", disk.SizeGB, spec.MinDataDiskGB, spec.MaxDataDiskGB)
		setDefault(&disk.Type, spec.DefaultDiskType)
		c.choose(path+".type", &disk.Type, spec.PremiumDisk, spec.StandardDisk)
	}
}

var subnetName = regexp.MustCompile(`^[a-zA-Z0-9]([-\w.]{0,78}\w)?$`)

func (c *checker) poolSubnets(cfg *Config) {
	for i, pool := range cfg.Workers {
		switch path := index("workers", i) + ".subnet"; {
		case pool.Subnet == "":
		case cfg.Network.Existing == ExistingNetwork{}:
			c.failf(path, "needs network.existing, since a VNet of ours has one subnet for all workers")
		case !subnetName.MatchString(pool.Subnet):
			c.failf(path, "is %.80q; give the bare name of a subnet of network.existing.virtualNetwork", pool.Subnet)
		}
	}
}
