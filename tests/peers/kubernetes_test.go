//go:build peers

package peers

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// kubernetes is a real kube-apiserver on a real etcd, with no controllers.
type kubernetes struct {
	*cluster.Client
	t      *testing.T
	flags  []string
	config *rest.Config
}

func freePort(t *testing.T) string {
	listener, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	require.NoError(t, err)
	return port
}

// background runs a program until the test ends.
func background(t *testing.T, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), program, args...)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	return command
}

func startKubernetes(t *testing.T) *kubernetes {
	pair := certs.Pair{}.Issue(certs.Request{Hosts: []string{"127.0.0.1"}, Lifetime: certs.Day, RSA: true})
	cert, key := rig.WriteFile(t, "tls.crt", pair.Cert), rig.WriteFile(t, "tls.key", pair.Key)
	etcd, port := "http://127.0.0.1:"+freePort(t), freePort(t)
	background(t, "etcd", "--data-dir", t.TempDir(), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", "http://127.0.0.1:"+freePort(t), "--unsafe-no-fsync")
	background(t, "kube-apiserver", "--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--secure-port", port,
		"--advertise-address", "192.0.2.1", "--endpoint-reconciler-type", "none",
		"--tls-cert-file", cert, "--tls-private-key-file", key, "--disable-admission-plugins", "ServiceAccount",
		"--service-account-key-file", key, "--service-account-signing-key-file", key, "--service-account-issuer", "https://127.0.0.1",
		"--token-auth-file", rig.WriteFile(t, "tokens", "token,admin,1,system:masters"))
	host := "https://127.0.0.1:" + port
	config := &rest.Config{Host: host, BearerToken: "token", TLSClientConfig: rest.TLSClientConfig{CAData: pair.Cert}}
	client, err := cluster.NewForConfig(rest.CopyConfig(config))
	require.NoError(t, err)
	k := &kubernetes{Client: client, config: config, t: t, flags: []string{"--server", host, "--token", "token", "--certificate-authority", cert, "--cache-dir", t.TempDir()}}
	require.NoError(t, k.wait(2*time.Minute).For(t.Context(), "kube-apiserver", func(ctx context.Context) error {
		return exec.CommandContext(ctx, "oc", append(k.flags, "get", "--raw", "/readyz")...).Run()
	}))
	return k
}

func (k *kubernetes) wait(timeout time.Duration) *cluster.Wait {
	return &cluster.Wait{Timeout: timeout, Status: func(string) {}}
}

func (k *kubernetes) oc(input string, args ...string) string {
	command := exec.CommandContext(k.t.Context(), "oc", append(args, k.flags...)...)
	command.Stdin = strings.NewReader(input)
	return output(k.t, command)
}

func (k *kubernetes) create(document string, flags ...string) {
	k.oc(document, append([]string{"create", "--filename", "-"}, flags...)...)
}

func (k *kubernetes) setStatus(kind, name, status string) {
	k.oc("", "patch", kind, name, "--subresource", "status", "--type", "merge", "--patch", `{"status":`+status+`}`)
}

// request files a CSR as its kubelet would, so that the server itself records who asked.
func (k *kubernetes) request(name, node, address string, serving bool, as string, edit func(*x509.CertificateRequest)) {
	csr := rig.KubeletCSR(k.t, node, address, serving, edit)
	csr.APIVersion, csr.Kind, csr.Name = "certificates.k8s.io/v1", "CertificateSigningRequest", name
	document, err := yaml.Marshal(csr)
	require.NoError(k.t, err)
	k.create(string(document), "--as", cmp.Or(as, csr.Spec.Username), "--as-group", "system:nodes")
}

const readyNode = `{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {conditions: [{type: Ready, status: "True"}]}}`

func TestAgainstARealAPIServer(t *testing.T) {
	t.Parallel()
	k, ctx := startKubernetes(t), t.Context()

	t.Run("only our own VM's two CSRs are approved", func(t *testing.T) {
		ours := schema.Machine{ID: rig.ID("g", armtype.VM, "w0"), Address: "10.0.128.4"}
		defer k.Admit(ours)()
		joined := func(timeout time.Duration) error {
			return k.wait(timeout).For(ctx, "w0", func(ctx context.Context) error { return k.Joined(ctx, ours) })
		}
		k.request("client", "w0", "", false, "", nil)
		k.request("no-such-vm", "w9", "", false, "", nil)
		k.request("wrong-requester", "w0", "", false, "mallory", nil)
		require.Error(t, joined(time.Second))

		k.create("---\n" + fmt.Sprintf(readyNode, "w0"))
		k.request("second-client", "w0", "", false, "", nil)
		k.request("wrong-address", "w0", "10.0.0.4", true, "", nil)
		k.request("wrong-name", "w0", ours.Address, true, "", func(r *x509.CertificateRequest) { r.DNSNames = []string{"api-int"} })
		k.request("other-node", "w0", ours.Address, true, "system:node:w1", nil)
		require.ErrorContains(t, joined(time.Second), "left unapproved")
		k.request("serving", "w0", ours.Address, true, "", nil)
		require.NoError(t, joined(time.Minute))
		assert.Equal(t, "client serving", k.oc("", "get", "csr", "--output", `jsonpath={.items[?(@.status.conditions)].metadata.name}`))
	})

	t.Run("marks replace ours and keep the rest", func(t *testing.T) {
		first := cluster.Marks{Labels: map[string]string{"old": "1"}, Taints: []spec.Taint{{Key: "old", Effect: "NoSchedule"}}}
		require.NoError(t, k.Mark(ctx, "w0", cluster.Marks{}, first))
		require.NoError(t, k.Mark(ctx, "w0", first, cluster.Marks{Labels: map[string]string{spec.InfraLabel: ""}}))
		var node corev1.Node
		require.NoError(t, yaml.Unmarshal([]byte(k.oc("", "get", "node", "w0", "--output", "json")), &node))
		assert.Equal(t, map[string]string{spec.InfraLabel: ""}, node.Labels)
		assert.Equal(t, []corev1.Taint{{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}}, node.Spec.Taints)
	})

	t.Run("a new node gets its NoExecute taint only once it is initialized", func(t *testing.T) {
		const uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
		k.create("---\n{apiVersion: v1, kind: Node, metadata: {name: new}, spec: {taints: [{key: " + uninitialized + ", effect: NoSchedule}]}}")
		defer k.oc("", "delete", "node", "new")
		marks := cluster.Marks{Taints: []spec.Taint{{Key: "gpu", Effect: "NoExecute"}}}
		effects := func() string {
			return k.oc("", "get", "node", "new", "--output", `jsonpath={.spec.taints[?(@.key=="gpu")].effect}`)
		}
		require.ErrorContains(t, k.Mark(ctx, "new", cluster.Marks{}, marks), "not initialized")
		assert.Equal(t, "NoSchedule", effects())

		k.oc("", "adm", "taint", "node", "new", uninitialized+"-")
		require.NoError(t, k.Mark(ctx, "new", cluster.Marks{}, marks))
		assert.Equal(t, "NoExecute", effects())
	})

	t.Run("a drain honours a disruption budget", func(t *testing.T) {
		const pod = `{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %[1]s}, ownerReferences: [{apiVersion: apps/v1, kind: %s, name: o, uid: u, controller: true}]},
  spec: {nodeName: w0, terminationGracePeriodSeconds: 0, containers: [{name: c, image: i}]}}`
		k.create("---\n" + fmt.Sprintf(pod, "database", "StatefulSet") + "\n---\n" + fmt.Sprintf(pod, "agent", "DaemonSet") +
			"\n---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 1, selector: {matchLabels: {app: database}}}}")
		k.setStatus("pod", "database", `{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}`)
		k.setStatus("pdb", "b", `{"observedGeneration":1,"disruptionsAllowed":0,"currentHealthy":1,"desiredHealthy":1}`)
		require.ErrorContains(t, k.Retire(ctx, "w0", ""), "would violate the pod's disruption budget")
		assert.Equal(t, "true", k.oc("", "get", "node", "w0", "--output", "jsonpath={.spec.unschedulable}"))

		k.setStatus("pdb", "b", `{"disruptionsAllowed":1}`)
		require.NoError(t, k.wait(time.Minute).For(ctx, "drain", func(ctx context.Context) error { return k.Retire(ctx, "w0", "") }))
		assert.Equal(t, "pod/agent", k.oc("", "get", "pods,nodes", "--output", "name"))
	})

	t.Run("a rotation updates every Secret and restarts its consumers", func(t *testing.T) {
		const namespace = "openshift-machine-api"
		secrets := func(secret string) (writes []cluster.Write) {
			objects, err := manifest.Cluster{InfraID: "c", ResourceGroup: "g", Deployer: principal.Principal{ClientID: "id", Secret: secret}}.Later()
			require.NoError(t, err)
			for _, o := range objects {
				if o.Effect == manifest.RestartsConsumers {
					writes = append(writes, cluster.Write{Key: o.Key, Effect: o.Effect, Do: func(ctx context.Context) (bool, error) { return k.Apply(ctx, o) }})
				}
			}
			return writes
		}
		for _, o := range secrets("old") {
			k.oc(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "`+o.Namespace+`"}}`, "apply", "--filename", "-")
		}
		require.NoError(t, k.Roll(ctx, k.wait(time.Minute), secrets("old")))
		const pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: %s, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: o, uid: u}]}," +
			" spec: {containers: [{name: c, image: i, envFrom: [{secretRef: {name: %s}}]}]}}\n"
		k.create(fmt.Sprintf(pod, "consumer", "azure-cloud-credentials")+fmt.Sprintf(pod, "bystander", "other"), "--namespace", namespace)

		require.NoError(t, k.Roll(ctx, k.wait(time.Minute), secrets("n\"$w")))
		assert.Equal(t, strings.Repeat("biIkdw== ", 7), k.oc("", "get", "secrets", "--all-namespaces", "--output", "jsonpath={.items[*].data.azure_client_secret}")+" ")
		assert.Equal(t, "pod/bystander", k.oc("", "get", "pods", "--namespace", namespace, "--output", "name"))
	})
}
