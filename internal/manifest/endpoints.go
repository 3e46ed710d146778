package manifest

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// EndpointsKey is where the cloud config keeps the stamp's endpoints.
const EndpointsKey = "endpoints"

// EndpointFields returns endpoints by the names that the cluster's clients read (Azure/go-autorest, autorest/azure/environments.go).
func EndpointFields(e spec.Endpoints) map[string]string {
	return map[string]string{
		"activeDirectoryEndpoint": e.Login,
		"tokenAudience":           e.Audience,
		"graphEndpoint":           e.Graph,
		"storageEndpointSuffix":   e.StorageSuffix,
	}
}

// SetFields sets those values that are not empty in a JSON document of the cloud config.
// It keeps the very text if the document has them all, since any other reboots the nodes.
func SetFields(document string, values map[string]string) (string, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &fields); err != nil {
		return "", err
	}
	changed := false
	for name, value := range values {
		var had string
		_ = json.Unmarshal(fields[name], &had) // an absent field is empty
		if value != "" && value != had {
			fields[name], _ = json.Marshal(value) // a string always encodes
			changed = true
		}
	}
	if !changed {
		return document, nil
	}
	edited, err := json.MarshalIndent(fields, "", "\t")
	return string(edited), err
}

// WithEndpoints returns a live document with the overrides of now. A former one goes back to what the stamp publishes.
func (c Cluster) WithEndpoints(document string, former []string) (string, error) {
	values := EndpointFields(c.Endpoints)
	ours := slices.Concat(former, endpointEntries(c))
	maps.DeleteFunc(values, func(name, _ string) bool { return !slices.Contains(ours, name) })
	return SetFields(document, values)
}

func endpointEntries(c Cluster) []string {
	overrides := EndpointFields(c.Stamp.Endpoints)
	maps.DeleteFunc(overrides, func(_, value string) bool { return value == "" })
	return slices.Sorted(maps.Keys(overrides))
}

func cloudConfig(c Cluster, _ corev1.ConfigMap, _ []string) (*corev1.ConfigMap, []blank, error) {
	if c.EndpointsDocument == nil {
		return nil, nil, nil
	}
	return &corev1.ConfigMap{Data: map[string]string{EndpointsKey: string(c.EndpointsDocument)}}, nil, nil
}

func endpoints(c Cluster) (nodeConfig, error) {
	if c.EndpointsDocument == nil {
		return nodeConfig{}, nil
	}
	return nodeConfig{ignition: ignition.Endpoints(c.EndpointsDocument)}, nil
}
