package components

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// declare registers a resource of our own plugin, whose inputs have the type In.
func declare[In any](ctx *pulumi.Context, token, name string, args any, resource pulumi.Resource, opts ...pulumi.ResourceOption) error {
	inputs, err := inputsFor[In](args)
	if err != nil {
		return err
	}
	return ctx.RegisterResource(token, name, inputs, resource, pulumi.Version(schema.OpenShiftVersion), pulumi.Composite(opts...))
}

// declareARM registers a resource of azure-native's whose SDK module we do without, since it would lengthen the build.
func declareARM(ctx *pulumi.Context, resourceType, name string, inputs pulumi.Map, resource pulumi.Resource, opts ...pulumi.ResourceOption) error {
	token := armtype.Named(resourceType).Token
	return ctx.RegisterResource(token, name, inputs, resource, pulumi.Version(schema.AzureNativeVersion), deleteFirst, pulumi.Composite(opts...))
}

// inputsFor fills each field of a type in package schema from the field of args with the same name, as Pulumi's
// generated SDKs do. Unlike those, it also marks as secret whatever the schema says is, and leaves out what is empty.
func inputsFor[In any](args any) (pulumi.Map, error) {
	return structInputs(reflect.ValueOf(args), reflect.TypeFor[In]())
}

func structInputs(args reflect.Value, wire reflect.Type) (pulumi.Map, error) {
	inputs := pulumi.Map{}
	for field := range wire.Fields() {
		key := field.Tag.Get("pulumi")
		if key == "-" {
			continue
		}
		source := fieldFor(args, field)
		if !source.IsValid() {
			return nil, fmt.Errorf("%s has no field for the input %s", args.Type(), field.Name)
		}
		if source.IsZero() {
			continue
		}
		input, err := toInput(source, field.Type, field.Tag.Get("secret"))
		if err != nil {
			return nil, err
		}
		if embedded, isMap := input.(pulumi.Map); isMap && field.Anonymous {
			maps.Copy(inputs, embedded)
		} else {
			inputs[key] = input
		}
	}
	return inputs, nil
}

// fieldFor finds an embedded struct by its type, since its name says nothing.
func fieldFor(args reflect.Value, wire reflect.StructField) reflect.Value {
	for field, value := range args.Fields() {
		if wire.Anonymous && field.Type == wire.Type {
			return value
		}
	}
	return args.FieldByName(wire.Name)
}

func toInput(value reflect.Value, wire reflect.Type, secrecy string) (pulumi.Input, error) {
	if output, ok := reflect.TypeAssert[pulumi.Output](value); ok {
		return secretIf(secrecy == "always", output), nil
	}
	// An SDK's own Args go as they are.
	if input, ok := reflect.TypeAssert[pulumi.Input](value); ok && wire == reflect.TypeFor[property.Map]() {
		return input, nil
	}
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		return toInput(value.Elem(), wire, secrecy)
	case reflect.Struct:
		return structInputs(value, wire)
	case reflect.Slice:
		return listInputs(value, wire.Elem(), secrecy)
	case reflect.Map:
		return mapInputs(value, wire.Elem(), secrecy)
	case reflect.String:
		text := value.String()
		return secretIf(secrecy == "always" && text != "" || secrecy == "url" && redact.HasSecret(text), pulumi.String(text)), nil
	case reflect.Int:
		return pulumi.Int(value.Int()), nil
	case reflect.Bool:
		return pulumi.Bool(value.Bool()), nil
	}
	return nil, fmt.Errorf("a value of the kind %s cannot be an input", value.Kind())
}

func listInputs(list reflect.Value, wire reflect.Type, secrecy string) (pulumi.Array, error) {
	inputs := pulumi.Array{}
	for _, item := range list.Seq2() {
		input, err := toInput(item, wire, secrecy)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

func mapInputs(entries reflect.Value, wire reflect.Type, secrecy string) (pulumi.Map, error) {
	inputs := pulumi.Map{}
	for key, entry := range entries.Seq2() {
		input, err := toInput(entry, wire, secrecy)
		if err != nil {
			return nil, err
		}
		inputs[key.String()] = input
	}
	return inputs, nil
}

func secretIf(isSecret bool, input pulumi.Input) pulumi.Input {
	if isSecret {
		return pulumi.ToSecret(input)
	}
	return input
}
