package stamp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// Edited returns a copy with some tags set and others removed. Like ARM, it ignores the case of keys.
func (t Tags) Edited(set Tags, remove ...string) Tags {
	edited := Tags{}
	for key, value := range t {
		if !slices.ContainsFunc(remove, func(gone string) bool { return strings.EqualFold(gone, key) }) {
			edited[key] = value
		}
	}
	for key, value := range set {
		edited[edited.spelling(key)] = value
	}
	return edited
}

// spelling returns a key as the tags already spell it, if they have it.
func (t Tags) spelling(key string) string {
	for existing := range t {
		if strings.EqualFold(existing, key) {
			return existing
		}
	}
	return key
}

// EditTags sets and removes some of a resource's tags, and sends nothing but the tags.
// ARM's PATCH replaces them all, so it reads them first. If none would change, it does not write.
func (c *Client) EditTags(ctx context.Context, id string, set Tags, remove ...string) error {
	type envelope struct {
		Type     string `json:"type,omitempty"`
		ETag     string `json:"etag,omitempty"`
		Location string `json:"location,omitempty"`
		Tags     Tags   `json:"tags"`
	}
	var sent bool
	return Reconcile(ctx, func() error {
		live, err := Get[envelope](ctx, c, id)
		if err != nil {
			return err
		}
		tags := live.Tags.Edited(set, remove...)
		// A write that failed may have stored the tags, and yet left the resource Failed.
		if maps.Equal(tags, live.Tags) && !sent {
			return nil
		}
		sent = true
		unchanged := Precondition{ETag: live.ETag}
		// A stamp's DNS API has no PATCH for a zone. Its records are no part of a PUT.
		if strings.EqualFold(live.Type, armtype.Zone) {
			return c.Put(ctx, id, envelope{Location: live.Location, Tags: tags}, unchanged)
		}
		return c.Patch(ctx, id, envelope{Tags: tags}, unchanged)
	})
}
