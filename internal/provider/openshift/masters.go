package openshift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/masters"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

type mastersStep = provider.Step[schema.MasterMaintenance, provider.None]

// masterMaintenance does a whole rebuild in one step, new VM and all, so that one place answers for the quorum guard's override.
func (cs *clusters) masterMaintenance() provider.Resource {
	return provider.Typed[schema.MasterMaintenance, provider.None]{
		OnLook: cs.lookAtMasters,
		// A create has no Diff, and must give the same warnings.
		OnPreview: func(ctx context.Context, s mastersStep) (none provider.None, err error) {
			if s.Creating() {
				_, err = cs.lookAtMasters(ctx, s)
			}
			return none, err
		},
		OnCreate: cs.maintainMasters,
		OnUpdate: cs.maintainMasters,
	}
}

func requestOf(s mastersStep) masters.Request {
	former := cmp.Or(s.Old.VMSize, s.In.InstalledSize, s.In.VMSize)
	named := func(indices []int) (masters []string) {
		for _, index := range indices {
			masters = append(masters, names.Cluster(s.In.InfraID).Machine(names.Master, index))
		}
		return masters
	}
	return masters.Request{
		Size:    s.In.VMSize,
		Resize:  !strings.EqualFold(former, s.In.VMSize),
		Rebuild: named(s.In.Rebuild),
		Before:  named(s.Old.Rebuild),
		First:   s.Creating(),
	}
}

// controlPlaneOf returns nil until bootstrap is over. Before that, the engine replaces a master like any other VM.
func (cs *clusters) controlPlaneOf(ctx context.Context, s mastersStep) (*masters.ControlPlane, error) {
	if live, err := isLive(ctx, s.Call, s.In.ResourceGroup, s.In.InfraID); err != nil || !live {
		if err == nil && len(s.In.Rebuild) > 0 {
			s.Warn("controlPlane.rebuild: has no effect on a cluster that is being installed, nor afterwards; remove it")
		}
		return nil, err
	}
	c, err := s.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	api, wait, err := cs.waitOn(s.Call, s.In.API, nodeTimeout, s.In.Timeout)
	if err != nil {
		return nil, err
	}
	plane := &masters.ControlPlane{Stamp: c, API: api, Group: c.Group(s.In.ResourceGroup), Cluster: names.Cluster(s.In.InfraID), Owner: s.In.OwnerID}
	plane.Wait = func() *cluster.Wait { return new(*wait) }
	plane.NewVM = func(ctx context.Context, name string) (func(context.Context) error, error) {
		return newMasterVM(ctx, s, plane, name)
	}
	return plane, nil
}

func (cs *clusters) lookAtMasters(ctx context.Context, s mastersStep) ([]string, error) {
	plane, err := cs.controlPlaneOf(ctx, s)
	if err != nil || plane == nil {
		return nil, err
	}
	request := requestOf(s)
	var plan masters.Plan
	err = cs.look(ctx, s.In.API, func(ctx context.Context, _ *cluster.Client) (err error) {
		plan, err = plane.Plan(ctx, request)
		return err
	})
	_, refused := errors.AsType[cluster.RefusedError](err)
	switch {
	case err == nil:
		return announceMaintenance(s, plan), nil
	case refused && !s.Declared:
		// A refresh must get through, since it is the first step after a kill.
		s.Warn(err.Error())
		return nil, nil
	case refused:
		return nil, err
	case asksNewRebuild(s):
		return nil, explainSilence(ctx, s, plane, err)
	case request.Resize:
		s.Warn("controlPlane.vmSize: etcd's health was not checked: " + err.Error())
	}
	return unlessUnread(nil, err)
}

func asksNewRebuild(s mastersStep) bool {
	return !s.Creating() && slices.ContainsFunc(s.In.Rebuild, func(index int) bool { return !slices.Contains(s.Old.Rebuild, index) })
}

// explainSilence is for work that cannot begin. Without a quorum the API is as silent as it is behind a firewall.
func explainSilence(ctx context.Context, s mastersStep, plane *masters.ControlPlane, cause error) error {
	if running := plane.Running(ctx); len(running) < 2 {
		return fmt.Errorf("controlPlane: etcd has no quorum with %d of its 3 masters running, so none is rebuilt or resized. "+
			"Start those that are only stopped, or %s", len(running), masters.RestorePage)
	}
	return fmt.Errorf("controlPlane: no master is rebuilt or resized without etcd's word that it has a quorum: %w\n%s If the quorum is lost, %s",
		cause, reachAdvice(s.In.API), masters.RestorePage)
}

// announceMaintenance says in words what a plan will do, and names what differs.
func announceMaintenance(s mastersStep, plan masters.Plan) (differing []string) {
	if plan.GuardLifted {
		s.Warn("an interrupted run left etcd's quorum guard overridden; `up` restores it")
		differing = append(differing, kube.Etcd.String())
	}
	for _, m := range plan.Rebuild {
		if m.Resumes() {
			s.Warn("an earlier run made a new VM for " + m.Name + "; `up` waits for that to join etcd")
		} else {
			s.Warn(fmt.Sprintf("%sthe etcd member, Node, VM and OS disk of %s, which is then made anew", schema.DeletionNotice, m.Name))
		}
		differing = append(differing, m.Name)
	}
	for _, m := range plan.Resize {
		differing = append(differing, m.Name)
	}
	if reboots := plan.Reboots(); len(reboots) > 0 {
		s.Warn(fmt.Sprintf("%s%s, one at a time, to become %s", schema.RebootNotice, strings.Join(reboots, ", "), plan.Size))
	}
	for _, m := range plan.Resized {
		s.Warn(fmt.Sprintf("drift: %s was changed on the stamp, in hardwareProfile.vmSize, to %s; put the same in controlPlane.vmSize, or set it back by hand", m.Name, m.Size()))
	}
	for _, name := range plan.Spent {
		s.Warn(fmt.Sprintf("controlPlane.rebuild: %s has no healthy etcd member, but its entry has been used. To have it rebuilt, take it off the list for one `up`, "+
			"or run `oc --namespace %s set data configmap/%s '%[1]s={}'`", name, cluster.MasterRecords.Namespace, cluster.MasterRecords.Name))
	}
	for _, name := range plan.Needless {
		s.Warn("controlPlane.rebuild: " + name + " is healthy, so it is not rebuilt, now or later; take it off the list")
	}
	if len(differing) == 0 && len(plan.Records) > 0 {
		return []string{"our record in the cluster"}
	}
	return differing
}

func (cs *clusters) maintainMasters(ctx context.Context, s mastersStep) (none provider.None, _ error) {
	plane, err := cs.controlPlaneOf(ctx, s)
	if err != nil || plane == nil {
		return none, err
	}
	request := requestOf(s)
	// A newer program must get past this step on a cluster that it cannot reach, as it does past those that exist.
	if s.Creating() && !request.Resize && len(request.Rebuild) == 0 {
		if differing, err := cs.lookAtMasters(ctx, s); err != nil || len(differing) == 0 {
			return none, err
		}
	}
	// With one master running, the API answers only if etcd has been restored on that. Waiting would not help.
	if len(plane.Running(ctx)) < 2 {
		if err := cs.look(ctx, s.In.API, func(context.Context, *cluster.Client) error { return nil }); err != nil {
			return none, explainSilence(ctx, s, plane, err)
		}
	}
	if err := reach(ctx, s.Call, plane.API, plane.Wait(), s.In.API); err != nil {
		return none, fmt.Errorf("%w If the quorum is lost, %s", err, masters.RestorePage)
	}
	// An update that began meanwhile would reboot the other masters.
	if err := plane.API.WithdrawAbandoned(ctx, plane.Wait()); err != nil {
		return none, err
	}
	var plan masters.Plan
	err = plane.Wait().For(ctx, "a look at the masters", func(ctx context.Context) (err error) {
		plan, err = plane.Plan(ctx, request)
		return err
	})
	if err != nil {
		return none, err
	}
	announceMaintenance(s, plan)
	err = plane.Carry(ctx, plan)
	if _, stalled := errors.AsType[*cluster.Stall](err); !stalled {
		return none, err
	}
	var vmIDs []string
	for _, name := range plane.Cluster.Masters() {
		vmIDs = append(vmIDs, plane.VMID(name))
	}
	return none, withFindings(ctx, s.Call, err, plane.API, vmIDs...)
}
