package manifest

import (
	"encoding/json"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// sharing says how our entries stand beside others' in one list or text.
type sharing struct {
	// entries names ours, so that a later run can tell them from the others'.
	entries func(Cluster) []string
	merge   func(c Cluster, live json.RawMessage, former []string) (*Object, error)
}

// merger returns the fields to write over a live object, which is empty if there is none, or nil if nothing is left of it.
// Former holds the entries that earlier runs have put in.
type merger[T any] func(c Cluster, live T, former []string) (*T, []blank, error)

// shared makes the recipe for an object that others add to.
func shared[T any](ref kube.Ref[T], entries func(Cluster) []string, merge merger[T]) recipe {
	mergeInto := func(c Cluster, live T, former []string) (*Object, error) {
		value, blanks, err := merge(c, live, former)
		if err != nil || value == nil {
			return nil, err
		}
		object, err := newObject(ref, *value, blanks...)
		return &object, err
	}
	return recipe{
		Key: ref.Key,
		build: func(c Cluster) (*Object, error) {
			var nothing T
			return mergeInto(c, nothing, nil)
		},
		share: &sharing{entries: entries, merge: func(c Cluster, document json.RawMessage, former []string) (*Object, error) {
			var live T
			if document != nil && json.Unmarshal(document, &live) != nil {
				return nil, fmt.Errorf("%s is unreadable", ref)
			}
			return mergeInto(c, live, former)
		}},
	}
}

// Entries names what we put in a shared object.
func (s Setting) Entries(c Cluster) []string {
	if s.share == nil {
		return nil
	}
	return s.share.entries(c)
}

// Patch returns what to write over a live object, which may be nil. It returns nil if there is to be no object.
// Former holds the Entries of earlier runs. They are taken out, and others' entries stay.
func (s Setting) Patch(c Cluster, live json.RawMessage, former []string) (*Object, error) {
	if s.share == nil {
		return s.Build(c)
	}
	return s.share.merge(c, live, former)
}
