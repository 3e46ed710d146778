package cluster

import (
	"context"
	"errors"
	"fmt"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// releaseAnnotation is on each rendered config. The machine config operator reads it to the same end.
const releaseAnnotation = "machineconfiguration.openshift.io/release-image-version"

// renderCheck fails while a pool's rendered config is from before a change. For some
// time after one a pool still calls itself updated, to the old config.
type renderCheck func(context.Context, mcfgv1.MachineConfigPool) error

// awaitPools waits until every node has its pool's new config. A paused pool never would, so it is reported.
func (c *Client) awaitPools(ctx context.Context, wait *Wait, goal string, rendered renderCheck) error {
	var paused []string
	err := wait.For(ctx, goal, func(ctx context.Context) error {
		pools, err := list(ctx, c, kube.MachineConfigPools)
		if err != nil {
			return err
		}
		paused = nil
		for _, pool := range pools {
			if pool.Spec.Paused {
				paused = append(paused, pool.Name)
				continue
			}
			if why, found := reports(pool, mcfgv1.MachineConfigPoolRenderDegraded); found {
				return fmt.Errorf("pool %s cannot render its config: %s", pool.Name, why)
			}
			if err := rendered(ctx, pool); err != nil {
				return err
			}
			if err := rolledOut(pool); err != nil {
				return err
			}
		}
		return nil
	})
	for _, name := range paused {
		wait.Warn("pool " + name + " is paused, so its nodes get this change only when it is resumed")
	}
	return err
}

func rolledOut(pool mcfgv1.MachineConfigPool) error {
	status := pool.Status
	if status.Configuration.Name == pool.Spec.Configuration.Name && status.UpdatedMachineCount == status.MachineCount {
		return nil
	}
	progress := fmt.Sprintf("pool %s has updated %d of %d nodes", pool.Name, status.UpdatedMachineCount, status.MachineCount)
	if why, found := reports(pool, mcfgv1.MachineConfigPoolNodeDegraded); found {
		return fmt.Errorf("%s, and is degraded: %s", progress, why)
	}
	return errors.New(progress)
}

func reports(pool mcfgv1.MachineConfigPool, wanted mcfgv1.MachineConfigPoolConditionType) (message string, found bool) {
	for _, condition := range pool.Status.Conditions {
		if condition.Type == wanted && condition.Status == corev1.ConditionTrue {
			return oneLine(condition.Message), true
		}
	}
	return "", false
}

// hasRelease is the renderCheck for an update.
func (c *Client) hasRelease(version string) renderCheck {
	return func(ctx context.Context, pool mcfgv1.MachineConfigPool) error {
		rendered, err := get(ctx, c, kube.MachineConfigs.Named(pool.Spec.Configuration.Name))
		if err == nil && rendered.Annotations[releaseAnnotation] != version {
			return fmt.Errorf("pool %s has not rendered the release", pool.Name)
		}
		return err
	}
}
