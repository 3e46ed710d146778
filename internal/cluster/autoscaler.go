package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1beta1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// A MachineSet's annotations, once the operator has taken its MachineAutoscaler up (cluster-autoscaler-operator, pkg/controller/machineautoscaler).
const (
	minSizeAnnotation = "machine.openshift.io/cluster-api-autoscaler-node-group-min-size"
	maxSizeAnnotation = "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
)

// CompareAutoscaler names the objects that Autoscale would write or delete. It refuses a set that somebody else's MachineAutoscaler has.
func (c *Client) CompareAutoscaler(ctx context.Context, set kube.Ref[machinev1.MachineSet], bounds spec.Autoscale) (differing []string, _ error) {
	ref := kube.MachineAutoscalers.Named(set.Name)
	scalers, err := listIfServed(ctx, c, kube.MachineAutoscalers)
	if err != nil {
		return nil, err
	}
	var own kube.MachineAutoscaler
	for _, scaler := range scalers {
		switch {
		case scaler.Name == set.Name && manifest.IsOurAutoscaler(scaler.ObjectMeta):
			own = scaler
		case bounds.Max > 0 && (scaler.Name == set.Name || scaler.Spec.ScaleTargetRef.Name == set.Name):
			return nil, RefusedError(fmt.Sprintf("workers[].autoscale: %s has the MachineAutoscaler %s, which this stack did not make; delete that first", set, scaler.Name))
		}
	}
	found := spec.Autoscale{Min: *cmp.Or(own.Spec.MinReplicas, new(0)), Max: own.Spec.MaxReplicas}
	if found != bounds {
		differing = append(differing, ref.String())
	}
	if bounds.Max == 0 && len(scalers) > 0 {
		return differing, nil
	}
	shared, err := find(ctx, c, kube.Autoscaler)
	if bounds.Max > 0 && shared.Name == "" || bounds.Max == 0 && isOnlyOurs(shared) {
		differing = append(differing, kube.Autoscaler.String())
	}
	return differing, err
}

// Autoscale gives a set its bounds or, with no Max, takes ours away. It returns nil once the operator has followed.
func (c *Client) Autoscale(ctx context.Context, set kube.Ref[machinev1.MachineSet], bounds spec.Autoscale) error {
	c.scaling.Lock()
	defer c.scaling.Unlock()
	if bounds.Max == 0 {
		return c.stopAutoscaling(ctx, set)
	}
	if _, err := c.CompareAutoscaler(ctx, set, bounds); err != nil {
		return err
	}
	if err := c.ensureClusterAutoscaler(ctx); err != nil {
		return err
	}
	scaler, err := manifest.MachineAutoscaler(set, bounds)
	if err != nil {
		return err
	}
	if _, err := c.Apply(ctx, scaler); err != nil {
		return err
	}
	live, err := get(ctx, c, set)
	if err == nil && (live.Annotations[minSizeAnnotation] != strconv.Itoa(bounds.Min) || live.Annotations[maxSizeAnnotation] != strconv.Itoa(bounds.Max)) {
		return errors.New("the autoscaler's operator has not taken the bounds up")
	}
	return err
}

func (c *Client) ensureClusterAutoscaler(ctx context.Context) error {
	if live, err := c.Read(ctx, kube.Autoscaler.Key); err != nil || live != nil {
		return err
	}
	shared, err := manifest.ClusterAutoscaler()
	if err != nil {
		return err
	}
	return c.create(ctx, shared)
}

// stopAutoscaling also removes our ClusterAutoscaler with the last MachineAutoscaler.
func (c *Client) stopAutoscaling(ctx context.Context, set kube.Ref[machinev1.MachineSet]) error {
	scalers, err := listIfServed(ctx, c, kube.MachineAutoscalers)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(scalers, func(s kube.MachineAutoscaler) bool {
		return s.Name == set.Name && manifest.IsOurAutoscaler(s.ObjectMeta)
	}) {
		// Its finalizer keeps it until the operator has taken the bounds off the set.
		return cmp.Or(c.Delete(ctx, kube.MachineAutoscalers.Named(set.Name).Key), errors.New("its MachineAutoscaler is being deleted"))
	}
	if len(scalers) > 0 {
		return nil
	}
	if shared, err := find(ctx, c, kube.Autoscaler); err != nil || !isOnlyOurs(shared) {
		return err
	}
	return c.Delete(ctx, kube.Autoscaler.Key)
}

// isOnlyOurs is false once one of the administrator's manifests has tuned it.
func isOnlyOurs(shared kube.ClusterAutoscaler) bool {
	return manifest.IsOurAutoscaler(shared.ObjectMeta) && !HasOurManifest(shared.ObjectMeta)
}
