package openshift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const nodeTimeout = "timeouts.node"

type nodeStep = provider.Step[schema.Node, provider.None]

// node is created after its VM and so deleted before it, which is when to drain.
func (cs *clusters) node() provider.Resource {
	return provider.Typed[schema.Node, provider.None]{
		OnDiff: func(_ context.Context, s nodeStep) (*provider.Change, error) {
			return labelChange(s.Old.Labels, s.In.Labels), nil
		},
		OnLook:   cs.lookAtNode,
		OnCreate: cs.joinNode,
		OnUpdate: cs.joinNode,
		OnDelete: cs.retireNode,
	}
}

func marksOf(node schema.Node) cluster.Marks {
	return cluster.Marks{Labels: node.Labels, Taints: node.Taints}
}

// isMaster is for the Node that an earlier release declared for a master that it rebuilt.
func isMaster(name string) bool {
	_, found := names.ClusterOfMaster(name)
	return found
}

func (cs *clusters) lookAtNode(ctx context.Context, s nodeStep) ([]string, error) {
	node := kube.Nodes.Named(armid.Name(s.In.Machine.ID))
	// A Node that goes with its VM is past repair, and ClusterReady reports a master's.
	if s.Old.Incarnation != s.In.Incarnation || isMaster(node.Name) {
		return nil, nil
	}
	var drift cluster.NodeDrift
	err := cs.look(ctx, s.In.API, func(ctx context.Context, api *cluster.Client) (err error) {
		drift, err = api.CompareNode(ctx, node.Name, marksOf(s.Old), marksOf(s.In))
		return err
	})
	edited := !reflect.DeepEqual(marksOf(s.Old), marksOf(s.In))
	switch {
	case err != nil:
		return unlessUnread(nil, err)
	case drift.Missing:
		warnOfDrift(s.Call, node.String()+" is missing from the cluster")
	case drift.Cordoned:
		s.Warn("an earlier run left " + node.String() + " cordoned; `up` releases it")
	case len(drift.Marks) == 0 || edited:
		return nil, nil
	default:
		warnOfDrift(s.Call, node.String()+" differs in "+listed(drift.Marks))
	}
	return []string{node.String()}, nil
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
		return fmt.Errorf("refusing to replace the Node %s alone, which would drain it for nothing; replace its VM instead", name)
	}
	api, wait, err := cs.waitToDrain(ctx, s.Call, s.In.API, s.In.Timeout)
	if err != nil {
		return err
	}
	succeeded := incarnation != "" && incarnation != s.In.Incarnation
	return wait.For(ctx, name+" to drain", func(ctx context.Context) error {
		if !succeeded {
			return api.Retire(ctx, name, incarnation)
		}
		// A new VM cannot join while the old one's Node is there. So a Node that is Ready is the new VM's own.
		if ready, err := api.IsReady(ctx, name); err != nil || ready {
			return err
		}
		return api.Retire(ctx, name, "")
	})
}

// waitToDrain takes the stack file's timeout of now, if the provider has it, and not the recorded one.
func (cs *clusters) waitToDrain(ctx context.Context, call *provider.Call, api schema.API, recorded string) (*cluster.Client, *cluster.Wait, error) {
	c, err := call.Stamp(ctx)
	if err != nil {
		return nil, nil, err
	}
	return cs.waitOn(call, api, nodeTimeout, cmp.Or(c.Config.DrainTimeout, recorded))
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

	var restored bool
	err = wait.For(ctx, "a look at "+name, func(ctx context.Context) (err error) {
		restored, err = restoreNode(ctx, s, api)
		return err
	})
	if err != nil {
		return none, withFindings(ctx, s.Call, err, api, s.In.Machine.ID)
	}
	defer api.Admit(s.In.Machine)()
	marked := false
	err = wait.For(ctx, "a worker to join", func(ctx context.Context) error {
		var joining error
		switch {
		case restored:
			joining = api.Rejoined(ctx, s.In.Machine)
		case s.Creating():
			joining = api.Joined(ctx, s.In.Machine)
		}
		// As soon as the Node exists, so that its taints are there before it is Ready.
		if !marked && !errors.Is(joining, cluster.ErrNotRegistered) {
			err := api.Mark(ctx, name, marksOf(s.Old), marksOf(s.In))
			marked = err == nil
			return cmp.Or(joining, err)
		}
		return joining
	})
	return none, withFindings(ctx, s.Call, err, api, s.In.Machine.ID)
}

// restoreNode gives a worker that has joined before its Node back, and reports whether it had lost that.
func restoreNode(ctx context.Context, s nodeStep, api *cluster.Client) (bool, error) {
	name := armid.Name(s.In.Machine.ID)
	if s.Creating() {
		retired, err := api.WasRetired(ctx, name, s.In.Incarnation)
		if err != nil {
			return false, err
		}
		if !retired {
			return false, api.ForgetPredecessor(ctx, name, s.In.Incarnation)
		}
	} else if live, err := api.Read(ctx, kube.Nodes.Named(name).Key); err != nil || live != nil {
		return false, err
	}
	incarnation, err := incarnationOf(ctx, s.Call, s.In.Machine.ID)
	if err != nil {
		return false, err
	}
	if incarnation != s.In.Incarnation {
		return false, cluster.RefusedError(fmt.Sprintf("the VM %s is gone or is another; run `pulumi up --refresh`", name))
	}
	return true, api.Restore(ctx, name)
}

// labelChange sees a label with no value come or go, which the frame takes for an absent field.
func labelChange(before, after map[string]string) *provider.Change {
	if maps.Equal(before, after) {
		return nil
	}
	return &provider.Change{Path: "labels"}
}
