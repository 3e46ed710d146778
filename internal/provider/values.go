package provider

import (
	"github.com/go-viper/mapstructure/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

var wireOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, SkipNulls: true, SkipInternalKeys: true}

func plain(properties resource.PropertyMap) property.Map {
	var convert func(resource.PropertyValue) (any, bool)
	convert = func(v resource.PropertyValue) (any, bool) {
		switch {
		case v.IsSecret():
			return v.SecretValue().Element.MapRepl(nil, convert), true
		case v.IsComputed():
			return property.Unknown{}, true
		}
		return nil, false
	}
	return properties.MapRepl(nil, convert)
}

// marshal marks as secret whatever stands where a secret stood in like, and the named keys.
func marshal(values property.Map, like resource.PropertyMap, secrets []string) (*structpb.Struct, error) {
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

// convert moves between property.Map and a struct with pulumi tags, in either direction.
func convert[T any](from any) (to T, _ error) {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{TagName: "pulumi", Squash: true, Result: &to})
	if err == nil {
		err = decoder.Decode(from)
	}
	return to, err
}
