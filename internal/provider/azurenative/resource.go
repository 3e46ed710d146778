package azurenative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Create implements provider.Resource.
func (k *kind) Create(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	if call.Preview {
		inputs := k.idInputs()
		result := &provider.Result{Outputs: object{}}
		if name := text(call.Inputs, inputs[len(inputs)-1]); name != "" {
			result.Outputs["name"] = name
		}
		return result, nil
	}
	return k.converge(ctx, call)
}

// Update implements provider.Resource.
func (k *kind) Update(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	if !call.Preview {
		return k.converge(ctx, call)
	}
	// What does not change stays known, so that no dependant seems to change either.
	var changed []string
	for _, path := range provider.ChangedPaths(call.OldInputs, call.Inputs) {
		field, _, _ := strings.Cut(path, ".")
		changed = append(changed, field)
	}
	return &provider.Result{ID: call.ID, Outputs: without(call.State, changed)}, nil
}

// errForeign marks a resource that is not this stack's to touch.
var errForeign = errors.New("already exists, and this stack did not make it")

func (k *kind) converge(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	id := k.id(c, call.Inputs)
	defer lock(id)()
	var sent bool
	failure := stamp.Reconcile(ctx, func() error { return k.put(ctx, c, id, call, &sent) })
	if failure != nil && sent && k.judge != nil {
		failure = k.judge(call, ctx, c, id, failure)
	}
	if failure != nil && (!sent || errors.Is(failure, errForeign) || !call.Creating()) {
		return nil, failure
	}
	// A failed or cancelled write can leave the resource there, and the state must know.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Minute)
	defer cancel()
	live, err := stamp.Get[object](ctx, c, id)
	if err != nil {
		return nil, cmp.Or(failure, err)
	}
	if disowned(live, call.Inputs) {
		return nil, cmp.Or(failure, fmt.Errorf("%s was taken by another stack at the same moment", id))
	}
	return &provider.Result{ID: id, Outputs: k.observe(call.Inputs, live, computed)}, failure
}

// put makes one attempt at read, merge and guarded write.
func (k *kind) put(ctx context.Context, c *stamp.Client, id string, call *provider.Call, sent *bool) error {
	live, err := find(ctx, c, id)
	if err != nil {
		return err
	}
	if live != nil {
		if live, err = k.claim(ctx, c, id, call, live, *sent); err != nil {
			return err
		}
	}
	if live == nil && !call.Creating() && len(k.createOnly) > 0 {
		return fmt.Errorf("%s is gone; run `pulumi up --refresh` to make it again", id)
	}
	if live == nil && k.prepare != nil {
		if err := k.prepare(ctx, c, id, call); err != nil {
			return err
		}
	}
	if live != nil && k.await != nil {
		if err := k.await(ctx, c, id, call, live); err != nil {
			return err
		}
	}
	*sent = true
	if live == nil {
		body, _ := k.body(call.Inputs)
		if _, located := k.shape["location"]; located && body["location"] == nil {
			body["location"] = c.Config.Region
		}
		return c.Put(ctx, id, body, stamp.Precondition{Absent: k.dns})
	}
	before, _ := k.body(without(call.OldInputs, k.fixedPaths()))
	after, _ := k.body(without(call.Inputs, k.fixedPaths()))
	return c.Put(ctx, id, k.shape.merge(live, before, after), stamp.Precondition{ETag: text(live, "etag")})
}

// claim decides whether a live resource is ours to write over. A create finds
// one after a killed run; if that cannot be changed to fit, claim removes it and returns nil.
func (k *kind) claim(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object, sent bool) (object, error) {
	owner, found := tagsOf(call.Inputs).Owner(), tagsOf(live).Owner()
	if !call.Creating() || sent && found == owner {
		if belongsToAnother(live, call.Inputs) {
			return nil, fmt.Errorf("%s %w", id, errForeign)
		}
		return live, nil
	}
	seen, _ := k.shape.project(call.Inputs, live, nil).(object)
	// Subnets and rules take no tags. One that is just what we would make, we made.
	twin := parentOf(id) != "" && !k.dns && len(provider.ChangedPaths(seen, call.Inputs)) == 0
	if !twin && (owner == "" || found != owner) {
		return nil, fmt.Errorf("%s %w; choose another name, or delete it", id, errForeign)
	}
	if len(provider.ChangedPaths(overlay(call.Inputs, seen, k.createOnly), call.Inputs)) > 0 || fromBeforeRestart(live, call.Inputs) {
		return nil, k.remove(ctx, c, id, call.Inputs)
	}
	return live, nil
}

// observe flattens a reply. Fields that cannot change keep their inputs: a
// stamp that merely words one differently must not cost a VM.
func (k *kind) observe(inputs, live object, extra []string) object {
	seen, _ := k.shape.project(inputs, live, extra).(object)
	return overlay(seen, inputs, k.fixedPaths())
}

// Read implements provider.Resource.
func (k *kind) Read(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	live, err := find(ctx, c, call.ID)
	if err != nil || live == nil || belongsToAnother(live, call.Inputs) {
		return nil, err
	}
	// The owner is never drift: without it in the inputs, Delete could not tell whose the resource is.
	inputs := overlay(k.observe(call.Inputs, live, nil), call.Inputs, []string{"tags." + names.OwnerTag, "metadata." + names.OwnerTag})
	return &provider.Result{Inputs: inputs, Outputs: k.observe(call.Inputs, live, computed)}, nil
}

// Delete implements provider.Resource.
func (k *kind) Delete(ctx context.Context, call *provider.Call) error {
	c, err := call.Stamp(ctx)
	if err != nil {
		return err
	}
	defer lock(call.ID)()
	live, err := find(ctx, c, call.ID)
	if err != nil {
		return err
	}
	if live != nil && disowned(live, call.Inputs) {
		call.Warn("left " + call.ID + " in place: it no longer carries this stack's owner tag")
		return nil
	}
	return k.remove(ctx, c, call.ID, call.Inputs)
}

func (k *kind) remove(ctx context.Context, c *stamp.Client, id string, inputs object) error {
	if k.delete != nil {
		return k.delete(ctx, c, id, inputs)
	}
	if err := c.Delete(ctx, id); err != nil || k.dns || parentOf(id) == "" {
		return err
	}
	return mend(ctx, c, parentOf(id))
}

// disowned also takes a missing owner tag as a sign that the resource was made anew by somebody else.
func disowned(live, inputs object) bool { return tagsOf(live).Owner() != tagsOf(inputs).Owner() }

func belongsToAnother(live, inputs object) bool {
	found := tagsOf(live).Owner()
	return found != "" && found != tagsOf(inputs).Owner()
}

func find(ctx context.Context, c *stamp.Client, id string) (object, error) {
	live, err := stamp.Get[object](ctx, c, id)
	if stamp.IsNotFound(err) {
		return nil, nil
	}
	return live, err
}
