package cluster

import (
	"context"
	"encoding/json"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Patch merges an object into the live one, which must exist.
func (c *Client) Patch(ctx context.Context, o manifest.Object) error {
	return c.patch(ctx, o.Key, o.JSON)
}

// Apply creates or patches an object, and reports whether that changed anything.
func (c *Client) Apply(ctx context.Context, o manifest.Object) (changed bool, _ error) {
	live, err := c.Read(ctx, o.Key)
	if err != nil {
		return false, err
	}
	if live == nil {
		return true, c.create(ctx, o)
	}
	if merged, err := jsonpatch.MergePatch(live, o.JSON); err == nil && jsonpatch.Equal(live, merged) {
		return false, nil
	}
	if err := c.Patch(ctx, o); err != nil {
		return true, err
	}
	// A patch can differ from the live object only in what the server drops, such as an empty value.
	patched, err := c.Read(ctx, o.Key)
	return err != nil || !jsonpatch.Equal(live, patched), err
}

// create leaves out the nulls by which a patch removes. In a map, the server would take them for empty values.
func (c *Client) create(ctx context.Context, o manifest.Object) error {
	body, err := jsonpatch.MergePatch([]byte("{}"), o.JSON)
	if err != nil {
		return err
	}
	return final(c.post(ctx, o.Collection(), json.RawMessage(body)))
}
