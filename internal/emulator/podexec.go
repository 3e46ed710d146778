package emulator

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"slices"
	"strconv"

	"github.com/gorilla/websocket"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/remotecommand"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// serveExec answers over a WebSocket, in which each message starts with the number of its channel.
// An API server takes the fifth version of that protocol only from Kubernetes 1.30, so from OpenShift 4.17.
func (s *Stamp) serveExec(w http.ResponseWriter, r *http.Request, from guest.Origin, to netip.AddrPort) {
	upgrader := websocket.Upgrader{Subprotocols: []string{remotecommand.StreamProtocolV4Name}}
	var output guest.Output
	var err error
	s.Inspect(func(_ *arm.Cloud, world *guest.World) {
		var cluster *guest.Cluster
		cluster, err = clusterAt(world, from, to)
		if err != nil {
			return
		}
		if release.AtLeast(cluster.Release, "4.17") {
			upgrader.Subprotocols = slices.Insert(upgrader.Subprotocols, 0, remotecommand.StreamProtocolV5Name)
		}
		output, err = world.Exec(cluster, r.URL)
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	for i, text := range []string{output.Stdout, output.Stderr, exitStatus(output.ExitCode)} {
		channel := byte(remotecommand.StreamStdOut + i)
		_ = conn.WriteMessage(websocket.BinaryMessage, append([]byte{channel}, text...)) // the client has gone
	}
	_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
}

func exitStatus(code int) string {
	status := metav1.Status{Status: metav1.StatusSuccess}
	if code != 0 {
		cause := metav1.StatusCause{Type: remotecommand.ExitCodeCauseType, Message: strconv.Itoa(code)}
		status = metav1.Status{Status: metav1.StatusFailure, Reason: remotecommand.NonZeroExitCodeReason, Details: &metav1.StatusDetails{Causes: []metav1.StatusCause{cause}}}
	}
	document, _ := json.Marshal(status) // API types always encode
	return string(document)
}
