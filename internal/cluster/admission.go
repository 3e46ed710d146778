package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// settled is the age by which a Ready node has asked for its serving
// certificate. The API forgets approved CSRs after an hour.
const settled = 10 * time.Minute

// ErrNotRegistered says that a machine has no Node yet.
var ErrNotRegistered = errors.New("has not registered")

var errNotServing = errors.New("has no serving certificate yet")

// admission is the one look at Nodes and CSRs that all waiting machines share.
// It polls: during bootstrap, watches break each time the API moves.
type admission struct {
	mu sync.Mutex
	// expected maps the name of each VM that may join to its address.
	expected map[string]string
	listedAt time.Time
	nodes    map[string]*corev1.Node
	// served holds the nodes whose serving certificate is approved.
	served map[string]bool
	// refused holds, by node, why a pending CSR was left alone.
	refused map[string]error
}

// Admit lets machines' CSRs be approved until the returned function is called.
func (c *Client) Admit(machines ...schema.Machine) (stop func()) {
	a := &c.admission
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.expected == nil {
		a.expected = map[string]string{}
	}
	for _, m := range machines {
		a.expected[armid.Name(m.ID)] = m.Address
	}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		for _, m := range machines {
			delete(a.expected, armid.Name(m.ID))
		}
	}
}

// Joined approves what admitted machines have asked for, and returns what still keeps these from being Ready.
func (c *Client) Joined(ctx context.Context, machines ...schema.Machine) error {
	a := &c.admission
	a.mu.Lock()
	defer a.mu.Unlock()
	// A longer list is fetched less often, which keeps the work per second level.
	if time.Since(a.listedAt) > shortestPause+time.Duration(len(a.nodes))*5*time.Millisecond {
		if err := c.listNodesAndCSRs(ctx); err != nil {
			return err
		}
	}
	for _, m := range machines {
		name := armid.Name(m.ID)
		if err := a.whyNotJoined(name); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	return nil
}

// Rejoined is Joined for a machine whose Node was restored. Its kubelet has its certificates still, and asks for none.
func (c *Client) Rejoined(ctx context.Context, machine schema.Machine) error {
	if err := c.Joined(ctx, machine); !errors.Is(err, errNotServing) {
		return err
	}
	return nil
}

func (a *admission) whyNotJoined(name string) error {
	node := a.nodes[name]
	switch {
	case node != nil && isReady(node) && (a.served[name] || time.Since(node.CreationTimestamp.Time) > settled):
		return nil
	case a.refused[name] != nil:
		return a.refused[name]
	case node == nil:
		return ErrNotRegistered
	case !isReady(node):
		return errors.New("is not Ready")
	}
	return errNotServing
}

func (c *Client) listNodesAndCSRs(ctx context.Context) error {
	a := &c.admission
	nodes, err := list(ctx, c, kube.Nodes)
	if err != nil {
		return err
	}
	csrs, err := list(ctx, c, kube.CSRs)
	if err != nil {
		return err
	}
	a.nodes, a.served, a.refused = map[string]*corev1.Node{}, map[string]bool{}, map[string]error{}
	for i := range nodes {
		a.nodes[nodes[i].Name] = &nodes[i]
	}
	for i := range csrs {
		if request, ok := parseKubeletRequest(&csrs[i]); ok {
			c.consider(ctx, request)
		}
	}
	a.listedAt = time.Now()
	return nil
}

func (c *Client) consider(ctx context.Context, request kubeletRequest) {
	a := &c.admission
	node := a.nodes[request.node]
	if address, expected := a.expected[request.node]; expected && request.pending() {
		err := request.vet(address, node != nil)
		if err == nil {
			err = c.approve(ctx, request)
		}
		if err != nil {
			a.refused[request.node] = fmt.Errorf("has the CSR %s, left unapproved: %w", request.Name, err)
			return
		}
	}
	// One from before the Node was a former VM's.
	if node != nil && request.serving() && request.approved() && !request.CreationTimestamp.Before(&node.CreationTimestamp) {
		a.served[request.node] = true
	}
}

func (c *Client) approve(ctx context.Context, request kubeletRequest) error {
	request.TypeMeta = kube.CSRs.TypeMeta
	request.Status.Conditions = []certv1.CertificateSigningRequestCondition{{
		Type:    certv1.CertificateApproved,
		Status:  corev1.ConditionTrue,
		Reason:  "MatchesVirtualMachine",
		Message: "Requester, node name and addresses match a VM of this cluster's stack.",
	}}
	return c.put(ctx, kube.CSRs.Named(request.Name).Path()+"/approval", request.CertificateSigningRequest)
}

func isReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// PendingCSRs describes each request that nobody has answered.
func (c *Client) PendingCSRs(ctx context.Context) (lines []string, _ error) {
	csrs, err := list(ctx, c, kube.CSRs)
	for i, csr := range csrs {
		if request, ok := parseKubeletRequest(&csrs[i]); ok && request.pending() {
			lines = append(lines, fmt.Sprintf("%s for %s, by %s, to %s", csr.Name, request.node, csr.Spec.Username, csr.Spec.SignerName))
		}
	}
	return lines, err
}
