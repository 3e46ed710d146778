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

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// settled is the age by which a Ready node has asked for its serving
// certificate. The API forgets approved CSRs after an hour.
const settled = 10 * time.Minute

// ErrNotRegistered says that a machine has no Node yet.
var ErrNotRegistered = errors.New("has not registered")

// roster is the one look at Nodes and CSRs that all waiting machines share.
// It polls: during bootstrap, watches break each time the API moves.
type roster struct {
	mu sync.Mutex
	// expected maps the name of each VM that may join to its address.
	expected map[string]string
	takenAt  time.Time
	nodes    map[string]*corev1.Node
	// served holds the nodes whose serving certificate is approved.
	served map[string]bool
	// refused holds, by node, why a pending CSR was left alone.
	refused map[string]error
}

// Admit lets machines' CSRs be approved until the returned function is called.
func (c *Client) Admit(machines ...spec.Machine) (dismiss func()) {
	r := &c.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.expected == nil {
		r.expected = map[string]string{}
	}
	for _, m := range machines {
		r.expected[names.Last(m.ID)] = m.Address
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, m := range machines {
			delete(r.expected, names.Last(m.ID))
		}
	}
}

// Joined approves what admitted machines have asked for, and returns what still keeps these from being Ready.
func (c *Client) Joined(ctx context.Context, machines ...spec.Machine) error {
	r := &c.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	// A longer list is fetched less often, which keeps the work per second level.
	if time.Since(r.takenAt) > shortestPause+time.Duration(len(r.nodes))*5*time.Millisecond {
		if err := c.takeRoll(ctx); err != nil {
			return err
		}
	}
	for _, m := range machines {
		name := names.Last(m.ID)
		if err := r.standing(name); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	return nil
}

func (r *roster) standing(name string) error {
	node := r.nodes[name]
	switch {
	case node != nil && isReady(node) && (r.served[name] || time.Since(node.CreationTimestamp.Time) > settled):
		return nil
	case r.refused[name] != nil:
		return r.refused[name]
	case node == nil:
		return ErrNotRegistered
	case !isReady(node):
		return errors.New("is not Ready")
	}
	return errors.New("has no serving certificate yet")
}

func (c *Client) takeRoll(ctx context.Context) error {
	r := &c.roster
	nodes, err := get[corev1.NodeList](ctx, c, nodesPath)
	if err != nil {
		return err
	}
	csrs, err := get[certv1.CertificateSigningRequestList](ctx, c, csrPath)
	if err != nil {
		return err
	}
	r.nodes, r.served, r.refused = map[string]*corev1.Node{}, map[string]bool{}, map[string]error{}
	for i := range nodes.Items {
		r.nodes[nodes.Items[i].Name] = &nodes.Items[i]
	}
	for i := range csrs.Items {
		if request, ok := parseKubeletRequest(&csrs.Items[i]); ok {
			c.consider(ctx, request)
		}
	}
	r.takenAt = time.Now()
	return nil
}

func (c *Client) consider(ctx context.Context, request kubeletRequest) {
	r := &c.roster
	node := r.nodes[request.node]
	if address, expected := r.expected[request.node]; expected && request.pending() {
		err := request.vet(address, node != nil)
		if err == nil {
			err = c.approve(ctx, request)
		}
		if err != nil {
			r.refused[request.node] = fmt.Errorf("has the CSR %s, left unapproved: %w", request.Name, err)
			return
		}
	}
	// One from before the Node was a former VM's.
	if node != nil && request.serving() && request.approved() && !request.CreationTimestamp.Before(&node.CreationTimestamp) {
		r.served[request.node] = true
	}
}

func (c *Client) approve(ctx context.Context, request kubeletRequest) error {
	request.APIVersion, request.Kind = certv1.SchemeGroupVersion.String(), "CertificateSigningRequest"
	request.Status.Conditions = []certv1.CertificateSigningRequestCondition{{
		Type:    certv1.CertificateApproved,
		Status:  corev1.ConditionTrue,
		Reason:  "MatchesVirtualMachine",
		Message: "Requester, node name and addresses match a VM of this cluster's stack.",
	}}
	return c.put(ctx, csrPath+"/"+request.Name+"/approval", request.CertificateSigningRequest)
}

func isReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// PendingCSRs describes each request that nobody has answered.
func (c *Client) PendingCSRs(ctx context.Context) (lines []string, _ error) {
	csrs, err := get[certv1.CertificateSigningRequestList](ctx, c, csrPath)
	for i, csr := range csrs.Items {
		if request, ok := parseKubeletRequest(&csrs.Items[i]); ok && request.pending() {
			lines = append(lines, fmt.Sprintf("%s for %s, by %s, to %s", csr.Name, request.node, csr.Spec.Username, csr.Spec.SignerName))
		}
	}
	return lines, err
}
