// Package names holds the name of everything that a cluster has on its stamp, and our tags.
// The cluster's own controllers derive several of the names from the infra ID, so none ever changes.
package names

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxClusterName is the installer's own limit, which leaves room for "*.apps" as DNS escapes it.
	MaxClusterName = 54
	// MaxInfraID is the installer's own limit.
	MaxInfraID = 27
	// MaxPool keeps "<infra ID>-<pool>-<index>" within a host name's 63 characters,
	// and leaves room for the suffixes of the machine API.
	MaxPool = 24

	suffixLength      = 5
	maxStorageAccount = 24
)

// Roles of a machine.
const (
	Master = "master"
	Worker = "worker"
)

// Load balancer SKUs.
const (
	Basic    = "Basic"
	Standard = "Standard"
)

// Cluster is an infra ID. Its methods name the cluster's resources.
type Cluster string

// InfraID derives an infra ID in the installer's form, but from a hash, so
// that every name is known at preview.
func InfraID(subscription, baseDomain, name string) Cluster {
	// Without vowels the suffix spells no word, and so none that ARM reserves.
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	sum := sha256.Sum256([]byte(strings.ToLower(subscription + "\n" + baseDomain + "\n" + name)))
	suffix := make([]byte, suffixLength)
	for i := range suffix {
		suffix[i] = alphabet[int(sum[i])%len(alphabet)]
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '.' })
	base := strings.Join(words, "-")
	base = strings.TrimRight(base[:min(len(base), MaxInfraID-1-suffixLength)], "-")
	return Cluster(base + "-" + string(suffix))
}

// ResourceGroup names the group, unless the stack chooses one.
func (c Cluster) ResourceGroup() string { return string(c) + "-rg" }

// VirtualNetwork names the VNet.
func (c Cluster) VirtualNetwork() string { return string(c) + "-vnet" }

// Subnet names a role's subnet.
func (c Cluster) Subnet(role string) string { return string(c) + "-" + role + "-subnet" }

// SecurityGroup names the NSG, which the cloud controller adds rules to.
func (c Cluster) SecurityGroup() string { return string(c) + "-nsg" }

// PublicBalancer names the public load balancer and its main pool.
func (c Cluster) PublicBalancer() string { return string(c) }

// InternalBalancer names the internal load balancer and its pool.
func (c Cluster) InternalBalancer() string { return string(c) + "-internal" }

// OutboundPool names the pool that a Standard balancer gives egress to.
func (c Cluster) OutboundPool() string { return string(c) + "-outbound" }

// APIAddress names the API's public IP.
func (c Cluster) APIAddress() string { return string(c) + "-master-pip" }

// OutboundAddress names the public IP of the outbound rule.
func (c Cluster) OutboundAddress() string { return string(c) + "-outbound-pip" }

// IngressAddress names the router's public IP, where we make it.
func (c Cluster) IngressAddress() string { return string(c) + "-default-v4" }

// Image names the managed image.
func (c Cluster) Image() string { return string(c) }

// BootImage names the images that follow a cluster's upgrades. They count from 1, and 0 is the install's.
func (c Cluster) BootImage(serial int) string {
	if serial == 0 {
		return c.Image()
	}
	return c.Image() + "-rhcos-" + strconv.Itoa(serial)
}

// BootImageSerial undoes BootImage, and reports whether a name is that of one of the cluster's images.
func (c Cluster) BootImageSerial(image string) (int, bool) {
	serial, _ := strconv.Atoi(strings.TrimPrefix(strings.ToLower(image), c.Image()+"-rhcos-")) // zero if it has none
	return serial, strings.EqualFold(image, c.BootImage(serial))
}

// AvailabilitySet names a role's set. A Basic balancer serves one set only.
func (c Cluster) AvailabilitySet(sku, role string) string {
	switch {
	case sku == Basic:
		return string(c) + "-cluster"
	case role == Master:
		return string(c) + "_control-plane-as"
	}
	return string(c) + "_worker-as"
}

// Bootstrap names the bootstrap VM.
func (c Cluster) Bootstrap() string { return string(c) + "-bootstrap" }

// Machine names a VM, and so its host and its Node. The masters' pool is Master.
func (c Cluster) Machine(pool string, index int) string {
	return fmt.Sprintf("%s-%s-%d", c, pool, index)
}

// Masters names the control plane's VMs.
func (c Cluster) Masters() []string {
	return []string{c.Machine(Master, 0), c.Machine(Master, 1), c.Machine(Master, 2)}
}

// ClusterOfMaster returns the cluster that has a master of this name, if one could.
func ClusterOfMaster(vm string) (Cluster, bool) {
	vm = strings.ToLower(vm)
	cluster := Cluster(vm[:max(0, strings.LastIndex(vm, "-"+Master+"-"))])
	return cluster, slices.Contains(cluster.Masters(), vm)
}

// StorageAccount names the account for the image, Ignition and serial logs.
func (c Cluster) StorageAccount() string { return c.account("sa") }

// OperatorRegistryPrefix starts the name of the account that the registry operator makes.
//
// Deprecated: Other clusters' accounts can start the same way, so a name proves nothing. Go by [Cluster.ClusterTag].
func (c Cluster) OperatorRegistryPrefix() string {
	prefix := "imageregistry" + c.compact()
	return prefix[:min(len(prefix), maxStorageAccount-suffixLength)]
}

// RegistryAccount names the image registry's account, where we make it.
func (c Cluster) RegistryAccount() string { return c.account("ir") }

// account keeps the ID's end when it must cut: that is what makes it unique on the stamp.
func (c Cluster) account(suffix string) string {
	id := c.compact()
	if room := maxStorageAccount - len(suffix); len(id) > room {
		id = id[:room-suffixLength] + id[len(id)-suffixLength:]
	}
	return id + suffix
}

func (c Cluster) compact() string { return strings.ReplaceAll(string(c), "-", "") }

// NIC names a VM's network interface, as the machine API would.
func NIC(vm string) string { return vm + "-nic" }

// OSDisk names a VM's system disk, as the machine API would.
func OSDisk(vm string) string { return vm + "_OSDisk" }

// Record names a cluster's host, such as "api", relative to a zone that is
// either the cluster's domain or one above it.
func Record(host, clusterDomain, zone string) string {
	return strings.TrimSuffix(host+"."+clusterDomain, "."+zone)
}
