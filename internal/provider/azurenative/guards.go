package azurenative

import (
	"context"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const lostMaster = `if it is lost, see "A lost master" in docs/masters.md`

// masterOf returns the cluster that a VM is a master of. The name serves where somebody has removed the role tag.
func masterOf(vm string, tags stamp.Tags) (_ names.Cluster, isMaster bool) {
	cluster, named := names.ClusterOfMaster(vm)
	role := tags.Get(names.RoleTag)
	return cluster, cluster != "" && role == names.Master || named && role == "" && tags.Owner() != ""
}

// refuseLateMaster keeps a master from being made unasked, since it would not join etcd by itself.
// One that is asked for is made by the MasterMaintenance, and only taken over here.
func refuseLateMaster(ctx context.Context, call *provider.Call) error {
	vm, group, tags := property.Text(call.Inputs, "vmName"), property.Text(call.Inputs, "resourceGroupName"), tagsOf(call.Inputs)
	cluster, isMaster := masterOf(vm, tags)
	if !isMaster || group == "" || tags.Get(names.RebuildTag) != "" {
		return nil
	}
	return call.RefuseIfLive(ctx, group, cluster, fmt.Sprintf("refusing to create or replace %s, a master of a live cluster; %s", vm, lostMaster))
}

// requireBootstrap covers a cluster that has lost all its masters, and so no longer looks live.
func requireBootstrap(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error {
	tags := tagsOf(call.Inputs)
	cluster, isMaster := masterOf(armid.Name(id), tags)
	if isMaster && tags.Get(names.RebuildTag) != "" {
		return fmt.Errorf("refusing to create %s, since controlPlane.rebuild has not had it rebuilt in this run; %s", armid.Name(id), lostMaster)
	}
	if !isMaster || !call.Guarded {
		return nil
	}
	if exists, err := c.HasVM(ctx, armid.GroupOf(id), cluster.Bootstrap()); err != nil || exists {
		return err
	}
	return fmt.Errorf("refusing to create %s, since no bootstrap VM is there to serve it. If the cluster is gone, run `pulumi destroy` and install it again; "+
		`if its install never finished, see "Begin the install again" in docs/troubleshooting.md`, armid.Name(id))
}

// keepMaster makes no exception for controlPlane.rebuild. Only the MasterMaintenance asks etcd, and so may delete a master.
func keepMaster(ctx context.Context, call *provider.Call, id string, inputs object) error {
	cluster, isMaster := masterOf(armid.Name(id), tagsOf(inputs))
	if !isMaster {
		return nil
	}
	refusal := fmt.Sprintf("refusing to replace or delete %s, a master of a live cluster; %s; %s", armid.Name(id), lostMaster, provider.WholeDestroy)
	return call.RefuseIfLive(ctx, armid.GroupOf(id).Name(), cluster, refusal)
}

// keepFoundation is for what the masters stand on, and what holds the cluster's data or addresses.
func keepFoundation(ctx context.Context, call *provider.Call, id string, inputs object) error {
	cluster := sweep.ClaimOf(tagsOf(inputs)).Cluster
	if cluster == "" {
		return nil
	}
	refusal := fmt.Sprintf("refusing to replace or delete %s, which a live cluster stands on; %s", armid.Name(id), provider.WholeDestroy)
	return call.RefuseIfLive(ctx, armid.GroupOf(id).Name(), cluster, refusal)
}
