package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
)

// On a stamp the driver takes just these two SKUs, letter case included, and it refuses a parameter
// that it does not know (openshift/azure-disk-csi-driver, pkg/azureutils/azure_disk_utils.go).
func TestTheStorageClassesAreOnesThatTheDiskDriverTakes(t *testing.T) {
	objects, err := Cluster{Deployer: principal.Principal{Secret: "secret"}}.AtInstall()
	require.NoError(t, err)
	parameters := map[string]map[string]string{}
	for _, o := range objects {
		if o.Kind == "StorageClass" {
			var class storagev1.StorageClass
			require.NoError(t, yaml.UnmarshalStrict(o.JSON, &class))
			assert.Equal(t, "disk.csi.azure.com", class.Provisioner)
			parameters[class.Name] = class.Parameters
		}
	}
	assert.Equal(t, map[string]map[string]string{
		"azurestack-standard": {"skuname": "Standard_LRS"},
		"azurestack-premium":  {"skuname": "Premium_LRS"},
	}, parameters)
}
