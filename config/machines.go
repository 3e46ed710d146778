package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Machines is a number of like VMs. After Load, Replicas is never nil.
type Machines struct {
	Replicas   *int   `json:"replicas"`
	VMSize     string `json:"vmSize"`
	DiskSizeGB int    `json:"diskSizeGB"`
	DiskType   string `json:"diskType"`
}

// ControlPlane sizes the masters.
type ControlPlane struct {
	Machines
	// Rebuild lists, by index, masters that are to be made anew if they are dead or gone.
	Rebuild []int `json:"rebuild"`
	// FaultDomains stays zero unless it is given: the default depends on the balancers' SKU, and on what is installed.
	FaultDomains int `json:"faultDomains"`
}

// WorkerPool is one named group of workers.
type WorkerPool struct {
	Name string `json:"name"`
	Machines
	Labels    map[string]string `json:"labels"`
	Taints    []Taint           `json:"taints"`
	Role      string            `json:"role"`
	ManagedBy string            `json:"managedBy"`
	// Autoscale and MaxUnavailable stay nil unless they are given.
	Autoscale      *Autoscale `json:"autoscale"`
	MaxUnavailable *int       `json:"maxUnavailable"`
	DataDisks      []DataDisk `json:"dataDisks"`
	Subnet         string     `json:"subnet"`
}

// Roles of a pool, and who makes its VMs.
const (
	RoleWorker = "worker"
	RoleInfra  = "infra"

	ByPulumi     = "pulumi"
	ByMachineAPI = "machine-api"
)

// Taint keeps pods off a pool's nodes.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect"`
}

const (
	maxPools = 50
	// maxWorkers is as many VMs as a whole stamp holds.
	maxWorkers = 700
	minDiskGB  = 128
	maxDiskGB  = 1023
)

var vmSize = regexp.MustCompile(`^(STANDARD|BASIC)_([A-Z]+)(\d+(?:-\d+)?)([A-Z]*)((?:_[A-Z0-9]+)*)$`)

func (c *checker) controlPlane(cp *ControlPlane) {
	c.machines("controlPlane", &cp.Machines, spec.DefaultMasterSize)
	if *cp.Replicas != spec.MasterCount {
		c.failf("controlPlane.replicas", "is %d; OpenShift on Azure Stack Hub needs 3 masters", *cp.Replicas)
	}
	if cp.DiskType == spec.StandardDisk {
		c.failf("controlPlane.diskType", "is %s, which the installer refuses for masters; use %s", cp.DiskType, spec.PremiumDisk)
	}
	if cp.FaultDomains != 0 {
		c.within("controlPlane.faultDomains", cp.FaultDomains, 1, spec.MaxFaultDomains)
	}
	for i, master := range cp.Rebuild {
		c.within(index("controlPlane.rebuild", i), master, 0, 2)
	}
}

func (c *checker) workers(pools []WorkerPool) {
	if len(pools) > maxPools {
		c.failf("workers", "has %d pools; the limit is %d", len(pools), maxPools)
	}
	total := 0
	for i := range pools {
		pool, path := &pools[i], index("workers", i)
		if c.required(path+".name", pool.Name) {
			c.label(path+".name", &pool.Name, names.MaxPool)
		}
		if pool.Name == names.Master || pool.Name == "bootstrap" {
			c.failf(path+".name", "is %q, which the control plane uses; choose another", pool.Name)
		}
		if first := slices.IndexFunc(pools[:i], func(p WorkerPool) bool { return p.Name == pool.Name }); first >= 0 {
			c.failf(path+".name", "repeats %q from %s; each pool needs its own name", pool.Name, index("workers", first))
		}

		setDefault(&pool.Role, RoleWorker)
		c.choose(path+".role", &pool.Role, RoleWorker, RoleInfra)
		setDefault(&pool.ManagedBy, ByPulumi)
		c.choose(path+".managedBy", &pool.ManagedBy, ByPulumi, ByMachineAPI)
		c.autoscale(path, pool)
		c.machines(path, &pool.Machines, spec.DefaultWorkerSize)
		if c.within(path+".replicas", *pool.Replicas, 0, maxWorkers) {
			total += pool.most()
		}
		if pool.MaxUnavailable != nil {
			c.within(path+".maxUnavailable", *pool.MaxUnavailable, 1, maxWorkers)
		}
		c.dataDisks(path+".dataDisks", pool.DataDisks)
		c.labels(path+".labels", pool.Labels)
		c.taints(path+".taints", pool.Taints)
	}
	if total > maxWorkers {
		c.failf("workers", "adds up to %d replicas; a stamp holds %d VMs", total, maxWorkers)
	}
}

func (c *checker) machines(path string, m *Machines, defaultSize string) {
	setDefault(&m.Replicas, new(3))
	setDefault(&m.VMSize, defaultSize)
	setDefault(&m.DiskSizeGB, spec.DefaultDiskSizeGB)
	setDefault(&m.DiskType, spec.DefaultDiskType)
	c.within(path+".diskSizeGB", m.DiskSizeGB, minDiskGB, maxDiskGB)
	c.choose(path+".diskType", &m.DiskType, spec.PremiumDisk, spec.StandardDisk)
	size, ok := normalVMSize(m.VMSize)
	if !ok {
		c.failf(path+".vmSize", "is %.80q; give a size's full name, such as %s", m.VMSize, defaultSize)
	}
	m.VMSize = size
}

// normalVMSize restores Azure's letter case, as in Standard_DS4_v2 and Standard_F8s_v2.
func normalVMSize(size string) (string, bool) {
	m := vmSize.FindStringSubmatch(strings.ToUpper(size))
	if m == nil {
		return "", false
	}
	tier := m[1][:1] + strings.ToLower(m[1][1:])
	return tier + "_" + m[2] + m[3] + strings.ToLower(m[4]) + strings.ReplaceAll(m[5], "_V", "_v"), true
}

func (c *checker) labels(path string, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		c.keyAndValue(path+"."+key, key, labels[key])
	}
}

func (c *checker) taints(path string, taints []Taint) {
	for i := range taints {
		taint, path := &taints[i], index(path, i)
		if c.required(path+".effect", taint.Effect) {
			c.choose(path+".effect", &taint.Effect, "NoSchedule", "PreferNoSchedule", "NoExecute")
		}
		if c.required(path+".key", taint.Key) {
			c.keyAndValue(path, taint.Key, taint.Value)
		}
		if slices.ContainsFunc(taints[:i], func(t Taint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }) {
			c.failf(path, "repeats the key and effect of an earlier taint; keep one")
		}
	}
}

func (c *checker) keyAndValue(path, key, value string) {
	if len(validation.IsQualifiedName(key)) > 0 {
		c.failf(path, "has the key %.80q; Kubernetes takes an optional domain/ and up to 63 letters, digits and -_.", key)
	} else if len(validation.IsValidLabelValue(value)) > 0 {
		c.failf(path, "has the value %.80q; Kubernetes takes up to 63 letters, digits and -_.", value)
	}
}
