package stamp_test

import (
	"encoding/json"
	"encoding/pem"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func body(t *testing.T, document string) json.RawMessage {
	data, err := yaml.YAMLToJSON([]byte(document))
	require.NoError(t, err)
	return data
}

func TestACertificateAloneSignsInOnBothSystems(t *testing.T) {
	pair := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("c"), Client: true, Lifetime: time.Hour, RSA: true})
	block, _ := pem.Decode(pair.Cert)
	for _, identity := range []string{emulator.ADFS, emulator.Entra} {
		s := rig.Start(t, emulator.Options{Identity: identity})
		config := s.Config()
		config.ClientID, config.ClientCertificateFile = "by-certificate", rig.WriteFile(t, "c.pem", append(pair.Key, pair.Cert...))
		_, err := stamp.Connect(t.Context(), config, s.Getenv)
		require.ErrorContains(t, err, "credentials.clientCertificateFile: ")

		s.SetPrincipal("by-certificate", emulator.Principal{Certificate: block.Bytes})
		c, err := stamp.Connect(t.Context(), config, s.Getenv)
		require.NoError(t, err)
		assert.Equal(t, identity == emulator.ADFS, c.ADFS())
		assert.Empty(t, c.Principal.Secret)
	}
}

func TestVersionsCanBeOverriddenByFamilyAndByType(t *testing.T) {
	var c stamp.Client
	c.Config.APIVersions = map[string]string{"network": "family", "microsoft.network/loadbalancers": "type"}
	for id, want := range map[string]string{
		rig.ID("g", arm.TypeBalancer, "lb"):              "type",
		rig.ID("providers", arm.TypeVNet, "v/subnets/s"): "family",
		rig.ID("g", arm.TypeZone, "z/A/api"):             "2016-04-01",
		rig.GroupID("providers"):                         "2019-10-01",
	} {
		assert.Equal(t, want, c.APIVersion(id), id)
	}
}

func TestAWriteWaitsForItsOperation(t *testing.T) {
	s := rig.Start(t, emulator.Options{Profile: arm.Profile{OperationTime: 300 * time.Millisecond}})
	c, id := s.Client(), rig.ID("grüppe(1)", arm.TypeAccount, "account")
	s.Seed(rig.GroupID("grüppe(1)"), &arm.Group{})
	require.NoError(t, c.Put(t.Context(), id, body(t, `{location: east, kind: Storage, sku: {name: Standard_LRS}}`), stamp.Precondition{}))
	assert.Equal(t, arm.Succeeded, rig.Named[*arm.Account](s, "account").Properties.ProvisioningState)
	require.NoError(t, c.Delete(t.Context(), rig.GroupID("grüppe(1)")))
	assert.Empty(t, s.Inventory())
	require.NoError(t, c.Delete(t.Context(), id), "what is gone is deleted")
}

func TestTheEmulatorRefusesWhatAStampWould(t *testing.T) {
	s := rig.Start(t, emulator.Options{Profile: arm.Profile{Quotas: map[string]int{arm.QuotaAccounts: 0}}})
	s.Seed(rig.GroupID("g"), &arm.Group{})
	c := s.Client()
	id := func(resourceType, name string) string { return rig.ID("g", resourceType, name) }
	put := func(id, document string, when stamp.Precondition) error {
		return c.Put(t.Context(), id, body(t, "{location: east, "+document+"}"), when)
	}
	const space = `addressSpace: {addressPrefixes: [10.0.0.0/16]}`
	nic := `properties: {ipConfigurations: [{name: a, properties: {subnet: {id: "` + id(arm.TypeVNet, "v/subnets/s") + `"}}}]}`
	require.NoError(t, put(id(arm.TypeVNet, "v"), `properties: {`+space+`, subnets: [{name: s, properties: {addressPrefix: 10.0.0.0/24}}]}`, stamp.Precondition{}))
	require.NoError(t, put(id(arm.TypeNIC, "n"), nic, stamp.Precondition{}))

	for code, err := range map[string]error{
		"InvalidRequestContent":      put(id(arm.TypeNIC, "x"), `properties: {enableAcceleratedNetworking: true}`, stamp.Precondition{}),
		"InvalidResourceReference":   put(id(arm.TypeNIC, "x"), strings.Replace(nic, "subnets/s", "subnets/none", 1), stamp.Precondition{}),
		"InUseSubnetCannotBeDeleted": put(id(arm.TypeVNet, "v"), `properties: {`+space+`}`, stamp.Precondition{}),
		"PreconditionFailed":         put(id(arm.TypeNIC, "n"), nic, stamp.Precondition{ETag: `W/"stale"`}),
		"ProbeProtocolNotSupported":  put(id(arm.TypeBalancer, "b"), `properties: {probes: [{name: p, properties: {protocol: Https, requestPath: /}}]}`, stamp.Precondition{}),
		"OperationNotAllowed":        put(id(arm.TypeAccount, "account"), `kind: Storage, sku: {name: Standard_LRS}`, stamp.Precondition{}),
		"ResourceGroupNotFound":      put(rig.ID("none", arm.TypeNSG, "x"), `tags: {}`, stamp.Precondition{}),
		"InvalidResourceName":        put(id(arm.TypeNSG, "-x"), `tags: {}`, stamp.Precondition{}),
	} {
		assert.True(t, stamp.HasCode(err, code), "want %s, got %v", code, err)
	}
	c.Config.APIVersions = map[string]string{"disks": "2020-06-01"}
	_, err := stamp.Get[stamp.Resource](t.Context(), c, id(arm.TypeDisk, "d"))
	require.ErrorContains(t, err, "NoRegisteredProviderFound")
}

func TestABlobOpensOnlyToItsOwnLiveSAS(t *testing.T) {
	s := rig.Start(t, emulator.Options{})
	account := s.SeedAccount("g", "account")
	plain := s.SeedBlob("account", "/private/file", blob.Block, []byte("x"))
	s.SeedBlob("account", "/private/other", blob.Block, []byte("y"))
	signed := account.ReadOnlyURL("private", "file", time.Now().Add(time.Hour))
	for link, want := range map[string]int{
		signed: http.StatusOK,
		plain:  http.StatusNotFound,
		strings.Replace(signed, "/file", "/other", 1):                        http.StatusForbidden,
		account.ReadOnlyURL("private", "file", time.Now().Add(-time.Minute)): http.StatusForbidden,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
		require.NoError(t, err)
		response, err := s.Client().HTTP.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want, response.StatusCode)
	}
	forged, err := stamp.NewAccount(s.Client().HTTP, account.Endpoint, "account", "d3Jvbmc=", "2019-07-07")
	require.NoError(t, err)
	require.ErrorContains(t, forged.DeleteBlob(t.Context(), "private", "file"), "AuthenticationFailed")
}
