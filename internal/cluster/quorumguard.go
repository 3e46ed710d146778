package cluster

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

const (
	// unsafeEtcd lets the operator make a revision with fewer than three healthy members (cluster-etcd-operator, pkg/operator/ceohelpers).
	unsafeEtcd = "useUnsupportedUnsafeNonHANonProductionUnstableEtcd"
	// overrideAnnotation is written together with that key, and tells ours from an administrator's.
	overrideAnnotation = "openshift-azurestack/quorum-guard"
)

// etcdOverrides is the part of the Etcd that we read, and the patch that we send. In a patch, nil removes.
type etcdOverrides struct {
	Metadata metadataPatch `json:"metadata"`
	Spec     struct {
		Overrides map[string]json.RawMessage `json:"unsupportedConfigOverrides"`
	} `json:"spec"`
}

func (c *Client) etcdOverrides(ctx context.Context) (etcdOverrides, error) {
	return get(ctx, c, kube.Ref[etcdOverrides]{Key: kube.Etcd.Key})
}

// LiftQuorumGuard sets the override, unless an administrator has.
func (c *Client) LiftQuorumGuard(ctx context.Context) error {
	etcd, err := c.etcdOverrides(ctx)
	if set := strings.Trim(string(etcd.Spec.Overrides[unsafeEtcd]), `"`); err != nil || set == "true" {
		return err
	}
	etcd.Metadata.Annotations = map[string]*string{overrideAnnotation: new("lifted")}
	etcd.Spec.Overrides = map[string]json.RawMessage{unsafeEtcd: json.RawMessage("true")}
	return c.patch(ctx, kube.Etcd.Key, etcd)
}

// QuorumGuardLifted reports whether an override of ours is in force.
func (c *Client) QuorumGuardLifted(ctx context.Context) (bool, error) {
	etcd, err := c.etcdOverrides(ctx)
	return etcd.Metadata.Annotations[overrideAnnotation] != nil, err
}

// RestoreQuorumGuard clears our override, and leaves all others.
func (c *Client) RestoreQuorumGuard(ctx context.Context) error {
	etcd, err := c.etcdOverrides(ctx)
	if err != nil || etcd.Metadata.Annotations[overrideAnnotation] == nil {
		return err
	}
	delete(etcd.Spec.Overrides, unsafeEtcd)
	if len(etcd.Spec.Overrides) > 0 {
		etcd.Spec.Overrides = map[string]json.RawMessage{unsafeEtcd: nil}
	} else {
		// Even an empty map would have the operator report Upgradeable=False.
		etcd.Spec.Overrides = nil
	}
	etcd.Metadata.Annotations = map[string]*string{overrideAnnotation: nil}
	return c.patch(ctx, kube.Etcd.Key, etcd)
}
