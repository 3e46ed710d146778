// Package guest emulates what runs inside a stamp's VMs. Its cluster comes up
// only for cause: each VM follows its Ignition config through the DNS,
// balancers and security groups that ARM holds, and a broken link stalls it
// with the reason on its screen. It is not safe for concurrent use.
package guest

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
)

// Site is how the surroundings of a stamp differ. Its zero value is a healthy site.
type Site struct {
	// ZonesHidden has the VNets' resolver know none of the tenant's zones, as if none were delegated.
	ZonesHidden bool
	// ResolverDead has it answer nothing at all. Servers that a VNet hands out in its place still answer.
	ResolverDead bool
	// Disconnected cuts the site off from the internet, but for SiteProxy, and the mirror at MirrorHost.
	Disconnected bool
	// MirrorLacksSigstore has the mirror hold the release without its Sigstore signature.
	MirrorLacksSigstore bool
	// BootDelay is how long after its creation a VM seems to fetch its config.
	BootDelay time.Duration
	// PullTime is how long a new VM takes to pull its first images, and so to check in.
	PullTime time.Duration
}

// Hosts that every site has. The mirror's certificate is from the stamp's CA.
const (
	SiteProxy  = "proxy.site.test"
	MirrorHost = "mirror.site.test"
)

// Stamp is what guests see of the stamp around them.
type Stamp struct {
	Site
	Cloud *arm.Cloud
	Blobs *blob.Service
	// Suffix is <region>.<domain>, and Login the sign-in endpoint.
	Subscription, Suffix, Login string
	// Trusted fails unless a client with these extra roots trusts one of the stamp's hosts.
	Trusted func(host string, roots []byte) error
	// SignIn returns what a principal may do.
	SignIn func(tenant, client, secret string) ([]arm.Grant, error)
	Now    func() time.Time
}

// World is every guest and cluster. Its exported fields are what is saved between runs.
type World struct {
	// Guests is keyed by the VM's unique ID, and Clusters by the cluster's.
	Guests   map[string]*Guest
	Clusters map[string]*Cluster
	// Outages says each time that etcd lost its quorum although its VMs were still there.
	Outages []string `json:",omitempty"`

	stamp Stamp
	// seen is the state that the last Step left, and wake when time alone changes it.
	seen int
	wake time.Time
}

// Guest is one VM's operating system.
type Guest struct {
	// VM is the ARM ID, and Name the host name that Afterburn takes from it.
	VM, Name string
	// Role and Cluster are set once Ignition has finished.
	Role, Cluster string
	// Files holds what Ignition wrote.
	Files map[string][]byte
	// Config names the rendered config that they came from.
	Config string
	Phase  phase
	// Console is what the screen shows, and Serial what has gone to the serial port.
	Console, Serial []string
	// IgnitedAt is when Ignition finished, and Booted says that the first boot has too.
	IgnitedAt time.Time
	Booted    bool
	// KernelArguments are those that MachineConfigs added to the running kernel.
	KernelArguments []string
	// Resolvers are the VNet's DNS servers as they were at the last boot. With none, the stamp's resolver is used.
	Resolvers []netip.Addr
	// Off says that the VM is not running, and Hung that it runs but does nothing. StartedAt is when it was last switched on again.
	Off, Hung bool      `json:",omitempty"`
	StartedAt time.Time `json:",omitzero"`
}

type phase int

const (
	igniting phase = iota
	ignited
	// askedToJoin follows the client CSR, and registered the serving one.
	askedToJoin
	registered
	ready
)

// Roles of a guest.
const (
	bootstrap = "bootstrap"
	master    = "master"
	worker    = "worker"
)

// Attach gives a new or reloaded world its stamp.
func (w *World) Attach(stamp Stamp) {
	w.stamp, w.seen = stamp, -1
	if w.Guests == nil {
		w.Guests, w.Clusters = map[string]*Guest{}, map[string]*Cluster{}
	}
}

// SetSite changes the surroundings, as an administrator who repairs them would.
func (w *World) SetSite(site Site) { w.stamp.Site, w.seen = site, -1 }

// Restart reboots a node, which must then find the API again by what it has on disk.
func (w *World) Restart(name string) {
	for _, g := range w.Guests {
		if g.Name == name && g.Phase == ready {
			g.Phase = registered
			w.reboot(g)
			c := controllers{World: w, Cluster: w.Clusters[g.Cluster]}
			if load[named](c.Cluster, "nodes", name) == nil {
				c.register(g)
			}
			c.setReady(name, false)
		}
	}
}

func (w *World) revision() int {
	total := w.stamp.Cloud.Revision
	for _, c := range w.Clusters {
		total += c.Revision
	}
	return total
}

// Step lets every guest and controller do what it can, until none can do more.
func (w *World) Step() {
	for w.seen != w.revision() || !w.wake.IsZero() && time.Now().After(w.wake) {
		w.seen, w.wake = w.revision(), time.Time{}
		w.takeCensus()
		for _, g := range w.guests("", "") {
			if g.Phase == igniting && g.runs() {
				w.report(g, "ignition", w.ignite(g))
			}
		}
		for id, c := range w.Clusters {
			if len(w.guests(id, "")) == 0 {
				delete(w.Clusters, id)
			} else {
				controllers{World: w, Cluster: c}.run()
			}
		}
	}
}

// elapsed reports whether d has passed since a moment, and if not, has Step look again then.
func (w *World) elapsed(since time.Time, d time.Duration) bool {
	due := since.Add(d)
	if time.Now().Before(due) && (w.wake.IsZero() || due.Before(w.wake)) {
		w.wake = due
	}
	return !time.Now().Before(due)
}

func (w *World) takeCensus() {
	running := map[string]bool{}
	for _, vm := range arm.All[*arm.VM](w.stamp.Cloud) {
		id := vm.Properties.VMID
		running[id] = true
		if w.Guests[id] == nil {
			w.Guests[id] = &Guest{VM: vm.ID, Name: vm.Name}
			w.powerOn(w.Guests[id])
		}
		w.followPower(w.Guests[id], w.stamp.Cloud.Power(vm) == arm.Running)
	}
	maps.DeleteFunc(w.Guests, func(id string, _ *Guest) bool { return !running[id] })
}

// guests lists those of a cluster and role, by name. Either may be empty, for any.
func (w *World) guests(cluster, role string) (list []*Guest) {
	for _, g := range w.Guests {
		if (cluster == "" || g.Cluster == cluster) && (role == "" || g.Role == role) {
			list = append(list, g)
		}
	}
	slices.SortFunc(list, func(a, b *Guest) int { return strings.Compare(a.Name, b.Name) })
	return list
}

func (w *World) vm(g *Guest) *arm.VM   { return arm.Get[*arm.VM](w.stamp.Cloud, g.VM) }
func (w *World) nic(g *Guest) *arm.NIC { return w.stamp.Cloud.NICOf(w.vm(g)) }
