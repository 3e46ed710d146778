// Package spec holds the plain values that describe a cluster. The components take them as
// arguments, and hand them to the plugins as they are.
//
// The names in the pulumi tags are stored in stacks' state, so they never change.
package spec

// The values that the components and the stack file take for a setting that is left out.
const (
	DefaultInstaller   = "openshift-install"
	DefaultMachineCIDR = "10.0.0.0/16"
	DefaultPodCIDR     = "10.128.0.0/14"
	DefaultServiceCIDR = "172.30.0.0/16"

	DefaultMasterSize = "Standard_DS4_v2"
	DefaultWorkerSize = "Standard_DS3_v2"
	DefaultDiskSizeGB = 128
	DefaultDiskType   = PremiumDisk

	// DefaultFaultDomains is less than MaxFaultDomains, because a stamp
	// of four nodes cannot place a VM in three while it is being updated.
	DefaultFaultDomains = 2

	// The batch is Microsoft's advice for stamps from build 2005 on.
	DefaultBatchSize  = 40
	DefaultBatchPause = "5m"

	// The waits are the installer's own, with room for a stamp's slower disks.
	DefaultBootstrapTimeout = "70m"
	DefaultNodeTimeout      = "30m"
	DefaultClusterTimeout   = "70m"
	DefaultRolloutTimeout   = "4h"
)

// Timeouts bounds the waits. Each is a Go duration, such as "45m".
type Timeouts struct {
	// Bootstrap is the wait for the masters to take over.
	Bootstrap string
	// Node is the wait for one node to join, or to drain.
	Node string
	// Cluster is the wait for the cluster's operators.
	Cluster string
	// Rollout is the wait for an upgrade, or for a change to reach every node.
	Rollout string
}
