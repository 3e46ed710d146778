package openshift

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	machinev1 "github.com/openshift/api/machine/v1beta1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// describedBy returns what a set's inputs say of its VMs. It is empty in an older state.
func describedBy(set schema.MachineSet) (machine machinev1.AzureMachineProviderSpec) {
	_ = json.Unmarshal([]byte(set.ProviderSpec), &machine) // manifest.MachineSet reports what is unreadable
	return machine
}

// withNewestImage asks the stamp, since a BootImage may have come after the inputs were recorded.
func withNewestImage(ctx context.Context, c *stamp.Client, set schema.MachineSet) (string, error) {
	group, cluster := describedBy(set).ResourceGroup, names.Cluster(set.InfraID)
	if group == "" {
		return set.ProviderSpec, nil
	}
	images, err := c.BootImages(ctx, c.Group(group), cluster, set.OwnerID)
	if newest := images.Newest(); newest.Serial > 0 {
		return manifest.WithBootImage(set.ProviderSpec, cluster, newest.Name), err
	}
	return set.ProviderSpec, err
}

// capacityOf returns nil unless the autoscaler may have to start the pool from nothing.
func capacityOf(ctx context.Context, s machineSetStep) (map[string]string, error) {
	if !s.In.Pool.Autoscaled() {
		return nil, nil
	}
	c, err := s.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	sizes, err := c.Sizes(ctx, c.Config.Region)
	if size, found := stamp.FindSize(sizes, s.In.Pool.VMSize); found {
		return manifest.Capacity(size.UsableCores(), size.MemoryInMB, size.GPUs()), nil
	}
	if err != nil {
		s.Warn("the stamp did not list its sizes, so the pool may not grow from zero: " + err.Error())
	}
	return nil, nil
}

// labelsOf adds what the autoscaler asks of a pool with GPUs, unless the pool has that itself.
func labelsOf(set schema.MachineSet) map[string]string {
	size := stamp.Size{Name: set.Pool.VMSize}
	if !set.Pool.Autoscaled() || size.GPUs() == 0 {
		return set.Labels
	}
	labels := map[string]string{manifest.AcceleratorLabel: "nvidia"}
	maps.Copy(labels, set.Labels)
	return labels
}

// lookAtRoll says which nodes and data a change will cost.
func lookAtRoll(s machineSetStep, patch manifest.SetPatch) []string {
	lost := "the Machines of " + patch.String()
	hadDisks := len(describedBy(s.Old).DataDisks) > 0
	if hadDisks && patch.Shrinks {
		s.Warn("workers: " + patch.String() + " shrinks, and the data disks of the nodes that leave will be deleted, with all that is on them")
	}
	if !patch.Rolls {
		return nil
	}
	if hadDisks {
		lost += ", with their data disks and all that is on those"
	}
	s.Warn(fmt.Sprintf("%s%s, %d at a time; the set makes new ones", schema.DeletionNotice, lost, s.In.Pool.AtOnce()))
	return []string{"the Machines of " + patch.Name}
}

const noDataDisks = "the Machine API gives a stamp's VMs data disks only from 4.17, in the patch releases since November 2025; " +
	"remove the disks until the cluster is upgraded, or use managedBy: pulumi"

// requireDataDiskSupport keeps a pool from rolling for disks that its cluster would leave out without a word.
func requireDataDiskSupport(ctx context.Context, api *cluster.Client, set schema.MachineSet) error {
	if len(describedBy(set).DataDisks) == 0 {
		return nil
	}
	version, err := api.Version(ctx)
	if err != nil || !version.Valid() || version.AtLeast("4.17") {
		return err
	}
	return cluster.RefusedError(fmt.Sprintf("workers[].dataDisks: the cluster is at %s, and %s", version, noDataDisks))
}

// requireDataDisks looks at the stamp, since a release's number does not tell for sure.
func requireDataDisks(ctx context.Context, s machineSetStep, api *cluster.Client, wait *cluster.Wait) error {
	if len(describedBy(s.In).DataDisks) == 0 {
		return nil
	}
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	return wait.For(ctx, "a look at the data disks", func(ctx context.Context) error {
		machines, err := api.MachinesOf(ctx, manifest.MachineSetOf(s.In))
		if err != nil {
			return err
		}
		for _, machine := range machines {
			described := manifest.ProviderSpecOf(machine.Spec)
			if len(described.DataDisks) == 0 || machine.Status.NodeRef == nil || machine.DeletionTimestamp != nil {
				continue
			}
			name := machine.Name + "_" + described.DataDisks[0].NameSuffix
			disk, err := stamp.Find[stamp.Resource](ctx, c, c.Group(described.ResourceGroup).Resource(armtype.Disk, name))
			if err != nil {
				return err
			}
			if disk == nil {
				return cluster.RefusedError(fmt.Sprintf("workers[].dataDisks: %s was made without its disks: %s", machine.Name, noDataDisks))
			}
		}
		return nil
	})
}
