package provider

import (
	"context"
	"errors"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

const urn = "urn:pulumi:s::p::test:index:Thing::thing"

type thing struct {
	Name string `pulumi:"name" change:"replace"`
	Key  string `pulumi:"key" change:"ignore: it is read once"`
}

func serve(t *testing.T, r Resource) *server {
	s := &server{plugin: Plugin{Resources: map[string]Resource{"test:index:Thing": r}}}
	s.lifetime, s.cancel = context.WithCancel(t.Context())
	return s
}

func wire(t *testing.T, properties resource.PropertyMap) *structpb.Struct {
	marshalled, err := plugin.MarshalProperties(properties, wireOptions)
	require.NoError(t, err)
	return marshalled
}

func TestSecretsStaySecretInOutputsAndErrors(t *testing.T) {
	s := serve(t, Typed[thing, thing]{OnCreate: func(_ context.Context, step Step[thing, thing]) (thing, error) {
		if step.In.Name == "" {
			return thing{}, errors.New("cannot use " + step.In.Key)
		}
		return step.In, nil
	}})
	inputs := resource.PropertyMap{"key": resource.MakeSecret(resource.NewProperty("hunter2"))}
	_, err := s.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn, Properties: wire(t, inputs)})
	require.EqualError(t, err, "cannot use [secret]")

	inputs["name"] = resource.NewProperty("plain")
	created, err := s.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn, Properties: wire(t, inputs)})
	require.NoError(t, err)
	outputs, err := s.unmarshal(created.GetProperties())
	require.NoError(t, err)
	assert.Equal(t, inputs, outputs)
}

func TestNothingRunsOnAnUnknownInput(t *testing.T) {
	s := serve(t, Typed[thing, thing]{
		OnCheck: func(context.Context, Step[thing, thing]) error { return errors.New("ran") },
	})
	unknown := resource.MakeComputed(resource.NewProperty(""))
	news := wire(t, resource.PropertyMap{"name": unknown, "key": unknown})
	checked, err := s.Check(t.Context(), &pulumirpc.CheckRequest{Urn: urn, News: news})
	require.NoError(t, err)
	assert.Empty(t, checked.GetFailures())

	diff, err := s.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: urn, News: news, OldInputs: wire(t, resource.PropertyMap{"name": resource.NewProperty("a")})})
	require.NoError(t, err)
	assert.Equal(t, []string{"name"}, diff.GetReplaces())
	assert.Equal(t, []string{"name"}, diff.GetDiffs(), "key is read once")
}

func TestCancelEndsACall(t *testing.T) {
	var s *server
	s = serve(t, Typed[thing, None]{OnDelete: func(ctx context.Context, _ Step[thing, None]) error {
		_, _ = s.Cancel(t.Context(), nil)
		<-ctx.Done()
		return ctx.Err()
	}})
	_, err := s.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn})
	require.EqualError(t, err, "context canceled")
}

func TestAFieldAddedLaterIsNoChange(t *testing.T) {
	before := property.Map{"a": property.Map{"b": 1.0}, "list": []any{property.Map{"c": "x"}}}
	after := property.Map{"a": property.Map{"b": 1.0, "new": ""}, "list": []any{property.Map{"c": "x", "new": false}}, "object": property.Map{"new": []any{}}}
	assert.Empty(t, property.ChangedPaths(before, after))
	assert.Equal(t, []string{"a.b", "list"}, property.ChangedPaths(before, property.Map{"a": property.Map{"b": 2.0}}))
}

func TestSecretsAreKnownByTheirForm(t *testing.T) {
	for message, want := range map[string]string{
		"GET https://a/b?se=1&sig=AbC%2BdEfGhIjKlMnOpQrS%3D&sp=r": "GET https://a/b?se=1&sig=[secret]&sp=r",
		`{"auths":{"r":{"auth":"dXNlcjpwYXNzd29yZDEyMw=="}}}`:     `{"auths":{"r":{"auth":"[secret]"}}}`,
		"proxy http://user:p%40ss@proxy:3128 refused":             "proxy http://user:[secret]@proxy:3128 refused",
		"bad: -----BEGIN RSA PRIVATE KEY-----\nMIIE":              "bad: [secret]",
		"GET https://api-int.test:22623/config/master":            "GET https://api-int.test:22623/config/master",
	} {
		assert.Equal(t, want, (&redactor{}).redact(message))
	}
}

func TestEachChangePolicy(t *testing.T) {
	type inputs struct {
		A string `pulumi:"a" change:"update"`
		B string `pulumi:"b" change:"replace"`
		C string `pulumi:"c" change:"refuse"`
		D string `pulumi:"d" change:"ignore: it is read once"`
	}
	diff := func(before, after property.Map) ([]Change, error) {
		return Typed[inputs, None]{}.Diff(t.Context(), &Call{Declared: true, OldInputs: before, Inputs: after})
	}
	changes, err := diff(property.Map{"retired": "1"}, property.Map{"a": "1", "b": "1", "d": "1"})
	require.NoError(t, err)
	assert.Equal(t, []Change{{Path: "a"}, {Path: "b", Replace: true}}, changes)

	for _, input := range []string{"c", "unknown"} {
		_, err := diff(property.Map{}, property.Map{input: "1"})
		require.ErrorContains(t, err, input+": cannot change")
	}
}

func TestAnInputWithoutAPolicyOrAReasonIsAnError(t *testing.T) {
	type without struct {
		A string `pulumi:"a"`
	}
	type unexplained struct {
		A string `pulumi:"a" change:"ignore"`
	}
	_, err := Typed[without, None]{}.Policies()
	require.ErrorContains(t, err, "without.A needs the tag change")
	_, err = Typed[unexplained, None]{}.Policies()
	require.ErrorContains(t, err, "unexplained.A needs the tag change")
}
