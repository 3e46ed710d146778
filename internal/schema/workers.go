package schema

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// AdminUser is RHCOS's one user.
const AdminUser = "core"

// Machine is a VM of ours, as its kubelet must present itself.
type Machine struct {
	// ID is the VM's ARM ID, which ends in its host name.
	ID      string `pulumi:"id"`
	Address string `pulumi:"address"`
}

// Node is a VM's membership of the cluster.
type Node struct {
	API     API     `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	Machine Machine `pulumi:"machine" change:"ignore: another machine has another incarnation"`
	// Incarnation changes when the VM is replaced.
	Incarnation string            `pulumi:"incarnation" change:"replace"`
	Labels      map[string]string `pulumi:"labels" change:"update"`
	Taints      []spec.Taint      `pulumi:"taints" change:"update"`
	Timeout     string            `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}

// JoinConfig is the Ignition pointer for new workers. It is read again whenever the live cluster's differs.
type JoinConfig struct {
	API API `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	// Host is where nodes find the machine config server, and Fallback where they do if its certificate lacks Host.
	Host     string `pulumi:"host" change:"ignore: the pointer that it leads to is compared"`
	Fallback string `pulumi:"fallback" change:"ignore: the pointer that it leads to is compared"`
	// Installed is the installer's pointer, for a cluster that keeps none.
	Installed string `pulumi:"installed" change:"ignore: the pointer that it leads to is compared" secret:"always"`
	// Joining names the VMs that this run creates.
	Joining []string `pulumi:"joining" change:"ignore: it only says whether the pointer is needed"`
	Timeout string   `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}

// JoinConfigState holds the pointer.
type JoinConfigState struct {
	Ignition string `pulumi:"ignition" secret:"always"`
}

// MachineSet is a pool whose VMs the cluster makes.
type MachineSet struct {
	API     API       `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	InfraID string    `pulumi:"infraId" change:"refuse"`
	Pool    spec.Pool `pulumi:"pool" change:"update"`
	// OwnerID tells the cluster's own boot images, of which the set gets the newest.
	OwnerID string `pulumi:"ownerId" change:"ignore: the Identity fixes it"`
	// ProviderSpec is an AzureMachineProviderSpec as JSON, without its location. An older state lacks it.
	ProviderSpec string            `pulumi:"providerSpec" change:"ignore: it is compared only if the state has it, so that a newer program updates no set"`
	Labels       map[string]string `pulumi:"labels" change:"update"`
	Taints       []spec.Taint      `pulumi:"taints" change:"update"`
	Timeout      string            `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}

// InfraPlacement puts the router and the registry on infra nodes.
type InfraPlacement struct {
	API API `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	// Taints are those of the infra pools, to be tolerated.
	Taints   []spec.Taint `pulumi:"taints" change:"update"`
	Registry bool         `pulumi:"registry" change:"update"`
	Timeout  string       `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}

// VMQuery asks how the VMs in a group compare with what a program is about to declare.
type VMQuery struct {
	ResourceGroup string       `pulumi:"resourceGroup"`
	Pools         []VMTemplate `pulumi:"pools"`
}

// VMTemplate is the inputs that some VMs have in common.
type VMTemplate struct {
	Names  []string     `pulumi:"names"`
	Inputs property.Map `pulumi:"inputs"`
	// LUNs are those of their own data disks. Subnet, if set, names the one that their NICs are in.
	LUNs   []int  `pulumi:"luns"`
	Subnet string `pulumi:"subnet"`
}

// VMComparison is the answer to a VMQuery.
type VMComparison struct {
	// Missing names the VMs that do not exist, and Outdated those that the inputs would replace.
	Missing  []string `pulumi:"missing"`
	Outdated []string `pulumi:"outdated"`
}
