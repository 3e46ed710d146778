package components

import (
	"cmp"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// checker gathers what is wrong with a constructor's Args, so that it can refuse them before it registers anything.
type checker struct {
	problem.List
}

// require refuses a field that has its zero value.
func (c *checker) require(field string, value any) {
	if isZero(value) {
		c.Addf(field, "is required")
	}
}

func isZero(value any) bool { return value == nil || reflect.ValueOf(value).IsZero() }

func (c *checker) oneOf(field, value string, choices ...string) {
	if !slices.Contains(choices, value) {
		c.Addf(field, "is %q; use one of %s", value, strings.Join(choices, ", "))
	}
}

// duration also fills in the default.
func (c *checker) duration(field string, value *string, fallback string) {
	*value = cmp.Or(*value, fallback)
	if d, err := time.ParseDuration(*value); err != nil || d <= 0 {
		c.Addf(field, "is %q; give a duration with its unit, such as %s", *value, fallback)
	}
}

// network also fills in the default.
func (c *checker) network(field string, value *string, fallback string) {
	*value = cmp.Or(*value, fallback)
	if prefix, err := netip.ParsePrefix(*value); err != nil || !prefix.Addr().Is4() || prefix.IsSingleIP() {
		c.Addf(field, "is %q; give an IPv4 network, such as %s", *value, fallback)
	}
}

func (c *checker) existingNetwork(field string, n ExistingNetwork) {
	if n == (ExistingNetwork{}) {
		return
	}
	c.require(field+".ResourceGroup", n.ResourceGroup)
	c.require(field+".VirtualNetwork", n.VirtualNetwork)
	c.require(field+".MasterSubnet", n.MasterSubnet)
	c.require(field+".WorkerSubnet", n.WorkerSubnet)
}

func (c *checker) placement(p Placement) {
	c.require("InfraID", p.InfraID)
	c.require("ResourceGroup", p.ResourceGroup)
}

func (c *checker) api(a ClusterAPI) {
	c.require("API.Kubeconfig", a.Kubeconfig)
	c.require("API.Address", a.Address)
	c.require("API.Domain", a.Domain)
}

// pool also fills in the defaults.
func (c *checker) pool(field string, p *Pool, defaultSize string) {
	p.VMSize = cmp.Or(p.VMSize, defaultSize)
	p.DiskSizeGB = cmp.Or(p.DiskSizeGB, spec.DefaultDiskSizeGB)
	p.DiskType = cmp.Or(p.DiskType, spec.DefaultDiskType)
	c.oneOf(field+".DiskType", p.DiskType, spec.PremiumDisk, spec.StandardDisk)
	if p.Replicas < 0 {
		c.Addf(field+".Replicas", "is negative")
	}
	if p.MaxUnavailable < 0 {
		c.Addf(field+".MaxUnavailable", "is negative")
	}
	if bounds := p.Autoscale; bounds != (spec.Autoscale{}) {
		p.Replicas = max(p.Replicas, bounds.Min)
		if !p.MachineAPI || bounds.Min < 0 || bounds.Max < max(1, p.Replicas) {
			c.Addf(field+".Autoscale", "needs MachineAPI, a Min of 0 or more, and a Max of at least 1, Min and Replicas")
		}
	}
}

// dataDisks returns them with their defaults, in the order of their LUNs, so that another order is no change.
func (c *checker) dataDisks(field string, given []DataDisk) []DataDisk {
	disks := slices.Clone(given)
	for i, disk := range disks {
		field := fmt.Sprintf("%s[%d]", field, i)
		disks[i].Type = cmp.Or(disk.Type, spec.DefaultDiskType)
		c.oneOf(field+".Type", disks[i].Type, spec.PremiumDisk, spec.StandardDisk)
		if disk.SizeGB < spec.MinDataDiskGB || disk.SizeGB > spec.MaxDataDiskGB {
			c.Addf(field+".SizeGB", "is %d; use %d to %d", disk.SizeGB, spec.MinDataDiskGB, spec.MaxDataDiskGB)
		}
		if disk.LUN < 0 || disk.LUN > spec.MaxLUN || slices.ContainsFunc(disks[:i], func(other DataDisk) bool { return other.LUN == disk.LUN }) {
			c.Addf(field+".LUN", "is %d; give each disk its own, from 0 to %d", disk.LUN, spec.MaxLUN)
		}
	}
	slices.SortFunc(disks, func(a, b DataDisk) int { return cmp.Compare(a.LUN, b.LUN) })
	return disks
}

// topology also fills in the defaults.
func (c *checker) topology(t *Topology) {
	c.require("Topology.Name", t.Name)
	c.require("Topology.BaseDomain", t.BaseDomain)
	c.oneOf("Topology.LoadBalancerSKU", t.LoadBalancerSKU, SKUBasic, SKUStandard)
	c.network("Topology.MachineCIDR", &t.MachineCIDR, spec.DefaultMachineCIDR)
	c.network("Topology.PodCIDR", &t.PodCIDR, spec.DefaultPodCIDR)
	c.network("Topology.ServiceCIDR", &t.ServiceCIDR, spec.DefaultServiceCIDR)
	t.ControlPlane.Replicas = cmp.Or(t.ControlPlane.Replicas, spec.MasterCount)
	c.pool("Topology.ControlPlane", &t.ControlPlane, spec.DefaultMasterSize)
	t.Workers = slices.Clone(t.Workers)
	for i := range t.Workers {
		c.pool(fmt.Sprintf("Topology.Workers[%d]", i), &t.Workers[i], spec.DefaultWorkerSize)
	}
}

func (c *checker) taints(field string, taints []Taint) {
	for i, taint := range taints {
		c.require(fmt.Sprintf("%s[%d].Key", field, i), taint.Key)
		c.oneOf(fmt.Sprintf("%s[%d].Effect", field, i), taint.Effect, "NoSchedule", "PreferNoSchedule", "NoExecute")
	}
}

// checkPlacement is the whole check of a constructor that takes nothing else.
func checkPlacement(p Placement) error {
	var c checker
	c.placement(p)
	return c.Err("in Placement")
}
