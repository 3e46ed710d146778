package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// secretURL marks a URL that has a login or a query. Any other stays readable in a diff.
func secretURL(value string) pulumi.StringInput {
	if redact.HasSecret(value) {
		return secret(value)
	}
	return pulumi.String(value)
}

// concealGiven is for a field that a program may fill in without our constructor, or leave out.
func concealGiven(value pulumi.StringInput) pulumi.StringInput {
	if value == nil {
		return nil
	}
	if plain, ok := value.(pulumi.String); ok {
		return secret(string(plain))
	}
	return conceal(value)
}

func (p ProxyArgs) concealed() ProxyArgs {
	p.HTTPProxy = concealGiven(p.HTTPProxy)
	p.HTTPSProxy = concealGiven(p.HTTPSProxy)
	return p
}

func concealPrincipals(principals []PrincipalArgs) (concealed []PrincipalArgs) {
	for _, p := range principals {
		p.ClientSecret = concealGiven(p.ClientSecret)
		concealed = append(concealed, p)
	}
	return concealed
}

type imageInputs struct {
	Source, BlobURL pulumi.StringInput
	SHA256          string
}

func (imageInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.Image]() }

// looseInputs are a resource's inputs by name.
type looseInputs map[string]any

func (looseInputs) ElementType() reflect.Type { return reflect.TypeFor[map[string]any]() }

// concealImages returns a struct's fields as inputs, with the secret URLs of each Image among
// them marked. The struct itself cannot carry that mark, since an Image has plain strings.
func concealImages(args pulumi.Input) pulumi.Input {
	inputs := looseInputs{}
	for field, value := range reflect.ValueOf(args).Fields() {
		tagged, _ := args.ElementType().FieldByName(field.Name)
		inputs[tagged.Tag.Get("pulumi")] = looseInput(value)
	}
	return inputs
}

func looseInput(value reflect.Value) any {
	if image, ok := reflect.TypeAssert[Image](value); ok {
		return imageInputs{Source: secretURL(image.Source), BlobURL: secretURL(image.BlobURL), SHA256: image.SHA256}
	}
	if value.Kind() != reflect.Slice || value.IsNil() {
		return value.Interface()
	}
	// Pulumi takes a list of Args only if it knows the type that they become, or if the list has no type.
	list := []any{}
	for _, entry := range value.Seq2() {
		list = append(list, entry.Interface())
	}
	return list
}
