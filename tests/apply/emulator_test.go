package apply

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
)

func TestApplyDriftAndRemovalOnTheEmulatorsAPI(t *testing.T) {
	var mu sync.Mutex
	api := &guest.Cluster{Release: "4.21.0", Objects: map[string]json.RawMessage{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		status, reply := api.Serve(r, body)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	}))
	defer server.Close()
	Run(t, &rest.Config{Host: server.URL})
}
