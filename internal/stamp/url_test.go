package stamp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestAWildcardRecordsNameIsSentAsItIs(t *testing.T) {
	targets := make(chan string, 1)
	s := rig.Start(t, emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut {
				path, _, _ := strings.Cut(r.RequestURI, "?")
				targets <- path
			}
			next.ServeHTTP(w, r)
		})
	}})
	zone := s.SeedZone("grüppe", "example.test")
	record := body(t, `properties: {TTL: 30, ARecords: [{ipv4Address: 192.0.2.1}]}`)
	require.NoError(t, s.Client().Put(t.Context(), zone+"/A/*.apps", record, stamp.Precondition{}))
	assert.Equal(t, rig.ID("gr%C3%BCppe", arm.TypeZone, "example.test/A/*.apps"), <-targets)
}
