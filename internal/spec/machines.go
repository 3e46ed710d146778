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
	Timeout     string   `pulumi:"timeout"`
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

// ClusterReady waits for the ClusterVersion.
type ClusterReady struct {
	API     API       `pulumi:"api"`
	Masters []Machine `pulumi:"masters"`
	Timeout string    `pulumi:"timeout"`
}

// ClusterReadyState describes an installed cluster.
type ClusterReadyState struct {
	Version        string `pulumi:"version"`
	IngressAddress string `pulumi:"ingressAddress"`
	// Kubeconfig also trusts the ingress CA, which `oc login` needs.
	Kubeconfig string `pulumi:"kubeconfig"`
}
