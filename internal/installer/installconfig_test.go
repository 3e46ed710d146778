package installer

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// noProxyOf returns the list as install-config.yaml has it, having checked that the Proxy has the same.
func noProxyOf(t *testing.T, r Request) string {
	data, err := r.installConfig()
	require.NoError(t, err)
	var config installConfig
	require.NoError(t, yaml.UnmarshalStrict(data, &config))

	objects, err := r.Later()
	require.NoError(t, err)
	i := slices.IndexFunc(objects, func(o manifest.Object) bool { return o.Kind == "Proxy" })
	require.GreaterOrEqual(t, i, 0)
	var object struct{ Spec proxy }
	require.NoError(t, json.Unmarshal(objects[i].JSON, &object))
	assert.Equal(t, config.Proxy, object.Spec)
	return config.Proxy.NoProxy
}

func TestANoProxyOfAStarGetsNothingAdded(t *testing.T) {
	r := request()
	r.Proxy = spec.Proxy{HTTPSProxy: "http://proxy.site.test:3128", NoProxy: []string{"*"}}
	assert.Equal(t, "*", noProxyOf(t, r))
}

func TestTheStampsHostsJoinNoProxyInLowerCase(t *testing.T) {
	r := request()
	r.Proxy = spec.Proxy{HTTPSProxy: "http://proxy.site.test:3128"}
	r.Endpoints = spec.Endpoints{Login: "https://ADFS.East.Stamp.test/adfs", StorageSuffix: "east.stamp.test"}
	assert.Equal(t, ".blob.east.stamp.test,.demo.example.test,168.63.129.16,169.254.169.254,adfs.east.stamp.test,management.east.stamp.test", noProxyOf(t, r))
}
