package spec

// The bootstrap VM takes the masters' size and this disk, as in OpenShift's own templates.
const (
	BootstrapDiskGB   = 100
	BootstrapDiskType = StandardDisk
)

// AdminUser is RHCOS's one user.
const AdminUser = "core"

// AuthorizedKeysPath is the only place that ARM accepts for AdminUser's key.
const AuthorizedKeysPath = "/home/" + AdminUser + "/.ssh/authorized_keys"

// Bootstrap is the temporary machine that starts the control plane.
type Bootstrap struct {
	Name              string            `pulumi:"name"`
	ResourceGroup     string            `pulumi:"resourceGroup"`
	StorageAccountID  string            `pulumi:"storageAccountId"`
	ImageID           string            `pulumi:"imageId"`
	SubnetID          string            `pulumi:"subnetId"`
	AvailabilitySetID string            `pulumi:"availabilitySetId"`
	SecurityGroupID   string            `pulumi:"securityGroupId"`
	PoolIDs           []string          `pulumi:"poolIds"`
	VMSize            string            `pulumi:"vmSize"`
	SSHPublicKey      string            `pulumi:"sshPublicKey"`
	Ignition          string            `pulumi:"ignition"`
	AssetsCreatedAt   string            `pulumi:"assetsCreatedAt"`
	Tags              map[string]string `pulumi:"tags"`
}

// BootstrapState is what it takes to remove the bootstrap machine.
type BootstrapState struct {
	VMID              string `pulumi:"vmId"`
	StorageAccountID  string `pulumi:"storageAccountId"`
	AvailabilitySetID string `pulumi:"availabilitySetId"`
	OwnerID           string `pulumi:"ownerId"`
	AssetsCreatedAt   string `pulumi:"assetsCreatedAt"`
}

// API says how to reach a cluster.
type API struct {
	Kubeconfig string `pulumi:"kubeconfig"`
	// Address is the balancer's, so that the workstation needs no DNS.
	Address string `pulumi:"address"`
	Domain  string `pulumi:"domain"`
	Proxy   string `pulumi:"proxy"`
}

// Machine is a VM of ours, as its kubelet must present itself.
type Machine struct {
	// ID is the VM's ARM ID, which ends in its host name.
	ID      string `pulumi:"id"`
	Address string `pulumi:"address"`
}

// BootstrapComplete waits for the control plane, then removes the bootstrap machine.
type BootstrapComplete struct {
	API       API            `pulumi:"api"`
	Bootstrap BootstrapState `pulumi:"bootstrap"`
	Masters   []Machine      `pulumi:"masters"`
	// NameServers is set for a zone that we made, which the site may not have delegated yet.
	NameServers []string `pulumi:"nameServers"`
	// ZoneID is set if the masters look api-int up in a zone. It and InternalBalancer, a name, are examined after a stall.
	ZoneID           string `pulumi:"zoneId"`
	InternalBalancer string `pulumi:"internalBalancer"`
	Timeout          string `pulumi:"timeout"`
}

// Node is a worker's membership of the cluster.
type Node struct {
	API     API     `pulumi:"api"`
	Machine Machine `pulumi:"machine"`
	// Incarnation changes when the VM is replaced.
	Incarnation string            `pulumi:"incarnation"`
	Labels      map[string]string `pulumi:"labels"`
	Taints      []Taint           `pulumi:"taints"`
	Timeout     string            `pulumi:"timeout"`
}

// Taint keeps pods off a node.
type Taint struct {
	Key    string `pulumi:"key"`
	Value  string `pulumi:"value"`
	Effect string `pulumi:"effect"`
}

// JoinConfig is the Ignition pointer for new workers, read from the live cluster.
type JoinConfig struct {
	API API `pulumi:"api"`
	// Host is where nodes find the machine config server, and Fallback where they do if its certificate lacks Host.
	Host     string `pulumi:"host"`
	Fallback string `pulumi:"fallback"`
	// Installed is the installer's pointer, for a cluster that keeps none.
	Installed string `pulumi:"installed"`
	// Joining names the VMs that this run creates. With any, the cluster must give its pointer.
	Joining []string `pulumi:"joining"`
	Timeout string   `pulumi:"timeout"`
}

// JoinConfigState holds the pointer.
type JoinConfigState struct {
	Ignition string `pulumi:"ignition"`
}

// MachineSet is a pool whose VMs the cluster makes.
type MachineSet struct {
	API           API               `pulumi:"api"`
	InfraID       string            `pulumi:"infraId"`
	ResourceGroup string            `pulumi:"resourceGroup"`
	Pool          Pool              `pulumi:"pool"`
	Labels        map[string]string `pulumi:"labels"`
	Taints        []Taint           `pulumi:"taints"`
	// The set names only what these IDs show to exist.
	ImageID           string   `pulumi:"imageId"`
	SubnetID          string   `pulumi:"subnetId"`
	AvailabilitySetID string   `pulumi:"availabilitySetId"`
	PoolIDs           []string `pulumi:"poolIds"`
	SecurityGroupID   string   `pulumi:"securityGroupId"`
	Timeout           string   `pulumi:"timeout"`
}

// InfraLabel marks the nodes that take the router and the registry.
const InfraLabel = "node-role.kubernetes.io/infra"

// InfraPlacement puts the router and the registry on infra nodes.
type InfraPlacement struct {
	API API `pulumi:"api"`
	// Taints are those of the infra pools, to be tolerated.
	Taints   []Taint `pulumi:"taints"`
	Registry bool    `pulumi:"registry"`
	Timeout  string  `pulumi:"timeout"`
}
