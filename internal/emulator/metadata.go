package emulator

import (
	"net/http"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

type authentication struct {
	LoginEndpoint string   `json:"loginEndpoint"`
	Audiences     []string `json:"audiences"`
}

// endpoints is the document as it was recorded on a stamp.
type endpoints struct {
	Gallery        string         `json:"galleryEndpoint"`
	Graph          string         `json:"graphEndpoint"`
	Portal         string         `json:"portalEndpoint"`
	Authentication authentication `json:"authentication"`
}

// namedCloud is an entry of the list that the cloud controller asks for, and cannot
// start without (kubernetes-sigs/cloud-provider-azure, pkg/azclient/cloud.go). No
// recording has it. That file says that a stamp leaves out its ARM endpoint. The name
// has the form that Velero's tests give a stamp; it is not AzureStackCloud, so the
// controller skips the entry and depends on the endpoints document that we hand it.
type namedCloud struct {
	Name           string         `json:"name"`
	Authentication authentication `json:"authentication"`
}

func (s *Stamp) serveMetadata(w http.ResponseWriter, r *http.Request) {
	signIn := authentication{LoginEndpoint: s.login(), Audiences: []string{s.audience()}}
	switch r.URL.Query().Get("api-version") {
	case "1.0", "2015-01-01":
		writeJSON(w, http.StatusOK, endpoints{
			Gallery:        "https://providers." + s.suffix() + ":30016/",
			Graph:          s.graph(),
			Portal:         "https://portal." + s.suffix() + "/",
			Authentication: signIn,
		})
	case "2019-05-01":
		writeJSON(w, http.StatusOK, []namedCloud{{Name: "AzureStack-User-" + Tenant, Authentication: signIn}})
	default:
		writeJSON(w, http.StatusBadRequest, map[string]arm.Error{"error": {Code: "InvalidApiVersionParameter", Message: "Use 1.0."}})
	}
}

func (s *Stamp) graph() string {
	if s.state.Identity == Entra {
		return "https://graph.windows.net/"
	}
	return "https://graph." + s.suffix() + "/"
}
