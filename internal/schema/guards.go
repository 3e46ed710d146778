package schema

// Sweeper removes, when it is deleted, all that the stamp holds of a cluster.
type Sweeper struct {
	ResourceGroup string `pulumi:"resourceGroup" change:"refuse"`
	InfraID       string `pulumi:"infraId" change:"refuse"`
	OwnerID       string `pulumi:"ownerId" change:"refuse"`
	// ZoneID is a zone that may hold the cluster's records.
	ZoneID string `pulumi:"zoneId" change:"ignore: only the deletion reads it"`
	// MachinesOnly stops at what pins the network: VMs, their NICs and disks, and records.
	MachinesOnly bool `pulumi:"machinesOnly" change:"refuse"`
}

// Guard refuses what would take a part from a live cluster.
type Guard struct {
	ResourceGroup string `pulumi:"resourceGroup" change:"ignore: only a refusal reads it"`
	InfraID       string `pulumi:"infraId" change:"ignore: only a refusal reads it"`
	// These IDs are here so that the engine asks before it deletes one of their resources.
	Foundation  []string `pulumi:"foundation" change:"ignore: it is never read"`
	MachineSets []string `pulumi:"machineSets" change:"ignore: it is never read"`
}

// VolumeSurvey asks what volumes a cluster has.
type VolumeSurvey struct {
	API           API    `pulumi:"api"`
	ResourceGroup string `pulumi:"resourceGroup"`
	InfraID       string `pulumi:"infraId"`
	OwnerID       string `pulumi:"ownerId"`
	// Label also has each one tagged with its owner and its reclaim policy.
	Label bool `pulumi:"label"`
}

// Volumes sums up a cluster's persistent volumes.
type Volumes struct {
	Count  int `pulumi:"count"`
	SizeGB int `pulumi:"sizeGB"`
}
