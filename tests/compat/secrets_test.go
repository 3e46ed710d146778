package compat

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

func TestASASThatAReleaseStoredInPlainTextIsEncryptedByTheNextUp(t *testing.T) {
	t.Parallel()
	const sas = "?sig=stored-in-plain-text"
	f := readFixture(t, "testdata/9940dc7/default"+fixtureSuffix)
	source := f.signImageSource(t, sas)
	s := f.open(t)
	s.Run("config", "set", "--path", "--secret", "image.source", source)
	require.Equal(t, 4, bytes.Count([]byte(s.Run("stack", "export")), []byte(sas)), "in Identity twice, in Preflight and in VhdUpload")

	inventory := s.Inventory()
	output := s.Up("--diff")
	assert.NotContains(t, output, sas)
	assert.NotRegexp(t, `replaced|deleted`, output)
	assert.Zero(t, bytes.Count([]byte(s.Run("stack", "export")), []byte(sas)))
	assert.Equal(t, inventory, s.Inventory())
	for _, r := range s.Requests() {
		assert.NotContains(t, r.URL, rhcos.Host, "nothing is downloaded")
		assert.NotContains(t, r.URL, "/rhcos.vhd", "nothing is uploaded")
	}
}

// signImageSource makes the state what it would be had image.source been the installer's image with a SAS, and returns that URL.
func (f fixture) signImageSource(t *testing.T, sas string) (source string) {
	var state struct {
		Version    int                  `json:"version"`
		Deployment apitype.DeploymentV3 `json:"deployment"`
	}
	require.NoError(t, json.Unmarshal(f[stateFile], &state))
	var unsigned string
	for _, r := range state.Deployment.Resources {
		if r.Type == schema.TypeIdentity {
			image, _ := r.Outputs["image"].(map[string]any)
			unsigned, _ = image["source"].(string)
			r.Inputs["image"] = map[string]any{"source": unsigned, "sha256": "", "blobUrl": ""}
		}
	}
	require.NotEmpty(t, unsigned)
	data, err := json.Marshal(state)
	require.NoError(t, err)
	f[stateFile] = bytes.ReplaceAll(data, []byte(unsigned), []byte(unsigned+sas))
	return unsigned + sas
}
