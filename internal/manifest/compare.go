package manifest

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Differences lists the fields of a manifest that a live object does not hold, as paths with dots.
// It passes over all that the manifest does not name, such as defaults, and takes an empty value for none.
func Differences(live, manifest json.RawMessage) ([]string, error) {
	var found, wanted any
	if err := errors.Join(json.Unmarshal(live, &found), json.Unmarshal(manifest, &wanted)); err != nil {
		return nil, errors.New("an object is not JSON")
	}
	return differences("", found, wanted), nil
}

func differences(path string, live, wanted any) (paths []string) {
	switch wanted := wanted.(type) {
	case map[string]any:
		found, _ := live.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(wanted)) {
			paths = append(paths, differences(strings.TrimPrefix(path+"."+key, "."), found[key], wanted[key])...)
		}
		return paths
	case []any:
		found, _ := live.([]any)
		if slices.EqualFunc(found, wanted, func(a, b any) bool { return len(differences(path, a, b)) == 0 }) {
			return nil
		}
	default:
		if reflect.DeepEqual(live, wanted) || isEmpty(live) && isEmpty(wanted) {
			return nil
		}
	}
	return []string{path}
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

// SameContents reports whether two versions of an object differ in nothing but their status and the server's bookkeeping.
func SameContents(a, b json.RawMessage) bool {
	contents := func(object json.RawMessage) (fields map[string]any) {
		_ = json.Unmarshal(object, &fields) // an object that does not exist has none
		delete(fields, "status")
		metadata, _ := fields["metadata"].(map[string]any)
		for _, key := range []string{"resourceVersion", "generation", "managedFields"} {
			delete(metadata, key)
		}
		return fields
	}
	return reflect.DeepEqual(contents(a), contents(b))
}
