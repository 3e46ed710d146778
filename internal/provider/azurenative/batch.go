package azurenative

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// vmBatch limits how many VMs are started within a pause.
type vmBatch struct {
	// slots holds one entry for each VM started within the last pause. Its size is known only once the provider is configured.
	slots chan struct{}
	once  sync.Once
}

// join waits for a place in a batch.
func (b *vmBatch) join(ctx context.Context, c *stamp.Client, call *provider.Call) error {
	batch := c.Config.VMBatch
	if batch.Size <= 0 {
		return nil
	}
	pause, err := time.ParseDuration(batch.Pause)
	if err != nil {
		return fmt.Errorf("stamp.vmBatch.pause: %w", err)
	}
	b.once.Do(func() { b.slots = make(chan struct{}, batch.Size) })
	if len(b.slots) == batch.Size {
		call.Status(fmt.Sprintf("waiting for a place in the next batch of %d VMs (stamp.vmBatch)", batch.Size))
	}
	select {
	case b.slots <- struct{}{}:
		time.AfterFunc(pause, func() { <-b.slots })
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
