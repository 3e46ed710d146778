package cluster

import (
	"context"
	"encoding/json"
	"errors"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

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
	return c.ApplyOver(ctx, o, live)
}

// ApplyOver is Apply for a caller that has read the object. It fails if somebody has changed that since.
func (c *Client) ApplyOver(ctx context.Context, o manifest.Object, live json.RawMessage) (changed bool, _ error) {
	if live == nil {
		return true, c.create(ctx, o)
	}
	if merged, err := jsonpatch.MergePatch(live, o.JSON); err == nil && jsonpatch.Equal(live, merged) {
		return false, nil
	}
	patch, err := unlessChanged(o.JSON, live)
	if err != nil {
		return false, err
	}
	if err := c.patch(ctx, o.Key, patch); err != nil {
		return true, err
	}
	// A patch can differ from the live object only in what the server drops, such as an empty value.
	patched, err := c.Read(ctx, o.Key)
	return err != nil || !manifest.SameContents(live, patched), err
}

// unlessChanged has the server refuse a patch if the object is no longer the live one.
func unlessChanged(patch, live json.RawMessage) (json.RawMessage, error) {
	var found metav1.PartialObjectMetadata
	var guarded unstructured.Unstructured
	if err := errors.Join(json.Unmarshal(live, &found), kubejson.Unmarshal(patch, &guarded.Object)); err != nil {
		return nil, err
	}
	guarded.SetResourceVersion(found.ResourceVersion)
	return json.Marshal(guarded.Object)
}

// create leaves out the nulls by which a patch removes. In a map, the server would take them for empty values.
func (c *Client) create(ctx context.Context, o manifest.Object) error {
	body, err := jsonpatch.MergePatch([]byte("{}"), o.JSON)
	if err != nil {
		return err
	}
	return final(c.post(ctx, o.Collection(), json.RawMessage(body)))
}
