package spec

// Pool is a number of like machines.
type Pool struct {
	// Name is part of each VM's name.
	Name     string `pulumi:"name"`
	Replicas int    `pulumi:"replicas"`
	// VMSize is a size that the stamp has, such as Standard_DS3_v2.
	VMSize string `pulumi:"vmSize"`
	// DiskSizeGB and DiskType describe the OS disk. The type is PremiumDisk or StandardDisk.
	DiskSizeGB int    `pulumi:"diskSizeGB"`
	DiskType   string `pulumi:"diskType"`
	// MachineAPI says that the cluster makes the VMs, from a MachineSet.
	MachineAPI bool `pulumi:"machineApi"`
	// Autoscale, if it has a Max, leaves the count to OpenShift. It needs MachineAPI, and Replicas is then only the count that a new pool starts with.
	Autoscale Autoscale `pulumi:"autoscale"`
	// Subnet names another subnet of the VNet that the workers are in.
	Subnet string `pulumi:"subnet"`
	// MaxUnavailable is how many nodes a roll takes at once. Zero means one.
	MaxUnavailable int `pulumi:"maxUnavailable"`
}

// Autoscale bounds a pool's count.
type Autoscale struct {
	Min int `pulumi:"min"`
	Max int `pulumi:"max"`
}

// Autoscaled reports whether OpenShift decides the pool's count.
func (p Pool) Autoscaled() bool { return p.Autoscale.Max > 0 }

// Least is the count that the pool never falls below.
func (p Pool) Least() int {
	if p.Autoscaled() {
		return p.Autoscale.Min
	}
	return p.Replicas
}

// Most is the count that the pool may grow to.
func (p Pool) Most() int { return max(p.Replicas, p.Autoscale.Max) }

// AtOnce is how many nodes a roll takes at once.
func (p Pool) AtOnce() int { return max(1, p.MaxUnavailable) }

// DataDisk is a disk that each node of a pool has beside its OS disk. It comes empty, and is not formatted.
type DataDisk struct {
	// LUN is its number on the node, and tells it from the others.
	LUN    int `pulumi:"lun"`
	SizeGB int `pulumi:"sizeGB"`
	// Type is PremiumDisk by default, or StandardDisk.
	Type string `pulumi:"type"`
}

// The limits of a data disk. The Machine API takes none that is smaller, and a stamp none that is larger.
const (
	MinDataDiskGB = 4
	MaxDataDiskGB = 1023
	MaxLUN        = 63
)

// Disk types that a stamp has.
const (
	PremiumDisk  = "Premium_LRS"
	StandardDisk = "Standard_LRS"
)

// MasterCount is the only size of control plane that OpenShift takes on a stamp.
const MasterCount = 3

// MaxFaultDomains is the most hosts that a stamp spreads an availability set over.
const MaxFaultDomains = 3

// InfraLabel marks the nodes that take the router and the registry.
const InfraLabel = "node-role.kubernetes.io/infra"

// Taint keeps pods off a node.
type Taint struct {
	Key   string `pulumi:"key"`
	Value string `pulumi:"value"`
	// Effect is NoSchedule, PreferNoSchedule or NoExecute.
	Effect string `pulumi:"effect"`
}

// Image says where RHCOS comes from. If it is empty, the installer's own image is used.
type Image struct {
	// Source is an https URL or a path, and SHA256 the checksum that its file must have.
	Source string `pulumi:"source" secret:"url"`
	SHA256 string `pulumi:"sha256"`
	// BlobURL names a page blob that is on the stamp already, in place of Source.
	BlobURL string `pulumi:"blobUrl" secret:"url"`
	// FollowCluster has a Cluster give new VMs the image of the release that it runs, or a new Source or BlobURL.
	FollowCluster bool `pulumi:"-"`
}
