package azurenative

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// parentLocks has the parts of one resource written in turn, since a stamp refuses them at once.
type parentLocks struct {
	byID sync.Map
}

func (l *parentLocks) lock(id string) (unlock func()) {
	key := strings.ToLower(cmp.Or(armid.Parent(id), id))
	found, _ := l.byID.LoadOrStore(key, new(sync.Mutex))
	mu, _ := found.(*sync.Mutex)
	mu.Lock()
	return mu.Unlock
}

// repairParent writes a failed parent as it stands. A child's delete that failed can leave the child gone
// and its parent Failed, and nothing that refers to the parent can be written until then.
func repairParent(ctx context.Context, c *stamp.Client, id string) error {
	return stamp.Reconcile(ctx, func() error {
		live, err := findAtRest(ctx, c, id)
		if err != nil || provisioningState(live) != "Failed" {
			return err
		}
		return c.Put(ctx, id, live, stamp.Precondition{ETag: property.Text(live, "etag")})
	})
}

// findAtRest waits out an operation whose reply was lost, since it may yet fail.
// One that is stuck is left for the next write to report.
func findAtRest(ctx context.Context, c *stamp.Client, id string) (object, error) {
	const patience = 5 * time.Minute
	for began := time.Now(); ; {
		live, err := find(ctx, c, id)
		if provisioningState(live) != "Updating" || time.Since(began) > patience {
			return live, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func provisioningState(live object) string {
	return property.Text(live, "properties.provisioningState")
}
