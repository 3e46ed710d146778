// Package property works on a resource's properties in their generic form.
package property

import (
	"maps"
	"reflect"
	"slices"
)

// Map holds properties as JSON would, with Unknown for what a preview cannot know.
type Map = map[string]any

// Unknown stands for a value that only the update will reveal.
type Unknown struct{}

// HasUnknowns reports whether any part of a value is unknown.
func HasUnknowns(value any) bool {
	switch v := value.(type) {
	case Map:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), HasUnknowns)
	case []any:
		return slices.ContainsFunc(v, HasUnknowns)
	}
	return value == Unknown{}
}

// ChangedPaths lists, sorted, the dotted paths at which two values differ.
// Absent equals empty, so that a field added in a later release is no change.
func ChangedPaths(before, after Map) (paths []string) {
	for _, key := range Keys(before, after) {
		was, wasObject := before[key].(Map)
		is, isObject := after[key].(Map)
		if (wasObject || before[key] == nil) && (isObject || after[key] == nil) {
			for _, path := range ChangedPaths(was, is) {
				paths = append(paths, key+"."+path)
			}
		} else if !equal(before[key], after[key]) {
			paths = append(paths, key)
		}
	}
	return paths
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case Map:
		b, isObject := b.(Map)
		return isObject && len(ChangedPaths(a, b)) == 0
	case []any:
		if b, isList := b.([]any); isList {
			return slices.EqualFunc(a, b, equal)
		}
	}
	return isEmpty(a) && isEmpty(b) || reflect.DeepEqual(a, b) && !HasUnknowns(b)
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return isList && len(list) == 0 || value == nil || value == "" || value == false || value == 0.0
}

// Keys returns the sorted union of objects' keys.
func Keys(objects ...Map) (keys []string) {
	for _, object := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(object))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
