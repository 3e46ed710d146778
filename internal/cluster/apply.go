package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Patch merges an object into the live one, which must exist.
func (c *Client) Patch(ctx context.Context, o manifest.Object) error {
	return c.patch(ctx, o.Path(), o.JSON)
}

// Apply creates or patches an object, and reports whether that changed anything.
func (c *Client) Apply(ctx context.Context, o manifest.Object) (changed bool, _ error) {
	live, err := get[json.RawMessage](ctx, c, o.Path())
	if apierrors.IsNotFound(err) {
		return true, c.post(ctx, o.Collection(), o.JSON)
	}
	if err != nil {
		return false, err
	}
	if merged, err := jsonpatch.MergePatch(live, o.JSON); err == nil && jsonpatch.Equal(live, merged) {
		return false, nil
	}
	return true, c.Patch(ctx, o)
}

// ScaleMachineSet applies a set, and returns nil once it has just that many machines, all Ready.
func (c *Client) ScaleMachineSet(ctx context.Context, set manifest.Object, replicas int) error {
	type machineSet struct {
		Status struct {
			Replicas, ReadyReplicas int
			ErrorMessage            string
		}
	}
	if _, err := c.Apply(ctx, set); err != nil {
		return err
	}
	live, err := get[machineSet](ctx, c, set.Path())
	if s := live.Status; err == nil && (s.Replicas != replicas || s.ReadyReplicas != replicas) {
		return fmt.Errorf("%d of its %d machines are Ready, and %d are wanted %s", s.ReadyReplicas, s.Replicas, replicas, s.ErrorMessage)
	}
	return err
}
