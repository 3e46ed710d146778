package spec

// Endpoints replaces what a stamp publishes about itself. A field that is left empty is discovered.
type Endpoints struct {
	// Login is the address of AD FS or Entra ID, and Audience is what ARM's tokens are issued for.
	Login    string `pulumi:"login"`
	Audience string `pulumi:"audience"`
	Graph    string `pulumi:"graph"`
	// StorageSuffix is the domain of storage accounts.
	StorageSuffix string `pulumi:"storageSuffix"`
}

// VMBatch is how many VMs may be started within Pause, a Go duration. A zero Size is no limit.
type VMBatch struct {
	Size  int    `pulumi:"size"`
	Pause string `pulumi:"pause"`
}

// IdentityState holds the facts that a cluster keeps for life.
type IdentityState struct {
	SubscriptionID string `pulumi:"subscriptionId"`
	InfraID        string `pulumi:"infraId"`
	ResourceGroup  string `pulumi:"resourceGroup"`
	// Release is the one that the install began with.
	Release         string `pulumi:"release"`
	LoadBalancerSKU string `pulumi:"loadBalancerSku"`
	// OwnerID is random, and is tagged on all that the stack makes. It is empty in a first preview.
	OwnerID string `pulumi:"ownerId"`
	Image   Image  `pulumi:"image"`
	// SharedGroup says that the group was there before the cluster, and outlives it.
	SharedGroup bool `pulumi:"sharedGroup"`
	// NodeDNS says that the cluster was installed with DNS on its nodes, and did not move there later.
	NodeDNS bool `pulumi:"nodeDns"`
	// MasterFaultDomains is that of the masters' availability set. It is zero
	// for a cluster from before that could differ from the workers'.
	MasterFaultDomains int `pulumi:"masterFaultDomains"`
	// Restarts counts the times that an unfinished install had to begin again, with new assets and machines.
	Restarts int `pulumi:"restarts"`
	// InstalledMasterSize is empty until the masters' size first changes on the live cluster.
	// In the state of a release that could not resize them, nothing else tells that it has.
	InstalledMasterSize string `pulumi:"installedMasterSize"`
}

// SiteQuery asks how far a cluster's install has got.
type SiteQuery struct {
	ResourceGroup   string          `pulumi:"resourceGroup"`
	InfraID         string          `pulumi:"infraId"`
	LoadBalancerSKU string          `pulumi:"loadBalancerSku"`
	Network         ExistingNetwork `pulumi:"network"`
	// OwnerID is needed for Site.BootImage.
	OwnerID string `pulumi:"ownerId"`
}

// Site is what the stamp holds of a cluster now.
type Site struct {
	// Live says that the cluster has finished its bootstrap.
	Live bool `pulumi:"live"`
	// Machines describes each VM in the group as a pool of one, under the VM's name.
	Machines []Pool `pulumi:"machines"`
	// WorkerSubnet is the range of an existing network's subnet, if that was found.
	WorkerSubnet string `pulumi:"workerSubnet"`
	// BootImage names the image that has taken the place of the install's, if one has. InstallImageGone says that the install's has since been deleted.
	BootImage        string `pulumi:"bootImage"`
	InstallImageGone bool   `pulumi:"installImageGone"`
}
