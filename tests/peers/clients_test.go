//go:build peers

package peers

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/Azure/go-autorest/autorest/azure"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestOutsideClientsSeeWhatAnInstallMade(t *testing.T) {
	t.Parallel()
	var bootstrapConfig []byte
	s := rig.NewStack(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/bootstrap.ign") {
				bootstrapConfig, _ = io.ReadAll(r.Body)
				r.Body = io.NopCloser(strings.NewReader(string(bootstrapConfig)))
			}
			next.ServeHTTP(w, r)
		})
	}}, `{dns: {mode: node, publishRecords: true}, cluster: {ntpServers: [time.test]}, workers: [{name: worker, replicas: 1}]}`)
	s.Up()

	t.Run("oc works with the kubeconfig output", func(t *testing.T) {
		kubeconfig := rig.WriteFile(t, "kubeconfig", s.Outputs().Kubeconfig)
		nodes := output(t, s.Command("oc", "--kubeconfig", kubeconfig, "get", "nodes", "--output", "jsonpath={.items[*].metadata.name}"))
		assert.Equal(t, rig.Machines("worker-0"), strings.Fields(nodes))
	})

	t.Run("go-autorest loads the endpoints that the nodes get", func(t *testing.T) {
		env, err := azure.EnvironmentFromFile(rig.WriteFile(t, "cloud.json", s.Guest(rig.Infra + "-worker-0").Files["/etc/kubernetes/azurestackcloud.json"]))
		require.NoError(t, err)
		client := s.Client()
		assert.Equal(t, []string{client.ARM, client.Login, client.Audience, client.StorageSuffix},
			[]string{env.ResourceManagerEndpoint, env.ActiveDirectoryEndpoint, env.TokenAudience, env.StorageEndpointSuffix})
	})

	t.Run("ignition-validate passes every config", func(t *testing.T) {
		configs := [][]byte{bootstrapConfig}
		for _, r := range s.Requests() {
			var vm arm.VM
			if strings.Contains(r.URL, "/virtualMachines/") && json.Unmarshal(r.Body, &vm) == nil {
				configs = append(configs, vm.Properties.OSProfile.CustomData)
			}
		}
		for _, mc := range rig.Objects[struct {
			Spec struct{ Config json.RawMessage }
		}](s.Stamp, "machineconfigs/") {
			// What the emulator renders is only a name.
			if mc.Spec.Config != nil {
				configs = append(configs, mc.Spec.Config)
			}
		}
		for _, secret := range rig.Objects[corev1.Secret](s.Stamp, "secrets/openshift-machine-api/") {
			if pointer := secret.Data["userData"]; pointer != nil {
				configs = append(configs, pointer)
			}
		}
		require.Len(t, configs, 18, "bootstrap.ign, the shim, 4 pointers, 10 MachineConfigs and 2 Secrets")
		for _, config := range configs {
			assert.Empty(t, run(t, "ignition-validate", rig.WriteFile(t, "config.ign", config)))
		}
	})

	t.Run("the Azure CLI lists and shows it all", func(t *testing.T) { checkWithAzureCLI(t, s) })
}

func checkWithAzureCLI(t *testing.T, s *rig.Stack) {
	s.Env = append(s.Env, "REQUESTS_CA_BUNDLE="+s.CAFile(), "AZURE_CONFIG_DIR="+t.TempDir(), "AZURE_CORE_COLLECT_TELEMETRY=false")
	az := func(args ...string) string { return output(t, s.Command("az", append(args, "--output", "tsv")...)) }
	az("cloud", "register", "--name", "stamp", "--endpoint-resource-manager", s.Endpoint(), "--suffix-storage-endpoint", "east.stamp.test")
	az("cloud", "set", "--name", "stamp", "--profile", "2020-09-01-hybrid")
	az("login", "--service-principal", "--username", emulator.ClientID, "--password", s.Getenv("ARM_CLIENT_SECRET"), "--tenant", emulator.Tenant)

	group := rig.Infra + "-rg"
	assert.Equal(t, "Succeeded", az("group", "show", "--name", group, "--query", "properties.provisioningState"))
	for resourceType, command := range map[string]string{
		arm.TypeVM: "vm", arm.TypeSet: "vm availability-set", arm.TypeImage: "image", arm.TypeDisk: "disk",
		arm.TypeZone: "network dns zone", arm.TypeAccount: "storage account",
		// In Debian's CLI 2.45, most of `az network` ignores the profile and sends versions that no stamp has.
		arm.TypeVNet: "resource", arm.TypeNSG: "resource", arm.TypeNIC: "resource", arm.TypeBalancer: "resource", arm.TypePublicIP: "resource",
	} {
		scope := " --resource-group " + group
		if command == "resource" {
			scope += " --resource-type " + resourceType
		}
		var want []string
		for _, r := range rig.All[arm.Resource](s.Stamp) {
			if r.Meta().Type == resourceType {
				want = append(want, r.Meta().Name)
			}
		}
		assert.ElementsMatch(t, want, strings.Fields(az(strings.Fields(command+" list --query [].name"+scope)...)), command)
		assert.Equal(t, want[0], az(strings.Fields(command+" show --query name --name "+want[0]+scope)...))
	}
	assert.ElementsMatch(t, []string{"*.apps", "api", "api-int"},
		strings.Fields(az("network", "dns", "record-set", "a", "list", "--resource-group", group, "--zone-name", "demo.example.test", "--query", "[].name")))
}

func TestOurBlobClientAgainstAzurite(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "azurite-") //nolint:usetesting // Azurite may still be writing when a TempDir is removed
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	azurite, err := rig.StartAzurite(t.Context(), dir)
	require.NoError(t, err)
	account, err := azurite.Account()
	require.NoError(t, err)
	container, err := account.EnsureContainer(t.Context(), "vhd")
	require.NoError(t, err)
	blob := container.NewPageBlobClient("rhcos.vhd")
	require.NoError(t, vhd.Image{Location: rig.WriteFile(t, "rhcos.vhd.gz", rhcos.Gzipped())}.Upload(t.Context(), blob))
	require.NoError(t, vhd.CheckBlob(t.Context(), blob))

	// Azurite checks the signature before the protocol, and here it has only http.
	refusal := func(link string) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.Header.Get("x-ms-error-code")
	}
	link := account.ReadOnlyURL("vhd", "rhcos.vhd", time.Now().Add(time.Hour))
	assert.Equal(t, "AuthorizationProtocolMismatch", refusal(link), "our own SAS signature is right")
	assert.Equal(t, "AuthorizationFailure", refusal(strings.Replace(link, "sp=r", "sp=rw", 1)))
}

func TestTheRealInstaller(t *testing.T) {
	s := rig.NewStack(t, emulator.Options{}, `
cluster: {installer: "`+corpus.Path(t, "OPENSHIFT_INSTALL")+`"}
image: {source: "`+rig.WriteFile(t, "rhcos.vhd", rhcos.VHD())+`"}`)
	s.Up()
	s.RequireHealthy("worker-0", "worker-1")
}
