package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// setting is a string in the config, under the path that `pulumi config set --path` takes.
type setting struct {
	path, value string
}

// settingsAt returns the strings that are not empty and match a SecretKey's path, below a value that is at path.
func settingsAt(value reflect.Value, path, pattern string) (found []setting) {
	// Only a struct's key is spelt out in the pattern; a map's is *, and a list has none.
	key, rest, _ := strings.Cut(pattern, ".")
	switch value.Kind() {
	case reflect.Pointer:
		return settingsAt(value.Elem(), path, pattern)
	case reflect.Struct:
		key = strings.TrimSuffix(key, "[]")
		field := fieldsOf(value.Type())[slices.Index(keysOf(value.Type()), key)]
		return settingsAt(value.FieldByIndex(field.Index), strings.TrimPrefix(path+"."+key, "."), rest)
	case reflect.Slice:
		for i := range value.Len() {
			found = append(found, settingsAt(value.Index(i), index(path, i), pattern)...)
		}
	case reflect.Map:
		for name, entry := range value.Seq2() {
			found = append(found, settingsAt(entry, entryPath(path, name.String()), rest)...)
		}
		slices.SortFunc(found, func(a, b setting) int { return strings.Compare(a.path, b.path) })
	case reflect.String:
		if value.String() != "" {
			found = append(found, setting{path: path, value: value.String()})
		}
	}
	return found
}

// entryPath quotes a key that has a dot, as `pulumi config set --path` needs it.
func entryPath(path, key string) string {
	if strings.Contains(key, ".") {
		return fmt.Sprintf("%s[%q]", path, key)
	}
	return path + "." + key
}
