package main

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider/openshift"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider/tls"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// The rows of package armtype, which the azure-native resources go by, have a test of their own.
func TestEveryInputOfEveryResourceHasAChangePolicy(t *testing.T) {
	type typed interface {
		Policies() (map[string]property.Policy, error)
	}
	for _, plugin := range []provider.Plugin{tls.Plugin(), openshift.Plugin()} {
		for token, resource := range plugin.Resources {
			require.Implements(t, (*typed)(nil), resource, token)
			policies, err := resource.(typed).Policies()
			require.NoError(t, err, token)
			assert.NotEmpty(t, policies, token)
		}
	}
	_, err := property.Policies(reflect.TypeFor[schema.Stamp]())
	require.NoError(t, err, "the providers' own config")
}
