package provider

import (
	"maps"
	"reflect"
	"slices"

	"github.com/go-viper/mapstructure/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"
)

// Values are properties as JSON would hold them, with Unknown for what a preview cannot know.
type Values = map[string]any

// Unknown stands for a value that only the update will reveal.
type Unknown struct{}

var wireOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, SkipNulls: true, SkipInternalKeys: true}

func plain(properties resource.PropertyMap) Values {
	var convert func(resource.PropertyValue) (any, bool)
	convert = func(v resource.PropertyValue) (any, bool) {
		switch {
		case v.IsSecret():
			return v.SecretValue().Element.MapRepl(nil, convert), true
		case v.IsComputed():
			return Unknown{}, true
		}
		return nil, false
	}
	return properties.MapRepl(nil, convert)
}

// marshal marks as secret whatever stands where a secret stood in like, and the named keys.
func marshal(values Values, like resource.PropertyMap, secrets []string) (*structpb.Struct, error) {
	properties := resource.NewPropertyMapFromMap(values)
	inheritSecrets(properties, like)
	for _, name := range secrets {
		if v, found := properties[resource.PropertyKey(name)]; found && !v.IsSecret() {
			properties[resource.PropertyKey(name)] = resource.MakeSecret(v)
		}
	}
	return plugin.MarshalProperties(properties, wireOptions)
}

func inheritSecrets(properties, like resource.PropertyMap) {
	for key, v := range properties {
		if model := like[key]; model.IsObject() && v.IsObject() {
			inheritSecrets(v.ObjectValue(), model.ObjectValue())
		} else if model.ContainsSecrets() {
			properties[key] = resource.MakeSecret(v)
		}
	}
}

// HasUnknowns reports whether any part of a value is unknown.
func HasUnknowns(value any) bool {
	switch v := value.(type) {
	case Values:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), HasUnknowns)
	case []any:
		return slices.ContainsFunc(v, HasUnknowns)
	}
	return value == Unknown{}
}

// ChangedPaths lists, sorted, the dotted paths at which two values differ.
// Absent equals empty, so that a field added in a later release is no change.
func ChangedPaths(before, after Values) (paths []string) {
	for _, key := range Keys(before, after) {
		was, wasObject := before[key].(Values)
		is, isObject := after[key].(Values)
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
	case Values:
		b, isObject := b.(Values)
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
func Keys(objects ...Values) (keys []string) {
	for _, object := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(object))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// convert moves between Values and a struct with pulumi tags, in either direction.
func convert[T any](from any) (to T, _ error) {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{TagName: "pulumi", Squash: true, Result: &to})
	if err == nil {
		err = decoder.Decode(from)
	}
	return to, err
}
