package azurenative

import (
	"context"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// update brings a resource that exists to its inputs, and sends no more than the type's API needs for that.
func (k *kind) update(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object) error {
	merged := k.merged(call, live)
	unchanged := stamp.Precondition{ETag: text(live, "etag")}
	changed := k.changedFields(call, live)

	whole, err := k.needsWholeWrite(ctx, c, id, call, live, changed)
	switch {
	case err != nil:
		return err
	case whole:
		return c.Put(ctx, id, merged, unchanged)
	case len(changed) == 0:
		return nil
	}
	return c.Patch(ctx, id, k.shape.pick(merged, changed), unchanged)
}

// merged is the whole resource as it should be, with what others have written to it.
func (k *kind) merged(call *provider.Call, live object) object {
	before, _ := k.body(without(call.OldInputs, k.fixedPaths()))
	after, _ := k.body(without(call.Inputs, k.fixedPaths()))
	merged, _ := k.shape.merge(live, before, after).(object)
	return merged
}

func (k *kind) needsWholeWrite(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object, changed []string) (bool, error) {
	state := provisioningState(live)
	// Only a PUT has a stamp try again, and only its operation can be waited for.
	unfinished := state != "" && !strings.EqualFold(state, "Succeeded")
	switch {
	case unfinished && k.mayRewrite != nil:
		return k.mayRewrite(ctx, c, id, live)
	case unfinished:
		return true, nil
	case k.patched:
		return false, nil
	case call.Creating():
		return true, nil
	}
	// The network API patches tags alone, and a zone cannot be patched at all.
	return len(changed) > 0 && (k.dns || !slices.Equal(changed, []string{"tags"})), nil
}

// changedFields lists the top-level inputs that differ from the stamp, or from the last run.
func (k *kind) changedFields(call *provider.Call, live object) []string {
	settled := slices.Concat(k.idInputs(), k.fixedPaths(), k.injected)
	wanted := without(call.Inputs, settled)
	paths := provider.ChangedPaths(without(k.observe(call.Inputs, live, nil), settled), wanted)
	if !call.Creating() {
		paths = append(paths, provider.ChangedPaths(without(call.OldInputs, settled), wanted)...)
	}
	return topFields(paths)
}

func topFields(paths []string) (fields []string) {
	for _, path := range paths {
		field, _, _ := strings.Cut(path, ".")
		fields = append(fields, field)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// pick returns the parts of a request that carry the given inputs. One that has gone is sent empty, which clears it.
func (s shape) pick(body object, fields []string) object {
	top, nested := object{}, object{}
	for _, field := range fields {
		name, isNested, _ := s.locate(field)
		switch {
		case isNested:
			nested[name] = lookup(body, properties+"."+name)
		case body[name] == nil:
			top[name] = object{}
		default:
			top[name] = body[name]
		}
	}
	if len(nested) > 0 {
		top[properties] = nested
	}
	return top
}
