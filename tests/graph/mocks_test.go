// Package graph checks the resource graph on Pulumi's mocks.
package graph

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/stacks"
)

// declared is a resource as the program registered it.
type declared struct {
	pulumi.MockResourceArgs
}

// key names a resource by the end of its type, and its logical name.
func key(urn string) string {
	u := resource.URN(urn)
	return string(u.Type().Name()) + " " + u.Name()
}

func (d declared) parent() string { return key(d.RegisterRPC.GetParent()) }

func (d declared) input(path string) resource.PropertyValue {
	parsed, err := resource.ParsePropertyPath(path)
	if err != nil {
		panic(err)
	}
	value, _ := parsed.Get(resource.NewProperty(d.Inputs))
	return value
}

func (d declared) text(path string) string { return d.input(path).StringValue() }

// column returns one field of each entry of a list.
func (d declared) column(path, field string) (values []string) {
	if list := d.input(path); list.IsArray() {
		for _, entry := range list.ArrayValue() {
			values = append(values, entry.ObjectValue()[resource.PropertyKey(field)].StringValue())
		}
	}
	return values
}

type graph struct {
	t         *testing.T
	sku       string
	outdated  []string
	mu        sync.Mutex
	resources map[string]declared
}

func (g *graph) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	kind := args.TypeToken[strings.LastIndex(args.TypeToken, ":")+1:]
	g.resources[kind+" "+args.Name] = declared{MockResourceArgs: args}
	private := []any{map[string]any{"privateIPAddress": "10.0.0.4"}}
	outputs := map[string]map[string]any{
		"Identity": {
			"subscriptionId": "sub", "infraId": "c1", "resourceGroup": "c1-rg", "release": "4.19.0", "loadBalancerSku": g.sku,
			"ownerId": "owner", "image": map[string]any{"source": "rhcos.vhd.gz"},
		},
		"PublicIPAddress":  {"ipAddress": "ip-of-" + args.Name},
		"LoadBalancer":     {"frontendIPConfigurations": private},
		"NetworkInterface": {"ipConfigurations": private},
		"VhdUpload":        {"blobUrl": "uploaded"},
		"JoinConfig":       {"ignition": "joining"},
		"InstallAssets":    {"masterIgnition": "master", "workerIgnition": "worker", "bootstrapIgnition": "bootstrap", "kubeconfig": "admin"},
	}[kind]
	state := resource.NewPropertyMapFromMap(outputs)
	state["name"] = resource.NewProperty(args.Name)
	return "/" + args.Name, state, nil
}

// Call describes an empty stamp, unless the test has named VMs that are outdated.
func (g *graph) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	if args.Token == schema.FunctionCompareVMs {
		return resource.NewPropertyMapFromMap(map[string]any{"outdated": g.outdated}), nil
	}
	return resource.PropertyMap{}, nil
}

func newGraph(t *testing.T) *graph {
	return &graph{t: t, sku: "Standard", resources: map[string]declared{}}
}

func (g *graph) run(program pulumi.RunFunc) error {
	return pulumi.RunErr(program, pulumi.WithMocks("site", "test", g))
}

// declare runs the whole program with the given keys in place of the defaults.
func declare(t *testing.T, sku, keys string) *graph {
	values := map[string]json.RawMessage{}
	require.NoError(t, yaml.Unmarshal([]byte(`
stamp: {region: east, domain: stamp.test}
credentials: {subscriptionId: 00000000-0000-0000-0000-000000000001, tenantId: adfs, clientId: client, clientSecret: hunter2}
cluster: {name: demo, baseDomain: example.test, pullSecret: '{"auths":{"r":{"auth":"YTpi"}}}'}
workers: [{name: worker, replicas: 2}]`), &values))
	var edits map[string]json.RawMessage
	require.NoError(t, yaml.Unmarshal([]byte(keys), &edits))
	maps.Copy(values, edits)
	g := newGraph(t)
	g.sku = sku
	require.NoError(t, pulumi.RunErr(stacks.Run, pulumi.WithMocks(config.Namespace, "test", g), func(info *pulumi.RunInfo) {
		info.Config = map[string]string{}
		for name, value := range values {
			info.Config[config.Namespace+":"+name] = string(value)
		}
	}))
	require.Contains(t, g.resources, "ClusterReady c1", "the program ran to its end")
	require.Equal(t, schema.TypeIdentity, g.get("Identity cluster").TypeToken)
	return g
}

func (g *graph) get(name string) declared {
	g.t.Helper()
	require.Contains(g.t, slices.Sorted(maps.Keys(g.resources)), name)
	return g.resources[name]
}

func (g *graph) children(parent string) (names []string) {
	for name, d := range g.resources {
		if d.parent() == parent {
			names = append(names, name)
		}
	}
	return names
}

// waitsFor reports whether a resource depends on another, however indirectly.
func (g *graph) waitsFor(name, other string) bool {
	seen := map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		for _, urn := range g.get(name).RegisterRPC.GetDependencies() {
			if next := key(urn); !seen[next] {
				seen[next] = true
				visit(next)
			}
		}
	}
	g.get(other)
	visit(name)
	return seen[other]
}
