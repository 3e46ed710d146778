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
}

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
}
