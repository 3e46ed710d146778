package azurenative

import (
	"context"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// update brings a resource that exists to its inputs, and sends no more than the type's API needs for that.
func (k *kind) update(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object) error {
	merged := k.Merge(live, call.OldInputs, call.Inputs)
	unchanged := stamp.Precondition{ETag: property.Text(live, "etag")}
	changed := k.changedFields(call, live)

	put, err := k.needsPut(ctx, c, id, call, live, changed)
	switch {
	case err != nil:
		return err
	case put:
		return c.Put(ctx, id, merged, unchanged)
	case len(changed) == 0 && isUnfinished(live):
		// Any write has a stamp look at a failed VM again, and one of its tags cannot detach a disk.
		changed = []string{"tags"}
	case len(changed) == 0:
		return nil
	}
	return c.Patch(ctx, id, k.Pick(merged, changed), unchanged)
}

func (k *kind) needsPut(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object, changed []string) (bool, error) {
	// Only a PUT has a stamp try a create again.
	unfinished := isUnfinished(live)
	switch {
	case unfinished && k.mayRewrite != nil:
		return k.mayRewrite(ctx, c, id, live)
	case unfinished:
		return true, nil
	case k.Patched:
		return false, nil
	case call.Creating():
		return true, nil
	}
	// The network API patches tags alone, and a zone cannot be patched at all.
	return len(changed) > 0 && (k.isDNS() || !slices.Equal(changed, []string{"tags"})), nil
}

func isUnfinished(live object) bool {
	state := provisioningState(live)
	return state != "" && !strings.EqualFold(state, "Succeeded")
}

// changedFields lists the top-level inputs that differ from the stamp, or from the last run.
func (k *kind) changedFields(call *provider.Call, live object) []string {
	wanted := k.Updatable(call.Inputs)
	paths := changedPaths(k.Updatable(k.Inputs(call.Inputs, live)), wanted)
	if !call.Creating() {
		paths = append(paths, changedPaths(k.Updatable(call.OldInputs), wanted)...)
	}
	return topFields(paths)
}

func topFields(paths []string) (fields []string) {
	for _, path := range paths {
		fields = append(fields, property.TopField(path))
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}
