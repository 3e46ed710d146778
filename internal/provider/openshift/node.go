package openshift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

const nodeTimeout = "timeouts.node"

type nodeStep = provider.Step[schema.Node, provider.None]

// node is created after its VM and so deleted before it, which is when to drain.
func (cs *clusters) node() provider.Resource {
	return provider.Typed[schema.Node, provider.None]{
		OnDiff: func(_ context.Context, s nodeStep) (*provider.Change, error) {
			return labelChange(s.Old.Labels, s.In.Labels), nil
		},
		OnCreate: cs.joinNode,
		OnUpdate: cs.joinNode,
		OnDelete: cs.retireNode,
	}
}

// retireNode drains the node of the very VM that the state recorded, or removes what that VM has left behind.
func (cs *clusters) retireNode(ctx context.Context, s nodeStep) error {
	incarnation, err := incarnationOf(ctx, s.Call, s.In.Machine.ID)
	if err != nil {
		return err
	}
	name := armid.Name(s.In.Machine.ID)
	// With its VM, a Node is deleted before the program has come to declare it.
	if s.Declared && incarnation != "" && incarnation == s.In.Incarnation {
		return fmt.Errorf("refusing to replace the Node %s alone, since a running kubelet would not register again; replace its VM instead", name)
	}
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return err
	}
	succeeded := incarnation != "" && incarnation != s.In.Incarnation
	return wait.For(ctx, name+" to drain", func(ctx context.Context) error {
		// A new VM cannot join while the old one's Node is there. So a Node that is Ready is the new VM's own.
		if succeeded {
			if ready, err := api.IsReady(ctx, name); err != nil || ready {
				return err
			}
		}
		return api.Retire(ctx, name)
	})
}

// incarnationOf returns "" for a VM that is gone.
func incarnationOf(ctx context.Context, call *provider.Call, vmID string) (string, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return "", err
	}
	vm, err := stamp.Find[struct{ Properties struct{ VMID string } }](ctx, c, vmID)
	if err != nil || vm == nil {
		return "", err
	}
	return vm.Properties.VMID, nil
}

func (cs *clusters) joinNode(ctx context.Context, s nodeStep) (none provider.None, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return none, err
	}
	name := armid.Name(s.In.Machine.ID)
	defer api.Admit(s.In.Machine)()
	marked := false
	err = wait.For(ctx, "a worker to join", func(ctx context.Context) error {
		var joining error
		if s.Creating() {
			joining = api.Joined(ctx, s.In.Machine)
		}
		// As soon as the Node exists, so that its taints are there before it is Ready.
		if !marked && !errors.Is(joining, cluster.ErrNotRegistered) {
			err := api.Mark(ctx, name, cluster.Marks{Labels: s.Old.Labels, Taints: s.Old.Taints}, cluster.Marks{Labels: s.In.Labels, Taints: s.In.Taints})
			marked = err == nil
			return cmp.Or(joining, err)
		}
		return joining
	})
	return none, withFindings(ctx, s.Call, err, api, s.In.Machine.ID)
}

// labelChange sees a label with no value come or go, which the frame takes for an absent field.
func labelChange(before, after map[string]string) *provider.Change {
	if maps.Equal(before, after) {
		return nil
	}
	return &provider.Change{Path: "labels"}
}
