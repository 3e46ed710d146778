package arm

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// Provisioning states.
const (
	Succeeded = "Succeeded"
	Failed    = "Failed"
	updating  = "Updating"
	deleting  = "Deleting"
)

// Provisioned is embedded in the properties of whatever has a provisioning state.
type Provisioned struct {
	ProvisioningState string `json:"provisioningState,omitempty"`
}

func stateOf(r Resource) string { return *cmp.Or(r.state(), new(Succeeded)) }

func setState(r Resource, state string) { *cmp.Or(r.state(), new(string)) = state }

// Apply writes a resource at once, under the rules of a PUT. It is how the cluster's controllers write.
func (c *Cloud) Apply(id string, r Resource) error {
	t, _ := c.parse(id)
	if t.kind == nil {
		return notFound(id)
	}
	if r.Meta().Location == "" && t.kind.name != TypeRecord {
		r.Meta().Location = c.host.Region
	}
	if err := c.store(t.kind, id, r); err != nil {
		return err
	}
	return nil
}

// Remove deletes a resource at once, under the rules of a DELETE.
func (c *Cloud) Remove(id string) error {
	r := c.resources[key(id)]
	if r == nil {
		return notFound(id)
	}
	if err := c.mayDelete(r); err != nil {
		return err
	}
	c.drop(r)
	return nil
}

func (c *Cloud) store(k *kind, id string, r Resource) *Error {
	old, meta := c.resources[key(id)], r.Meta()
	if old != nil {
		if err := c.idle(old); err != nil {
			return err
		}
		id = old.Meta().ID
	}
	meta.ID, meta.Name, meta.Type, meta.ETag = id, id[strings.LastIndex(id, "/")+1:], k.name, ""
	if k.etags {
		meta.ETag = fmt.Sprintf("W/%q", uuid.New())
	}
	assignSerial(r, old)
	if err := c.checkEnvelope(k, meta); err != nil {
		return err
	}
	if err := c.checkReferences(r); err != nil {
		return err
	}
	if err := r.admit(c, old); err != nil {
		return err
	}
	if _, hasParts := r.(composite); hasParts && old != nil {
		if err := c.checkHolders(old, r); err != nil {
			return err
		}
	}
	if err := c.checkQuota(old, r); err != nil {
		return err
	}
	setState(r, Succeeded)
	c.resources[key(id)] = r
	if vm, ok := r.(*VM); ok {
		c.createDisks(vm)
	}
	c.Revision++
	return nil
}

func (c *Cloud) idle(r Resource) *Error {
	if state := stateOf(r); state == updating || state == deleting {
		return conflict("AnotherOperationInProgress", "Another operation on %s is in progress.", r.Meta().ID)
	}
	return nil
}

func (c *Cloud) checkEnvelope(k *kind, meta *Envelope) *Error {
	namespace, _, _ := strings.Cut(k.name, "/")
	location := map[string]string{TypeZone: "global", TypeRecord: ""}
	wanted, special := location[k.name]
	if !special {
		wanted = c.host.Region
	}
	switch {
	case k.name != TypeGroup && Get[*Group](c, GroupOf(meta.ID)) == nil:
		return groupNotFound(meta.ID)
	case slices.Contains(c.host.Unregistered, namespace):
		return conflict("MissingSubscriptionRegistration", "The subscription is not registered to use namespace '%s'.", namespace)
	case !k.names.MatchString(meta.Name):
		return bad("InvalidResourceName", "Resource name %s is invalid.", meta.Name)
	case !strings.EqualFold(meta.Location, wanted):
		return bad("LocationNotAvailableForResourceType", "The location '%s' is not available for '%s'.", meta.Location, k.name)
	case len(meta.Tags) > 15:
		return bad("InvalidTag", "A resource takes at most 15 tags.")
	}
	for name, value := range meta.Tags {
		if len(name) > 512 || len([]rune(value)) > 256 || strings.ContainsAny(name, `<>%&\?/`) {
			return bad("InvalidTagNameCharacters", "The tag '%s' is invalid.", name)
		}
	}
	return nil
}

func groupNotFound(id string) *Error {
	group := GroupOf(id)
	return refuse(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", group[strings.LastIndex(group, "/")+1:])
}

func holdings(r Resource) []string {
	if h, ok := r.(holder); ok {
		return h.holds()
	}
	return nil
}

// offers reports whether id is r itself or one of its parts.
func offers(r Resource, id string) bool {
	if r == nil {
		return false
	}
	ids := []string{r.Meta().ID}
	if parent, ok := r.(composite); ok {
		ids = append(ids, parent.parts()...)
	}
	return slices.ContainsFunc(ids, func(own string) bool { return strings.EqualFold(own, id) })
}

func (c *Cloud) checkReferences(r Resource) *Error {
	for _, id := range holdings(r) {
		target := c.resources[key(Owner(id))]
		if !offers(target, id) {
			return dangling(id)
		}
		if stateOf(target) != Succeeded {
			err := refuse(http.StatusTooManyRequests, "RetryableError", "A retryable error occurred.")
			err.Details = []Error{{Code: "ReferencedResourceNotProvisioned", Message: id + " is in state " + stateOf(target)}}
			return err
		}
	}
	return nil
}

// checkHolders refuses to change old into next, or to delete it if next is nil, while others hold what would go.
func (c *Cloud) checkHolders(old, next Resource) *Error {
	meta := old.Meta()
	for _, other := range c.resources {
		for _, id := range holdings(other) {
			if len(id) < len(meta.ID) || !strings.EqualFold(id[:len(meta.ID)], meta.ID) || !offers(old, id) || offers(next, id) {
				continue
			}
			err := bad(kindOf(meta.Type).inUse, "%s is in use by %s and cannot be deleted.", id, other.Meta().ID)
			if err.Code == "OperationNotAllowed" {
				err.Status = http.StatusConflict
			}
			return err
		}
	}
	return nil
}

func (c *Cloud) mayDelete(r Resource) *Error {
	if err := c.idle(r); err != nil {
		return err
	}
	return c.checkHolders(r, nil)
}

// drop takes along whatever lies under the resource: a group's members, a zone's records.
func (c *Cloud) drop(r Resource) {
	id := key(r.Meta().ID)
	for other, gone := range c.resources {
		if other == id || strings.HasPrefix(other, id+"/") {
			delete(c.resources, other)
			if f, ok := gone.(finalizer); ok {
				f.finalize(c)
			}
		}
	}
	c.Revision++
}

// render returns a resource as a GET does.
func (c *Cloud) render(r Resource) Resource {
	if _, ok := r.(decorator); ok {
		r = Clone(r)
		r.(decorator).decorate(c)
	}
	return r
}
