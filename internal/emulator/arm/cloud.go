// Package arm emulates a stamp's resource manager, strictly: API versions,
// unknown fields, references, quotas, ETags and in-use deletes. It is not safe
// for concurrent use.
package arm

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
)

// Profile is what differs between stamps. Its zero value is a current stamp with the default quotas.
type Profile struct {
	// Quotas overrides limits, by the counter's name.
	Quotas map[string]int
	// APIVersions overrides the versions on offer, by "Microsoft.Compute/disks" and the like.
	APIVersions map[string][]string
	// Unregistered lists providers that the subscription has not registered.
	Unregistered []string
	// Absent lists path endings, such as "/usages", and quota counters that this stamp lacks.
	Absent []string
	// BasicOnly is a stamp from before Standard load balancers.
	BasicOnly bool
	// OperationTime is the least that an asynchronous operation takes.
	OperationTime time.Duration
	// CheckInTimeout is how long a VM's create waits for its guest to check in; DefaultCheckInTimeout if zero.
	CheckInTimeout time.Duration
	// LateVMsStayFailed has a VM that missed that limit stay Failed for good. Otherwise the
	// next PUT clears the state once the guest has checked in. No source says which a stamp does.
	LateVMsStayFailed bool
	// HostUnderUpdate is a four-node stamp during its own update, which cannot place a VM in a set of three fault domains.
	HostUnderUpdate bool
	// MemoryGiB is what the hosts have for this subscription's VMs, whatever its quota says. Zero is no limit.
	MemoryGiB int
	// ResizeNeedsDeallocation is a stamp on which a VM that is only stopped keeps its size.
	ResizeNeedsDeallocation bool
}

// Host is what the resource manager needs of the stamp around it.
type Host struct {
	Profile
	Subscription, Tenant string
	// Suffix is <region>.<domain>.
	Region, Suffix string
	Blobs          *blob.Service
	// CheckedIn reports whether a VM's guest has told the stamp that it has booted.
	CheckedIn func(vm *VM) bool
	// Screen returns the lines on a VM's screen.
	Screen func(vm *VM) []string
	// FailOperation, if set, picks operations that end as Failed, given the resource's ID.
	FailOperation func(id string) bool
}

// Cloud is one subscription's resources.
type Cloud struct {
	host       Host
	resources  map[string]Resource
	operations map[string]*operation
	// late holds the unique ID of each VM that is Failed because its guest did not check in in time.
	late map[string]bool
	// power holds, by unique ID, the state of each VM that is not running.
	power map[string]string
	// Revision grows with every change.
	Revision int
}

// New returns an empty subscription.
func New(host Host) *Cloud {
	return &Cloud{host: host, resources: map[string]Resource{}, operations: map[string]*operation{}, late: map[string]bool{}, power: map[string]string{}}
}

// Resource is anything with an ID of its own.
type Resource interface {
	Meta() *Envelope
	// state points at the provisioning state, and is nil for types without one.
	state() *string
	// admit checks a write and fills in what the stamp would. Old is nil on create.
	admit(c *Cloud, old Resource) *Error
}

// Optional behaviour of a Resource.
type (
	// holder keeps other resources, or their parts, from being deleted.
	holder interface{ holds() []string }
	// composite has parts that others may refer to.
	composite interface{ parts() []string }
	// decorator adds, to a copy, the read-only fields that depend on others.
	decorator interface{ decorate(c *Cloud) }
	// finalizer cleans up once its resource is gone.
	finalizer interface{ finalize(c *Cloud) }
)

// Envelope is what every resource has.
type Envelope struct {
	ID       string            `json:"id,omitempty"`
	Name     string            `json:"name,omitempty"`
	Type     string            `json:"type,omitempty"`
	Location string            `json:"location,omitempty"`
	Tags     map[string]string `json:"tags,omitempty"`
	ETag     string            `json:"etag,omitempty"`
}

// Meta implements Resource.
func (e *Envelope) Meta() *Envelope { return e }

// Ref points at a resource or a part of one.
type Ref struct {
	ID string `json:"id"`
}

// Is compares as ARM does, ignoring case. A nil Ref is nothing.
func (r *Ref) Is(id string) bool { return r != nil && strings.EqualFold(r.ID, id) }

// SKU names a tier.
type SKU struct {
	Name string `json:"name"`
	Tier string `json:"tier,omitempty"`
}

func key(id string) string { return strings.ToLower(id) }

// ID returns the ID of a resource in a group.
func (c *Cloud) ID(group, resourceType, name string) string {
	return c.GroupID(group) + "/providers/" + resourceType + "/" + name
}

// GroupID returns a resource group's ID.
func (c *Cloud) GroupID(group string) string {
	return "/subscriptions/" + c.host.Subscription + "/resourceGroups/" + group
}

// Owner cuts a part's ID down to that of its resource.
func Owner(id string) string { return cut(id, 9) }

// GroupOf cuts an ID down to that of its group.
func GroupOf(id string) string { return cut(id, 5) }

func cut(id string, segments int) string {
	parts := strings.SplitN(id, "/", segments+1)
	return strings.Join(parts[:min(segments, len(parts))], "/")
}

// Get returns the stored resource, or nil. Change only a Clone.
func Get[R Resource](c *Cloud, id string) R {
	found, _ := c.resources[key(id)].(R)
	return found
}

// All returns the resources of one Go type, ordered by ID.
func All[R Resource](c *Cloud) (list []R) {
	var ids []string
	for id, r := range c.resources {
		if _, ok := r.(R); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		list = append(list, Get[R](c, id))
	}
	return list
}

// Clone returns a deep copy.
func Clone[R Resource](r R) R {
	data, _ := json.Marshal(r) // these types hold only plain values
	clone, _ := kindOf(r.Meta().Type).empty().(R)
	_ = json.Unmarshal(data, clone)
	return clone
}

// MarshalJSON saves the subscription. Operations under way are finished first.
func (c *Cloud) MarshalJSON() ([]byte, error) {
	for _, op := range c.operations {
		c.finish(op, c.checkInFailure(op))
	}
	return json.Marshal(saved[Resource]{Revision: c.Revision, Resources: slices.Collect(maps.Values(c.resources)), Late: c.late, Power: c.power})
}

type saved[R any] struct {
	Revision  int
	Resources []R
	Late      map[string]bool   `json:",omitempty"`
	Power     map[string]string `json:",omitempty"`
}

// UnmarshalJSON restores what MarshalJSON saved.
func (c *Cloud) UnmarshalJSON(data []byte) error {
	var state saved[json.RawMessage]
	if err := json.Unmarshal(data, &state); err != nil {
		return err
	}
	c.Revision = state.Revision
	maps.Copy(c.late, state.Late)
	maps.Copy(c.power, state.Power)
	for _, raw := range state.Resources {
		var meta Envelope
		if err := json.Unmarshal(raw, &meta); err != nil || kindOf(meta.Type) == nil {
			return fmt.Errorf("a saved resource has the unknown type %q", meta.Type)
		}
		r := kindOf(meta.Type).empty()
		if err := json.Unmarshal(raw, r); err != nil {
			return err
		}
		restoreSerial(r)
		c.resources[key(meta.ID)] = r
	}
	return nil
}
