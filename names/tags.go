package names

const (
	// TagPrefix starts every tag of ours.
	TagPrefix = "openshift-azurestack"
	// OwnerTag holds the stack's random owner ID. A copied stack file has the
	// same names, so only this tells whose a resource is. It has no dash
	// because it is also a DNS metadata key.
	OwnerTag = "openshift_azurestack_owner"
	// BootstrapTag on the masters' availability set records that bootstrap is over.
	BootstrapTag = TagPrefix + "-bootstrap"
	// RoleTag holds a VM's role.
	RoleTag = TagPrefix + "-role"
	// RebuildTag on a master says that its administrator has asked for it to be made again.
	RebuildTag = TagPrefix + "-rebuild"
	// RestartsTag on a master counts the times that its install began again, if it did. A stamp
	// never shows a VM's custom data, so only this tells a master that was made for earlier assets.
	RestartsTag = TagPrefix + "-restarts"

	// Owned is the value of a cluster's ClusterTag.
	Owned = "owned"
	// Complete is the value of BootstrapTag once bootstrap is over.
	Complete = "complete"
	// Restarting is its value once we have removed the bootstrap VM of an unfinished install.
	Restarting = "restarting"
)

// ClusterTag is the key that OpenShift marks a cluster's resources with.
func (c Cluster) ClusterTag() string { return ClusterTagPrefix + string(c) }

// ClusterTagPrefix starts every ClusterTag.
const ClusterTagPrefix = "kubernetes.io_cluster."
