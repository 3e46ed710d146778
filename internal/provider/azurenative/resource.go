package azurenative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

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
	changed := topFields(provider.ChangedPaths(call.OldInputs, call.Inputs))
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
	if failure == nil && k.finish != nil {
		failure = k.finish(ctx, c, id, call)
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
	if titleOf(live, call.Inputs, nil) != ours {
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
	if live != nil && k.await != nil {
		if live, err = k.await(ctx, c, id, call, live); err != nil {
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
	*sent = true
	if live != nil {
		return k.update(ctx, c, id, call, live)
	}
	body, _ := k.body(call.Inputs)
	if _, located := k.shape["location"]; located && body["location"] == nil {
		body["location"] = c.Config.Region
	}
	return c.Put(ctx, id, body, stamp.Precondition{Absent: k.dns})
}

// claim decides whether a live resource is ours to write over. A create finds
// one after a killed run; if that cannot be changed to fit, claim removes it and returns nil.
func (k *kind) claim(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object, sent bool) (object, error) {
	title := titleOf(live, call.Inputs, call.State)
	switch {
	case !call.Creating() && title == foreign:
		return nil, fmt.Errorf("%s %w", id, errForeign)
	case !call.Creating() || sent && title == ours:
		return live, nil
	case !k.mayAdopt(id, live, call.Inputs):
		return nil, fmt.Errorf("%s %w; choose another name, or delete it", id, errForeign)
	}
	seen, _ := k.shape.project(call.Inputs, live, nil).(object)
	if len(provider.ChangedPaths(overlay(call.Inputs, seen, k.createOnly), call.Inputs)) > 0 || fromBeforeRestart(live, call.Inputs) {
		return nil, k.removeIfAllowed(ctx, c, id, call)
	}
	return live, nil
}

// mayAdopt reports whether a resource that is in no state is ours. One that takes no tags is, if it is just what we would make.
func (k *kind) mayAdopt(id string, live, inputs object) bool {
	if k.isAnonymous(id) {
		return k.matches(live, inputs)
	}
	return tagsOf(inputs).Owner() != "" && titleOf(live, inputs, nil) == ours
}

// isAnonymous is true of subnets and security rules, which take no tags.
func (k *kind) isAnonymous(id string) bool { return parentOf(id) != "" && !k.dns }

func (k *kind) matches(live, inputs object) bool {
	seen, _ := k.shape.project(inputs, live, nil).(object)
	return len(provider.ChangedPaths(seen, inputs)) == 0
}
