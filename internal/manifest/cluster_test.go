package manifest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

func rendered(t *testing.T, settings schema.Settings, kind, name string) string {
	objects, err := manifest.Cluster{Settings: settings, Deployer: principal.Principal{Secret: "secret"}}.Later()
	require.NoError(t, err)
	i := slices.IndexFunc(objects, func(o manifest.Object) bool { return o.Kind == kind && o.Name == name })
	require.GreaterOrEqual(t, i, 0)
	return string(objects[i].JSON)
}

func TestTheIngressOperatorGetsTheZoneInItsOwnSpelling(t *testing.T) {
	settings := schema.Settings{ZoneID: "/subscriptions/s/resourceGroups/DNS/providers/microsoft.network/dnsZones/Example.Test"}
	assert.Contains(t, rendered(t, settings, "DNS", "cluster"), `"/subscriptions/s/resourceGroups/DNS/providers/Microsoft.Network/dnszones/example.test"`)
}

func TestSeveralSSHKeysAreOneEntryAsTheInstallerWritesThem(t *testing.T) {
	settings := schema.Settings{SSHKey: "ssh-rsa A\nssh-rsa B\n"}
	assert.Contains(t, rendered(t, settings, "MachineConfig", "99-master-ssh"), `"sshAuthorizedKeys":["ssh-rsa A\nssh-rsa B"]`)
}
