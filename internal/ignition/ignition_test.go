package ignition

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAConfigKeepsItsSpecVersion(t *testing.T) {
	for _, version := range []string{"3.2.0", "3.4.0", "3.5.0"} {
		c, err := Parse([]byte(`{"ignition":{"version":"` + version + `"},"storage":{"files":[{"path":"/a","contents":{"source":"data:,old-id"}}]}}`))
		require.NoError(t, err)
		c.ReplaceText("old", "new")
		raw, err := c.Marshal()
		require.NoError(t, err)
		assert.JSONEq(t, `{"ignition":{"version":"`+version+`"},"storage":{"files":[{"path":"/a","contents":{"source":"data:text/plain;charset=utf-8;base64,bmV3LWlk"}}]}}`, string(raw))
	}
}

func TestTheRealMasterConfigSurvivesARoundTrip(t *testing.T) {
	if os.Getenv("DATA_DIR") == "" {
		t.Skip("set DATA_DIR to run this test; see CONTRIBUTING.md")
	}
	data, err := os.ReadFile(os.Getenv("DATA_DIR") + "/installer-4.19/master.ign.json")
	require.NoError(t, err)
	recorded := strings.NewReplacer("<ROOT CA>", "Y2E=", "<UNIT>", `[Install]\nWantedBy=local-fs.target`).Replace(string(data))
	c, err := Parse([]byte(recorded))
	require.NoError(t, err)
	raw, err := c.Marshal()
	require.NoError(t, err)
	assert.JSONEq(t, recorded, string(raw), "the /var partition, with its size of 0, too")
}

func TestTheShimListsEachCertificate(t *testing.T) {
	block := func(body string) string {
		return "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n"
	}
	raw, err := Shim("https://a.test/b?sig=x%2By&sp=r", block("YQ==")+block("Yg=="))
	require.NoError(t, err)
	shim, err := Parse(raw)
	require.NoError(t, err)
	assert.Equal(t, "https://a.test/b?sig=x%2By&sp=r", *shim.Ignition.Config.Replace.Source)
	assert.Len(t, shim.Ignition.Security.TLS.CertificateAuthorities, 2)
}
