package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// Member is one of etcd's.
type Member struct {
	ID uint64
	// Name is its node's. It is empty until the member has started once.
	Name string
	// Address is the host of its peer URL.
	Address          string
	Learner, Healthy bool
}

// Serves reports whether the member counts towards the quorum.
func (m Member) Serves() bool { return m.Healthy && !m.Learner }

// Members asks etcd itself, through the first of some masters that answers. The operator's conditions can be minutes old.
func (c *Client) Members(ctx context.Context, masters []string) ([]Member, error) {
	failure := errors.New("no master is running")
	for _, master := range c.readyFirst(ctx, masters) {
		members, err := c.membersAt(ctx, master)
		if err == nil {
			return members, nil
		}
		failure = err
	}
	return nil, failure
}

// readyFirst spares a caller the wait for a master that is down.
func (c *Client) readyFirst(ctx context.Context, masters []string) []string {
	var ready, others []string
	for _, name := range masters {
		if isReady, _ := c.IsReady(ctx, name); isReady {
			ready = append(ready, name)
		} else {
			others = append(others, name)
		}
	}
	return append(ready, others...)
}

// etcdctl runs in a container whose environment names the endpoints and the certificates (cluster-etcd-operator, bindata/etcd/pod.gotpl.yaml).
func (c *Client) etcdctl(ctx context.Context, master string, arguments ...string) ([]byte, error) {
	pod := kube.Pods.In(kube.EtcdNamespace).Named("etcd-" + master)
	return c.exec(ctx, pod.Key, "etcdctl", append([]string{"etcdctl"}, arguments...)...)
}

func (c *Client) membersAt(ctx context.Context, master string) (members []Member, _ error) {
	var list struct {
		Members []struct {
			ID                   uint64
			Name                 string
			PeerURLs, ClientURLs []string
			IsLearner            bool
		}
	}
	output, err := c.etcdctl(ctx, master, "member", "list", "--write-out=json")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(output, &list); err != nil {
		return nil, fmt.Errorf("etcdctl member list: %w", err)
	}
	healthy, err := c.healthyEndpoints(ctx, master)
	if err != nil {
		return nil, err
	}
	for _, listed := range list.Members {
		member := Member{ID: listed.ID, Name: listed.Name, Learner: listed.IsLearner}
		member.Healthy = slices.ContainsFunc(listed.ClientURLs, func(endpoint string) bool { return healthy[endpoint] })
		for _, peer := range listed.PeerURLs {
			if parsed, err := url.Parse(peer); err == nil {
				member.Address = parsed.Hostname()
			}
		}
		members = append(members, member)
	}
	return members, nil
}

func (c *Client) healthyEndpoints(ctx context.Context, master string) (map[string]bool, error) {
	var report []struct {
		Endpoint string
		Health   bool
	}
	// The command fails if any endpoint is unhealthy, but only after it has printed them all.
	output, failure := c.etcdctl(ctx, master, "endpoint", "health", "--cluster", "--write-out=json")
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, fmt.Errorf("etcdctl endpoint health: %w", cmp.Or(failure, err))
	}
	healthy := map[string]bool{}
	for _, entry := range report {
		healthy[entry.Endpoint] = entry.Health
	}
	return healthy, nil
}

// RemoveMember has etcd forget a member, through the pod on another master.
func (c *Client) RemoveMember(ctx context.Context, through string, member Member) error {
	_, err := c.etcdctl(ctx, through, "member", "remove", strconv.FormatUint(member.ID, 16))
	return err
}

// ForgetMaster deletes a master's Node, and then the Secrets that name its address. While the Node exists, the operator would make them again.
func (c *Client) ForgetMaster(ctx context.Context, name string) error {
	if err := c.Delete(ctx, kube.Nodes.Named(name).Key); err != nil {
		return err
	}
	for _, prefix := range []string{"etcd-peer-", "etcd-serving-", "etcd-serving-metrics-"} {
		if err := c.Delete(ctx, kube.Secrets.In(kube.EtcdNamespace).Named(prefix+name).Key); err != nil {
			return err
		}
	}
	return nil
}

// EtcdKnows returns nil once the operator has a master among the nodes that it rolls out to.
func (c *Client) EtcdKnows(ctx context.Context, name string) error {
	etcd, err := get(ctx, c, kube.Etcd)
	if err == nil && !slices.ContainsFunc(etcd.Status.NodeStatuses, func(node operatorv1.NodeStatus) bool { return node.NodeName == name }) {
		return fmt.Errorf("the etcd operator has not noticed %s", name)
	}
	return err
}

// EtcdRolledOut returns nil once every master has the operator's latest revision. Until then the operator restarts members by turns.
func (c *Client) EtcdRolledOut(ctx context.Context) error {
	etcd, err := get(ctx, c, kube.Etcd)
	if err != nil {
		return err
	}
	for _, node := range etcd.Status.NodeStatuses {
		if latest := etcd.Status.LatestAvailableRevision; node.CurrentRevision != latest {
			return fmt.Errorf("%s has etcd's revision %d, and the latest is %d", node.NodeName, node.CurrentRevision, latest)
		}
	}
	return nil
}
