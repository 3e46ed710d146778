package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	streams "k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

// execTimeout is many times what etcdctl waits for a member that is down.
const execTimeout = time.Minute

// exec runs a command in a container. It returns what that has printed, even if it fails.
func (c *Client) exec(ctx context.Context, pod kube.Key, container string, command ...string) ([]byte, error) {
	target := c.rest.Get().AbsPath(pod.Path(), "exec").URL()
	target.RawQuery = url.Values{"container": {container}, "command": command, "stdout": {"true"}, "stderr": {"true"}}.Encode()
	// OpenShift 4.16 lacks the fifth version of the protocol, which only a command with input needs.
	executor, err := remotecommand.NewWebSocketExecutorForProtocols(c.config, http.MethodGet, target.String(), streams.StreamProtocolV5Name, streams.StreamProtocolV4Name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, execTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	err = executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &stdout, Stderr: &stderr})
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%s: %w", pod, ctx.Err()) // the streams may still be written to
	}
	if err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return stdout.Bytes(), fmt.Errorf("%s: %s", pod, cmp.Or(lines[len(lines)-1], transport.Cause(err).Error()))
	}
	return stdout.Bytes(), nil
}
