package azurenative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Create implements provider.Resource.
func (k *kind) Create(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	if call.Preview {
		inputs := k.IDInputs()
		result := &provider.Result{Outputs: object{}}
		if name := property.Text(call.Inputs, inputs[len(inputs)-1]); name != "" {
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
	changed := topFields(property.ChangedPaths(call.OldInputs, call.Inputs))
	return &provider.Result{ID: call.ID, Outputs: property.Without(call.State, changed)}, nil
}

// errForeign marks a resource that is not this stack's to touch.
var errForeign = errors.New("already exists, and this stack did not make it")

func (k *kind) converge(ctx context.Context, call *provider.Call) (*provider.Result, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	id := c.Subscription() + k.Path(call.Inputs)
	defer k.locks.lock(id)()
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
	if ownershipOf(live, call.Inputs, nil) != ours {
		return nil, cmp.Or(failure, fmt.Errorf("%s was taken by another stack at the same moment", id))
	}
	return &provider.Result{ID: id, Outputs: k.Outputs(call.Inputs, live)}, failure
}

// put makes one attempt at read, merge and guarded write.
func (k *kind) put(ctx context.Context, c *stamp.Client, id string, call *provider.Call, sent *bool) error {
	live, err := find(ctx, c, id)
	if err != nil {
		return err
	}
	if live != nil {
		live, err = k.claim(ctx, c, id, call, live, *sent)
		if err != nil {
			return err
		}
	}
	if live != nil && k.await != nil {
		live, err = k.await(ctx, c, id, call, live)
		if err != nil {
			return err
		}
	}
	if live == nil && !call.Creating() && k.SetOnlyAtCreation() {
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
	body, _ := k.Body(call.Inputs, c.Config.Region)
	return c.Put(ctx, id, body, stamp.Precondition{Absent: k.isDNS()})
}

// claim decides whether a live resource is ours to write over. A create finds
// one after a killed run; if that cannot be changed to fit, claim removes it and returns nil.
func (k *kind) claim(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object, sent bool) (object, error) {
	owner := ownershipOf(live, call.Inputs, call.State)
	switch {
	case !call.Creating() && owner == foreign:
		return nil, fmt.Errorf("%s %w", id, errForeign)
	case !call.Creating() || sent && owner == ours:
		return live, nil
	case !k.mayAdopt(live, call.Inputs):
		return nil, fmt.Errorf("%s %w; choose another name, or delete it", id, errForeign)
	}
	if k.cannotServe(live, call.Inputs) {
		return nil, k.removeIfAllowed(ctx, c, id, call)
	}
	return live, nil
}

// mayAdopt reports whether a resource that is in no state is ours. One that takes no tags is, if it is just what we would make.
func (k *kind) mayAdopt(live, inputs object) bool {
	if k.takesNoTags() {
		return k.Matches(live, inputs)
	}
	return tagsOf(inputs).Owner() != "" && ownershipOf(live, inputs, nil) == ours
}

// cannotServe reports whether a resource of ours that is in no state differs in what only its creation sets.
func (k *kind) cannotServe(live, inputs object) bool {
	// A rebuilt master is a member of etcd by now.
	if tagsOf(inputs).Get(names.RebuildTag) != "" {
		return false
	}
	if k.Name == armtype.VM && !hasDataDisks(live, inputs) {
		return true
	}
	return k.Outdated(live, inputs) || fromBeforeRestart(live, inputs)
}
