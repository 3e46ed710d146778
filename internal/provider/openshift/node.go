package openshift

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

const nodeTimeout = "timeouts.node"

type nodeStep = provider.Step[spec.Node, provider.None]

// node is created after its VM and so deleted before it, which is when to drain.
func (cs *clusters) node() provider.Resource {
	return provider.Typed[spec.Node, provider.None]{
		Replaces: []string{"incarnation"},
		Updates:  []string{"labels", "taints"},
		OnDiff: func(_ context.Context, s nodeStep) (*provider.Change, error) {
			return labelChange(s.Old.Labels, s.In.Labels), nil
		},
		OnCreate: cs.joinNode,
		OnUpdate: cs.joinNode,
		OnDelete: func(ctx context.Context, s nodeStep) error {
			api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
			if err != nil {
				return err
			}
			name := names.Last(s.In.Machine.ID)
			return wait.For(ctx, name+" to drain", func(ctx context.Context) error { return api.Retire(ctx, name) })
		},
	}
}

func (cs *clusters) joinNode(ctx context.Context, s nodeStep) (none provider.None, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return none, err
	}
	name := names.Last(s.In.Machine.ID)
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
