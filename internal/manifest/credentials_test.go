package manifest_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
)

type credentialsRequest struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct{ SecretRef corev1.SecretReference }
}

func credentialsRequests(t *testing.T, minor string) (requests []credentialsRequest) {
	data, err := os.ReadFile(corpus.Path(t, "DATA_DIR", "openshift", minor, "credentials-requests.yaml"))
	require.NoError(t, err)
	for document := range strings.SplitSeq(string(data), "\n---\n") {
		var request credentialsRequest
		require.NoError(t, yaml.Unmarshal([]byte(document), &request))
		requests = append(requests, request)
	}
	return requests
}

func TestOurSecretsAreThoseThatEachReleaseAsksFor(t *testing.T) {
	required := []string{"CloudControllerManager", "CloudCredential", "Ingress"}
	optional := []string{spec.CapabilityMachineAPI, spec.CapabilityRegistry, spec.CapabilityStorage}
	choices := [][]string{required, slices.Concat(required, optional)}
	for _, capability := range optional {
		choices = append(choices, slices.Concat(required, []string{capability}))
	}
	for _, minor := range release.Minors() {
		for _, enabled := range choices {
			var asked, written []string
			for _, request := range credentialsRequests(t, minor.Name) {
				needs := strings.Split(request.Annotations["capability.openshift.io/name"], "+")
				if !slices.ContainsFunc(needs, func(capability string) bool { return !slices.Contains(enabled, capability) }) {
					asked = append(asked, request.Spec.SecretRef.Namespace+"/"+request.Spec.SecretRef.Name)
				}
			}
			cluster := manifest.Cluster{Topology: spec.Topology{Capabilities: enabled}, Deployer: principal.Principal{Secret: "secret"}}
			objects, err := cluster.AtInstall()
			require.NoError(t, err)
			for _, o := range objects {
				if o.Kind == "Secret" {
					written = append(written, o.Namespace+"/"+o.Name)
				}
			}
			require.NotEmpty(t, asked)
			assert.ElementsMatch(t, asked, written, "%s with %v", minor.Name, enabled)
		}
	}
}
