package vhd

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyCredentialsMayDifferBetweenLocationsOfTheSameFile(t *testing.T) {
	const blob = "https://images.test/vhd/rhcos.vhd"
	for other, same := range map[string]bool{
		blob: true,
		blob + "?sv=2022-11-02&se=2030-01-01&sp=r&sr=b&sig=new": true,
		blob + "?X-Amz-Signature=new&X-Amz-Date=20300101":       true,
		"https://user:new@images.test/vhd/rhcos.vhd":            true,
		blob + "?sig=old&snapshot=2030-01-01":                   false,
		blob + "?sig=old&versionid=2":                           false,
		blob + "?sig=old&src=other":                             false,
		blob + ".gz?sig=old":                                    false,
		"rhcos.vhd":                                             false,
	} {
		assert.Equal(t, same, SameFile(blob+"?sv=2019-07-07&sig=old", other), other)
	}
}

func TestASourcesSecretReachesNeitherAnErrorNorAnotherServer(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved.vhd" {
			http.Redirect(w, r, "/elsewhere.vhd", http.StatusFound)
			return
		}
		assert.Empty(t, r.Referer())
		w.WriteHeader(http.StatusForbidden)
	}))
	defer server.Close()
	for location, want := range map[string]string{
		server.URL + "/moved.vhd?token=hunter2": server.URL + "/moved.vhd answers 403",
		"images.test/rhcos.vhd?token=hunter2":   "images.test/rhcos.vhd cannot be read",
	} {
		err := Image{Location: location, Client: server.Client()}.Probe(t.Context())
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
