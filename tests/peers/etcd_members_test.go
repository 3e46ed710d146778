//go:build peers

package peers

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

// serveExec is as much of a kubelet as runs a pod's command, with the environment that etcd's pod has.
func serveExec(environment []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := httpstream.Handshake(r, w, []string{remotecommand.StreamProtocolV4Name}); err != nil {
			return
		}
		type opened struct {
			httpstream.Stream
			replied <-chan struct{}
		}
		arriving := make(chan opened, 3)
		conn := spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, replied <-chan struct{}) error {
			arriving <- opened{Stream: stream, replied: replied}
			return nil
		})
		if conn == nil {
			return
		}
		defer conn.Close()
		streams := map[string]httpstream.Stream{}
		for range cap(arriving) {
			stream := <-arriving
			<-stream.replied
			streams[stream.Headers().Get(corev1.StreamType)] = stream
		}
		arguments := r.URL.Query()["command"]
		command := exec.CommandContext(context.WithoutCancel(r.Context()), arguments[0], arguments[1:]...)
		command.Env, command.Stdout, command.Stderr = environment, streams[corev1.StreamTypeStdout], streams[corev1.StreamTypeStderr]
		status := `{"status":"Success"}`
		if command.Run() != nil {
			status = `{"status":"Failure","reason":"NonZeroExitCode","details":{"causes":[{"reason":"ExitCode","message":"1"}]}}`
		}
		_, _ = io.WriteString(streams[corev1.StreamTypeError], status)
	}
}

// member is a real etcd on a loopback address of its own.
type member struct {
	name, address, clientURL, peerURL, data string
	process                                 *exec.Cmd
}

type members []*member

func (all members) start(t *testing.T, m *member, state string) {
	var peers []string
	for _, other := range all {
		peers = append(peers, other.name+"="+other.peerURL)
	}
	m.process = background(t, "etcd", "--name", m.name, "--data-dir", m.data, "--listen-client-urls", m.clientURL, "--advertise-client-urls", m.clientURL,
		"--listen-peer-urls", m.peerURL, "--initial-advertise-peer-urls", m.peerURL, "--initial-cluster", strings.Join(peers, ","), "--initial-cluster-state", state)
}

func (m *member) kill(t *testing.T) {
	require.NoError(t, m.process.Process.Kill())
	_ = m.process.Wait()
}

func (m *member) etcdctl(ctx context.Context, arguments ...string) (string, error) {
	printed, err := exec.CommandContext(ctx, "etcdctl", append([]string{"--endpoints", m.clientURL}, arguments...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, printed)
	}
	return string(printed), nil
}

// write puts keys through each member in turn, until it is stopped. That returns the keys that etcd has acknowledged.
func (all members) write(t *testing.T) (stop func() []string) {
	ctx, cancel := context.WithCancel(t.Context())
	var keys []string
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			key := fmt.Sprint("key-", i)
			if _, err := all[i%len(all)].etcdctl(ctx, "--command-timeout=300ms", "put", key, "value"); err == nil {
				keys = append(keys, key)
			}
			time.Sleep(20 * time.Millisecond)
		}
	})
	return func() []string {
		cancel()
		writer.Wait()
		return keys
	}
}

// startMembers also gives each a Node and a pod on the API server, whose exec leads to the real etcdctl.
func (k *kubernetes) startMembers(t *testing.T) (all members) {
	var endpoints []string
	for i := range 3 {
		m := &member{name: fmt.Sprint("master-", i), address: fmt.Sprint("127.0.0.", 10+i), data: t.TempDir()}
		m.clientURL = "http://" + net.JoinHostPort(m.address, freePort(t))
		m.peerURL = "http://" + net.JoinHostPort(m.address, freePort(t))
		all, endpoints = append(all, m), append(endpoints, m.clientURL)
	}
	kubelet := httptest.NewTLSServer(serveExec([]string{"ETCDCTL_API=3", "ETCDCTL_COMMAND_TIMEOUT=1s", "ETCDCTL_ENDPOINTS=" + strings.Join(endpoints, ",")}))
	t.Cleanup(kubelet.Close)
	port := netip.MustParseAddrPort(kubelet.Listener.Addr().String()).Port()
	documents := "---\n{apiVersion: v1, kind: Namespace, metadata: {name: openshift-etcd}}"
	for _, m := range all {
		all.start(t, m, "new")
		documents += fmt.Sprintf(`
---
{apiVersion: v1, kind: Node, metadata: {name: %[1]s}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %[2]d}}}}
---
{apiVersion: v1, kind: Pod, metadata: {namespace: openshift-etcd, name: etcd-%[1]s}, spec: {nodeName: %[1]s, containers: [{name: etcdctl, image: i}, {name: etcd, image: i}]}}`, m.name, port)
	}
	k.create(documents)
	return all
}
