// Package keylist lists a config's keys, for tests that must cover each.
package keylist

import (
	"reflect"
	"strings"
)

// Keys lists the path of every setting in a type, as the manual writes it.
func Keys[T any]() []string { return leaves("", reflect.TypeFor[T]()) }

func leaves(path string, t reflect.Type) (paths []string) {
	each := map[reflect.Kind]string{reflect.Pointer: "", reflect.Slice: "[]", reflect.Map: ".*"}
	if suffix, ok := each[t.Kind()]; ok && t.Elem().Kind() == reflect.Struct {
		return leaves(path+suffix, t.Elem())
	}
	if t.Kind() != reflect.Struct {
		return []string{strings.TrimPrefix(path, ".")}
	}
	for _, field := range reflect.VisibleFields(t) {
		if key := field.Tag.Get("json"); key != "" {
			paths = append(paths, leaves(path+"."+key, field.Type)...)
		}
	}
	return paths
}
