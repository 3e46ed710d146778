package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// maxEntries bounds every list and map.
const maxEntries = 500

// absentFeatures explains keys that people bring from public Azure.
var absentFeatures = map[string]string{
	"zone":                  "availability zones",
	"zones":                 "availability zones",
	"availabilityzones":     "availability zones",
	"identity":              "managed identities",
	"managedidentity":       "managed identities",
	"usemsi":                "managed identities",
	"acceleratednetworking": "accelerated networking",
	"vmnetworkingtype":      "accelerated networking",
	"privatezone":           "private DNS zones",
	"privatednszone":        "private DNS zones",
}

// decode stores a JSON value in target. Unlike encoding/json it goes on after
// a fault, and takes numbers and booleans as `pulumi config set` leaves them.
// It quotes no string: any of them might be a secret.
func (c *checker) decode(path string, value any, target reflect.Value) {
	if value == nil {
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		c.decode(path, value, target.Elem())
	case reflect.Struct:
		c.decodeStruct(path, value, target)
	case reflect.Map:
		c.decodeMap(path, value, target)
	case reflect.Slice:
		c.decodeList(path, value, target)
	default:
		c.decodeScalar(path, value, target)
	}
}

func (c *checker) decodeStruct(path string, value any, target reflect.Value) {
	known := keysOf(target.Type())
	object, ok := value.(map[string]any)
	if !ok {
		c.failf(path, "must be a map with keys such as %s; set them with `pulumi config set --path`", known[0])
		return
	}
	fields := fieldsOf(target.Type())
	for _, key := range slices.Sorted(maps.Keys(object)) {
		keyPath := strings.TrimPrefix(path+"."+key, ".")
		i := slices.Index(known, key)
		if i < 0 {
			c.unknownKey(keyPath, key, known)
			continue
		}
		field := target.FieldByIndex(fields[i].Index)
		c.decode(keyPath, object[key], field)
		if fields[i].Tag.Get("config") == "verbatim" {
			restoreBlanks(object[key], field)
		}
	}
}

// restoreBlanks undoes the trimming of a string, or of a map's strings.
func restoreBlanks(value any, target reflect.Value) {
	switch given := value.(type) {
	case string:
		if target.Kind() == reflect.String {
			target.SetString(given)
		}
	case map[string]any:
		for key, entry := range given {
			if s, isString := entry.(string); isString && target.Kind() == reflect.Map && !target.IsNil() {
				target.SetMapIndex(reflect.ValueOf(key), reflect.ValueOf(s))
			}
		}
	}
}

func (c *checker) unknownKey(path, key string, known []string) {
	feature, absent := absentFeatures[strings.ToLower(key)]
	nearest := problem.Nearest(key, known, 1)[0]
	switch {
	case absent:
		c.failf(path, "Azure Stack Hub has no %s; remove this key", feature)
	case strings.Contains(key, "."):
		c.failf(path, "is one key with a dot in it; remove it, and set it with `pulumi config set --path`")
	case problem.Resembles(key, nearest):
		c.failf(path, "is not a known key; the nearest is %s", nearest)
	default:
		c.failf(path, "is not a known key; the keys here are %s", strings.Join(known, ", "))
	}
}

func (c *checker) decodeMap(path string, value any, target reflect.Value) {
	object, ok := value.(map[string]any)
	if !ok || len(object) > maxEntries {
		c.failf(path, "must be a map of at most %d entries", maxEntries)
		return
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		entry := reflect.New(target.Type().Elem()).Elem()
		c.decode(path+"."+key, object[key], entry)
		target.SetMapIndex(reflect.ValueOf(key), entry)
	}
}

func (c *checker) decodeList(path string, value any, target reflect.Value) {
	if s, lone := value.(string); lone && target.Type().Elem().Kind() == reflect.String {
		value = []any{s}
	}
	list, ok := value.([]any)
	if !ok || len(list) > maxEntries {
		c.failf(path, "must be a list of at most %d entries", maxEntries)
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
	for i, item := range list {
		c.decode(index(path, i), item, target.Index(i))
	}
}

func (c *checker) decodeScalar(path string, value any, target reflect.Value) {
	var spelling string
	switch v := value.(type) {
	case string:
		spelling = text.Trim(v)
	case bool:
		spelling = strconv.FormatBool(v)
	case json.Number:
		spelling = v.String()
		if target.Kind() == reflect.String {
			c.numberForText(path, spelling)
		}
	default:
		c.failf(path, "must be a single value, not a list or a map; put JSON in quotes")
		return
	}
	switch target.Kind() {
	case reflect.Int:
		n, err := strconv.ParseInt(spelling, 10, 32)
		if err != nil {
			c.failf(path, "must be a whole number, without a unit")
		}
		target.SetInt(n)
	case reflect.Bool:
		b, err := strconv.ParseBool(strings.ToLower(spelling))
		if err != nil {
			c.failf(path, "must be true or false")
		}
		target.SetBool(b)
	default:
		if len(spelling) > text.MaxFileSize {
			c.failf(path, "is longer than the limit of %d MiB", text.MaxFileSize>>20)
			return
		}
		target.SetString(spelling)
	}
}

// numberForText is too late to see what was written: YAML has turned 4.20 into 4.2, and 0123 into 83.
func (c *checker) numberForText(path, number string) {
	switch {
	case strings.ContainsAny(number, ".eE"):
		c.failf(path, "was read as a number, which may have lost digits; put it in quotes")
	case strings.HasPrefix(path, "cluster.tags.") || strings.HasPrefix(path, "workers["):
		c.warnf(path, "was read as the number %s, which is not what is written if that starts with 0; put it in quotes", number)
	default:
		c.warnf(path, "was read as a number, which is not what is written if that starts with 0; put it in quotes")
	}
}

func fieldsOf(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Tag.Get("json") == "" })
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range fieldsOf(t) {
		keys = append(keys, field.Tag.Get("json"))
	}
	return keys
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
