package property

import (
	"maps"
	"strings"
)

// Lookup returns the value at a dotted path, or nil.
func Lookup(value any, path string) any {
	for field := range strings.SplitSeq(path, ".") {
		fields, _ := value.(Map)
		value = fields[field]
	}
	return value
}

// Text returns the string at a dotted path, or "".
func Text(fields Map, path string) string {
	s, _ := Lookup(fields, path).(string)
	return s
}

// Without returns a copy of fields less the given dotted paths.
func Without(fields Map, paths []string) Map {
	fields = maps.Clone(fields)
	for _, path := range paths {
		field, rest, deeper := strings.Cut(path, ".")
		if nested, ok := fields[field].(Map); ok && deeper {
			fields[field] = Without(nested, []string{rest})
		} else if !deeper {
			delete(fields, field)
		}
	}
	return fields
}

// Overlay returns a copy of fields with the given dotted paths taken from source.
func Overlay(fields, source Map, paths []string) Map {
	fields = maps.Collect(maps.All(fields))
	for _, path := range paths {
		field, rest, deeper := strings.Cut(path, ".")
		if from, ok := source[field].(Map); ok && deeper {
			nested, _ := fields[field].(Map)
			fields[field] = Overlay(nested, from, []string{rest})
		} else if source[field] != nil {
			fields[field] = source[field]
		}
	}
	return fields
}

// Overlaps reports whether two dotted paths are the same, or one lies below the other.
func Overlaps(a, b string) bool {
	return strings.HasPrefix(a+".", b+".") || strings.HasPrefix(b, a+".")
}

// TopField returns the first part of a dotted path.
func TopField(path string) string {
	field, _, _ := strings.Cut(path, ".")
	return field
}
